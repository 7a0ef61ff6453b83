//! Gives a supervisor, and so its programs, their own files, processes and network: nothing else is there to reach.

use super::c_path;
use super::files::DEVICES;
use crate::sandbox::supervisor::check;
use libc::{
    MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_PRIVATE, MS_RDONLY, MS_REC, MS_REMOUNT, c_ulong,
};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

/// Where every program finds its work folder, whichever worker runs it.
const WORK: &str = "/box";

/// Returns in a child, with the path of the work folder. The caller's own process only waits for that child.
pub fn enter(
    folder: &Path,
    work: &Path,
    readable: &[PathBuf],
    secrets: &[PathBuf],
) -> io::Result<PathBuf> {
    unshare()?;
    // SAFETY: the supervisor has one thread. As process 1, the child takes all others with it when it ends.
    unsafe {
        let pid = check(libc::fork())?;
        if pid > 0 {
            libc::close(0);
            libc::waitpid(pid, std::ptr::null_mut(), 0);
            libc::_exit(0);
        }
        check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL, 0, 0, 0))?;
    }
    let root = folder.join("root");
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    mount("none", Path::new("/"), "", MS_REC | MS_PRIVATE)?;
    fs::create_dir(&root)?;
    mount("tmpfs", &root, "tmpfs", MS_NOSUID)?;
    for path in readable {
        match path.is_symlink() {
            true => with_parents(&inside(path), |place| symlink(path.canonicalize()?, place))?,
            false => bind(path, &inside(path)).and_then(|()| make_read_only(&inside(path)))?,
        }
    }
    for secret in secrets.iter().filter(|secret| {
        readable
            .iter()
            .any(|path| secret.starts_with(path) && *secret != path)
    }) {
        match inside(secret) {
            place if place.is_dir() => mount("tmpfs", &place, "tmpfs", MS_RDONLY)?,
            place if place.exists() => mount("/dev/null", &place, "", MS_BIND)?,
            _ => {}
        }
    }
    DEVICES
        .iter()
        .map(Path::new)
        .filter(|device| device.exists())
        .try_for_each(|device| bind(device, &inside(device)))?;
    for (name, target) in [
        ("fd", ""),
        ("stdin", "/0"),
        ("stdout", "/1"),
        ("stderr", "/2"),
    ] {
        with_parents(&root.join("dev").join(name), |place| {
            symlink(format!("/proc/self/fd{target}"), place)
        })?;
    }
    bind(work, &inside(Path::new(WORK)))?;
    // `tmpfile` and named semaphores use these whatever TMPDIR says. A toolchain may lie in one already.
    for place in ["tmp", "dev/shm"]
        .map(|name| root.join(name))
        .iter()
        .filter(|place| !place.exists())
    {
        symlink(WORK, place)?;
    }
    fs::create_dir(root.join("proc"))?;
    mount(
        "proc",
        &root.join("proc"),
        "proc",
        MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC,
    )?;
    std::env::set_current_dir(&root)?;
    // SAFETY: the paths are C strings. The old root is stacked on the new one and then let go.
    unsafe {
        check(libc::syscall(
            libc::SYS_pivot_root,
            c".".as_ptr(),
            c".".as_ptr(),
        ))?;
        check(libc::umount2(c".".as_ptr(), libc::MNT_DETACH))?;
    }
    std::env::set_current_dir("/")?;
    mount(
        "none",
        Path::new("/"),
        "",
        MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID,
    )?;
    Ok(WORK.into())
}

fn unshare() -> io::Result<()> {
    let kinds = libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET | libc::CLONE_NEWIPC;
    // SAFETY: plain system calls.
    let (uid, gid) = unsafe { (libc::geteuid(), libc::getegid()) };
    // Root stays in its own user namespace, where it can still hand out a separate uid.
    // SAFETY: as above.
    check(unsafe {
        libc::unshare(if uid == 0 {
            kinds
        } else {
            kinds | libc::CLONE_NEWUSER
        })
    })?;
    if uid != 0 {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
        fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))?;
    }
    Ok(())
}

fn mount(source: impl AsRef<Path>, target: &Path, kind: &str, flags: c_ulong) -> io::Result<()> {
    let [source, place, kind] = [
        c_path(source.as_ref())?,
        c_path(target)?,
        c_path(Path::new(kind))?,
    ];
    let options = if kind.as_bytes() == b"tmpfs" {
        c"mode=755,size=1m".as_ptr().cast()
    } else {
        std::ptr::null()
    };
    // SAFETY: all pointers are C strings, or null where that is allowed.
    let result = check(unsafe {
        libc::mount(
            source.as_ptr(),
            place.as_ptr(),
            kind.as_ptr(),
            flags,
            options,
        )
    });
    result.map(drop).map_err(|error| {
        io::Error::other(format!(
            "cannot mount {}: {error}",
            target.file_name().unwrap_or_default().display()
        ))
    })
}

fn with_parents(place: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    place
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| make(place))
}

fn bind(source: &Path, place: &Path) -> io::Result<()> {
    with_parents(place, |place| {
        if source.is_dir() {
            fs::create_dir_all(place)
        } else {
            File::create_new(place).map(drop)
        }
    })?;
    mount(source, place, "", MS_BIND | MS_REC)
}

fn make_read_only(place: &Path) -> io::Result<()> {
    const READ_ONLY_AND_NO_SETUID: [u64; 4] = [0b11, 0, 0, 0];
    let path = c_path(place)?;
    // SAFETY: the path is a C string, the array has the layout of `mount_attr`, and `statvfs` is plain data.
    let flags = unsafe {
        let attributes = READ_ONLY_AND_NO_SETUID;
        if libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &attributes,
            size_of_val(&attributes),
        ) == 0
        {
            return Ok(());
        }
        let mut found: libc::statvfs = std::mem::zeroed();
        check(libc::statvfs(path.as_ptr(), &mut found))?;
        found.f_flag
    };
    // Kernels before 5.12 remount one mount at a time, and in a user namespace only with the flags that it has.
    mount(
        "none",
        place,
        "",
        MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | (flags & (MS_NODEV | MS_NOEXEC)),
    )
}
