//! Which files a program may open, and the Landlock rules that hold it to them.

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope,
};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The newest version that the rules are written for. An older kernel enforces what it can.
const LANDLOCK: ABI = ABI::V6;

/// What programs and compilers need of the system. The rest of /etc is left out, since services
/// keep keys there.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/gnu/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/group",
    "/etc/os-release",
    "/etc/ssl/openssl.cnf",
];

pub const DEVICES: [&str; 6] = [
    // It leads to the terminal of a dialogue. No other program has one.
    "/dev/tty",
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// The system and the toolchain, sorted, and without any path that lies inside another.
pub fn readable(tools: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in SYSTEM
        .iter()
        .map(PathBuf::from)
        .chain(tools.iter().cloned())
    {
        if let Ok(real) = path.canonicalize() {
            paths.extend([path, real]);
        }
    }

    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

/// Whether this user owns any of these paths, as with a toolchain in a home folder.
pub fn any_is_own(paths: &[PathBuf]) -> bool {
    let user = rustix::process::geteuid().as_raw();
    paths
        .iter()
        .any(|path| path.metadata().is_ok_and(|found| found.uid() == user))
}

pub fn landlock_rules(
    readable: &[PathBuf],
    secrets: &[PathBuf],
    work: &Path,
    is_first_version: bool,
) -> io::Result<OwnedFd> {
    let version = if is_first_version { ABI::V1 } else { LANDLOCK };

    let mut to_read = vec![PathBuf::from("/proc")];
    for path in readable.iter().filter(|path| !path.is_symlink()) {
        allow_around_secrets(path, secrets, &mut to_read);
    }

    let mut rules = Vec::new();
    for path in &to_read {
        rules.push((path.as_path(), AccessFs::from_read(LANDLOCK)));
    }
    for device in DEVICES {
        rules.push((
            Path::new(device),
            AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev,
        ));
    }
    let make_devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    rules.push((work, AccessFs::from_all(LANDLOCK) & !make_devices));

    let ruleset = create_ruleset(rules, version).map_err(io::Error::other)?;
    ruleset.ok_or_else(|| io::Error::other("the kernel does not offer it"))
}

/// Landlock can only allow. So a folder that holds a secret is replaced by all else that it holds.
fn allow_around_secrets(path: &Path, secrets: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    let holds_a_secret = secrets
        .iter()
        .any(|secret| secret.starts_with(path) && secret != path);
    if !holds_a_secret {
        allowed.push(path.to_owned());
        return;
    }

    for entry in std::fs::read_dir(path).into_iter().flatten().flatten() {
        // A rule on a link would be a rule on whatever it leads to.
        let is_no_link = entry.file_type().is_ok_and(|kind| !kind.is_symlink());
        if is_no_link && !secrets.contains(&entry.path()) {
            allow_around_secrets(&entry.path(), secrets, allowed);
        }
    }
}

fn create_ruleset(
    rules: Vec<(&Path, BitFlags<AccessFs>)>,
    version: ABI,
) -> Result<Option<OwnedFd>, RulesetError> {
    let mut handled = Ruleset::default().handle_access(AccessFs::from_all(version))?;
    if version == LANDLOCK {
        handled = handled
            .handle_access(AccessNet::from_all(version))?
            .scope(Scope::from_all(version))?;
    }

    let mut ruleset = handled.create()?;

    for (path, mut access) in rules {
        let Ok(opened) = PathFd::new(path) else {
            continue;
        };
        access &= AccessFs::from_all(version);
        if !path.is_dir() {
            access &= AccessFs::from_file(LANDLOCK);
        }
        ruleset = ruleset.add_rule(PathBeneath::new(opened, access))?;
    }
    Ok(ruleset.into())
}
