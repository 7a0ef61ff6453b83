//! Which files a program may open, and the Landlock rules that hold it to them.

use crate::sandbox::supervisor::check;
use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope,
};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// What programs and compilers need of the system. The rest of /etc is left out, since services keep keys there.
#[rustfmt::skip]
const SYSTEM: [&str; 18] = [
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/gnu/store", "/etc/alternatives",
    "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/nsswitch.conf", "/etc/passwd", "/etc/group",
    "/etc/os-release", "/etc/ssl/openssl.cnf",
];

pub const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// The system and the toolchain, each folder before what it holds, and nothing that another one covers.
pub fn readable(tools: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = SYSTEM
        .iter()
        .map(PathBuf::from)
        .chain(tools.iter().cloned())
        .filter(|path| path.exists())
        .collect();
    paths.extend(
        paths
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect::<Vec<_>>(),
    );
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

/// Whether this user owns any of these paths, as with a toolchain in a home folder.
pub fn any_is_own(paths: &[PathBuf]) -> bool {
    // SAFETY: a plain system call.
    let user = unsafe { libc::geteuid() };
    paths
        .iter()
        .any(|path| path.metadata().is_ok_and(|found| found.uid() == user))
}

/// Landlock can only allow. So a folder that holds a secret is replaced by all else that it holds.
fn around_secrets(path: &Path, secrets: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    if !secrets
        .iter()
        .any(|secret| secret.starts_with(path) && secret != path)
    {
        return allowed.push(path.to_owned());
    }
    for entry in std::fs::read_dir(path).into_iter().flatten().flatten() {
        // A rule on a link would be a rule on whatever it leads to.
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink())
            && !secrets.contains(&entry.path())
        {
            around_secrets(&entry.path(), secrets, allowed);
        }
    }
}

pub fn ruleset(readable: &[PathBuf], secrets: &[PathBuf], work: &Path) -> io::Result<OwnedFd> {
    let abi = ABI::V6;
    let mut allowed = vec![PathBuf::from("/proc")];
    readable
        .iter()
        .filter(|path| !path.is_symlink())
        .for_each(|path| around_secrets(path, secrets, &mut allowed));
    let writable = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let rules = (allowed
        .iter()
        .map(|path| (path.as_path(), AccessFs::from_read(abi))))
    .chain(DEVICES.map(|device| {
        (
            Path::new(device),
            AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate,
        )
    }))
    .chain([(work, writable)]);
    let build = || {
        let handled = Ruleset::default()
            .handle_access(AccessFs::from_all(abi))?
            .handle_access(AccessNet::from_all(abi))?;
        let mut ruleset = handled.scope(Scope::from_all(abi))?.create()?;
        for (path, access) in rules {
            if let Ok(opened) = PathFd::new(path) {
                ruleset = ruleset.add_rule(PathBeneath::new(
                    opened,
                    if path.is_dir() {
                        access
                    } else {
                        access & AccessFs::from_file(abi)
                    },
                ))?;
            }
        }
        Ok::<Option<OwnedFd>, landlock::RulesetError>(ruleset.into())
    };
    build()
        .map_err(io::Error::other)?
        .ok_or_else(|| io::Error::other("the kernel does not offer it"))
}

/// Whether this kernel's Landlock also keeps signals inside the sandbox.
pub fn scopes_signals() -> bool {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag, the call takes no pointer and only gives the version.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        ) >= 6
    }
}

pub fn restrict(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: a plain system call.
    check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}
