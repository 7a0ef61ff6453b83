//! Gives a supervisor, and so its programs, their own files, processes and network. Nothing else is
//! there to reach.

use super::files::DEVICES;
use crate::sandbox::protocol::Setup;
use crate::sandbox::supervisor::sys;
use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Signal, WaitOptions};
use rustix::thread::UnshareFlags;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

/// Where every program finds its work folder, whichever worker runs it.
const WORK: &str = "/box";

const PASSWD: &str = "/etc/passwd";
const GROUP: &str = "/etc/group";

const READ_ONLY: MountFlags = MountFlags::RDONLY.union(MountFlags::NOSUID);

/// Returns in a child, with the path of the work folder. The caller's own process only waits for
/// that child. `uid` is the one that programs get, if they get one.
pub fn enter(
    setup: &Setup,
    work: &Path,
    readable: &[PathBuf],
    uid: Option<u32>,
) -> io::Result<PathBuf> {
    unshare()?;
    become_first_process()?;

    let root = NewRoot::create(setup.folder.join("root"))?;
    root.add_account(uid)?;
    for path in readable {
        if ![PASSWD, GROUP].iter().any(|own| path == Path::new(own)) {
            root.add_read_only(path)?;
        }
    }
    for secret in &setup.secrets {
        if readable
            .iter()
            .any(|path| secret.starts_with(path) && secret != path)
        {
            root.cover(secret)?;
        }
    }
    root.add_devices()?;
    root.add_work_folder(work)?;
    root.add_proc()?;

    root.switch()?;
    Ok(WORK.into())
}

fn unshare() -> io::Result<()> {
    let kinds =
        UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    let (uid, gid) = (process::geteuid().as_raw(), process::getegid().as_raw());

    // Root stays in its own user namespace, where it can still hand out a separate uid.
    if uid == 0 {
        return sys::unshare(kinds);
    }
    sys::unshare(kinds | UnshareFlags::NEWUSER)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
    fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))
}

/// When process 1 of a namespace ends, the kernel ends all others in it.
fn become_first_process() -> io::Result<()> {
    if let Some(child) = sys::fork()? {
        let _ = process::waitpid(Some(child), WaitOptions::empty());
        sys::exit_now(0);
    }
    Ok(process::set_parent_process_death_signal(Some(
        Signal::KILL,
    ))?)
}

/// A folder that is being made into the root that programs see.
struct NewRoot(PathBuf);

impl NewRoot {
    fn create(path: PathBuf) -> io::Result<NewRoot> {
        // From here on, no mount shows outside the namespace.
        let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
        mounted(Path::new("/"), mount::mount_change("/", private))?;

        fs::create_dir(&path)?;
        mount_empty_folder(&path, MountFlags::NOSUID)?;
        Ok(NewRoot(path))
    }

    /// Where an absolute path lies in the new root.
    fn place(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// Makes the program's user the only one that there is, under the name that `$USER` gives.
    fn add_account(&self, own_uid: Option<u32>) -> io::Result<()> {
        let uid = own_uid.unwrap_or(process::geteuid().as_raw());
        let gid = own_uid.unwrap_or(process::getegid().as_raw());

        create_parents(&self.place(PASSWD))?;
        let user = format!("student:x:{uid}:{gid}:student:{WORK}:/bin/sh\n");
        fs::write(self.place(PASSWD), user)?;
        fs::write(self.place(GROUP), format!("student:x:{gid}:\n"))
    }

    fn add_read_only(&self, path: &Path) -> io::Result<()> {
        let place = self.place(path);
        if path.is_symlink() {
            return link(&path.canonicalize()?, &place);
        }
        bind(path, &place)?;
        make_read_only(&place)
    }

    /// Puts something empty over a secret that lies inside a readable folder.
    fn cover(&self, secret: &Path) -> io::Result<()> {
        let place = self.place(secret);
        if place.is_dir() {
            mount_empty_folder(&place, MountFlags::RDONLY)?;
        } else if place.exists() {
            mounted(&place, mount::mount_bind("/dev/null", &place))?;
        }
        Ok(())
    }

    fn add_devices(&self) -> io::Result<()> {
        for device in DEVICES.map(Path::new) {
            if device.exists() {
                bind(device, &self.place(device))?;
            }
        }

        let descriptors = Path::new("/proc/self/fd");
        link(descriptors, &self.place("/dev/fd"))?;
        link(&descriptors.join("0"), &self.place("/dev/stdin"))?;
        link(&descriptors.join("1"), &self.place("/dev/stdout"))?;
        link(&descriptors.join("2"), &self.place("/dev/stderr"))
    }

    fn add_work_folder(&self, work: &Path) -> io::Result<()> {
        bind(work, &self.place(WORK))?;

        // `tmpfile` and named semaphores use these whatever TMPDIR says.
        for place in [self.place("/tmp"), self.place("/dev/shm")] {
            // A toolchain may lie in one already.
            if !place.exists() {
                symlink(WORK, place)?;
            }
        }
        Ok(())
    }

    fn add_proc(&self) -> io::Result<()> {
        let place = self.place("/proc");
        fs::create_dir(&place)?;
        let flags = READ_ONLY | MountFlags::NODEV | MountFlags::NOEXEC;
        mounted(&place, mount::mount("proc", &place, "proc", flags, None))
    }

    fn switch(self) -> io::Result<()> {
        // The old root is stacked on the new one, and then let go.
        std::env::set_current_dir(&self.0)?;
        process::pivot_root(".", ".")?;
        mount::unmount(".", UnmountFlags::DETACH)?;

        std::env::set_current_dir("/")?;
        remount(Path::new("/"), READ_ONLY)
    }
}

/// The result of a mount, whose error names the place.
fn mounted(place: &Path, result: rustix::io::Result<()>) -> io::Result<()> {
    result.map_err(|error| {
        let name = place.file_name().unwrap_or_default();
        io::Error::other(format!("cannot mount {}: {error}", name.display()))
    })
}

fn mount_empty_folder(place: &Path, flags: MountFlags) -> io::Result<()> {
    mounted(
        place,
        mount::mount("tmpfs", place, "tmpfs", flags, c"mode=755,size=1m"),
    )
}

fn remount(place: &Path, flags: MountFlags) -> io::Result<()> {
    mounted(
        place,
        mount::mount_remount(place, MountFlags::BIND | flags, ""),
    )
}

fn create_parents(place: &Path) -> io::Result<()> {
    place.parent().map_or(Ok(()), fs::create_dir_all)
}

fn link(target: &Path, place: &Path) -> io::Result<()> {
    create_parents(place)?;
    symlink(target, place)
}

fn bind(source: &Path, place: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(place)?;
    } else {
        create_parents(place)?;
        File::create_new(place)?;
    }
    mounted(place, mount::mount_bind_recursive(source, place))
}

fn make_read_only(place: &Path) -> io::Result<()> {
    if sys::make_mounts_read_only(place).is_ok() {
        return Ok(());
    }

    // Older kernels remount one mount at a time, and in a user namespace only with the flags that
    // it has.
    let has = rustix::fs::statvfs(place)?.f_flag;
    let mut flags = READ_ONLY;
    flags.set(MountFlags::NODEV, has.contains(StatVfsMountFlags::NODEV));
    flags.set(MountFlags::NOEXEC, has.contains(StatVfsMountFlags::NOEXEC));
    remount(place, flags)
}
