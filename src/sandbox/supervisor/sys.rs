//! The system calls that rustix lacks, or cannot make safe. All of fairmark's `unsafe` code is
//! here.
//!
//! They are for a supervisor, which has one thread. So a child that it forks may run any code.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

#[cfg(isolation)]
pub use linux::*;

/// Turns a system call's -1 into its error.
fn check<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Closes every descriptor above 2, and gives each signal its usual effect. Call it first of all.
pub fn shed_inheritance() {
    let mut open: Vec<RawFd> = (3..16).collect();
    for entry in std::fs::read_dir("/dev/fd").into_iter().flatten().flatten() {
        open.extend(
            entry
                .file_name()
                .to_str()
                .and_then(|name| name.parse::<RawFd>().ok()),
        );
    }

    // SAFETY: nothing in this process owns a descriptor above 2 yet, and no handler is installed.
    unsafe {
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
}

/// Has the child of `command` move each file to its number, and then call `prepare`.
pub fn before_exec(
    command: &mut Command,
    files: Vec<(OwnedFd, RawFd)>,
    prepare: impl Fn() -> io::Result<()> + Send + Sync + 'static,
) {
    // SAFETY: the child may run any code. What it held under those numbers is never used again.
    unsafe {
        command.pre_exec(move || {
            for (file, number) in &files {
                check(libc::dup2(file.as_raw_fd(), *number))?;
            }
            prepare()
        });
    }
}

/// What some processes that have ended used.
#[derive(Clone, Copy)]
pub struct Spent {
    pub cpu: Duration,
    pub peak_memory: u64,
}

impl From<libc::rusage> for Spent {
    fn from(usage: libc::rusage) -> Spent {
        let times = [usage.ru_utime, usage.ru_stime]
            .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000));
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Spent {
            cpu: times.into_iter().sum(),
            peak_memory: usage.ru_maxrss as u64 * unit,
        }
    }
}

/// What all children that this process has ever reaped used.
pub fn spent_by_children() -> Spent {
    // SAFETY: `rusage` is plain data, and the pointer is valid.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage.into()
    }
}

#[cfg(isolation)]
mod linux {
    use crate::sandbox::supervisor::sys::{Spent, check};
    use rustix::process::Pid;
    use rustix::thread::UnshareFlags;
    use std::ffi::CString;
    use std::io;
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::os::unix::process::ExitStatusExt;
    use std::path::Path;
    use std::process::ExitStatus;

    /// The child's id in the parent, and `None` in the child.
    pub fn fork() -> io::Result<Option<Pid>> {
        // SAFETY: the process has one thread.
        check(unsafe { libc::fork() }).map(Pid::from_raw)
    }

    /// Ends a forked process without running what its parent has registered for its own exit.
    pub fn exit_now(code: i32) -> ! {
        // SAFETY: the call takes no pointer, and does not return.
        unsafe { libc::_exit(code) }
    }

    pub enum Reaped {
        Child {
            pid: Pid,
            status: ExitStatus,
            spent: Spent,
        },
        NoneHasEnded,
        NoneIsLeft,
    }

    /// Reaps one child that has ended, without waiting for any.
    pub fn reap_one() -> Reaped {
        let mut status = 0;
        // SAFETY: `rusage` is plain data, and both pointers are valid.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            let pid = libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage);
            (pid, usage)
        };

        if pid < 0 {
            return Reaped::NoneIsLeft;
        }
        match Pid::from_raw(pid) {
            Some(pid) => Reaped::Child {
                pid,
                status: ExitStatus::from_raw(status),
                spent: usage.into(),
            },
            None => Reaped::NoneHasEnded,
        }
    }

    pub fn turn_off_address_randomisation() -> io::Result<()> {
        // SAFETY: the call takes no pointer.
        check(unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) }).map(drop)
    }

    /// Sets the user and the group by which this process's access to files is checked.
    pub fn set_file_access_id(id: u32) {
        // SAFETY: the calls take no pointer.
        unsafe {
            libc::setfsgid(id);
            libc::setfsuid(id);
        }
    }

    pub fn has_account(uid: u32) -> bool {
        // SAFETY: the process has one thread, and the pointer is never followed.
        !unsafe { libc::getpwuid(uid) }.is_null()
    }

    pub fn unshare(namespaces: UnshareFlags) -> io::Result<()> {
        // SAFETY: no other thread shares this one's descriptors.
        Ok(unsafe { rustix::thread::unshare_unsafe(namespaces) }?)
    }

    /// Makes a mount and all below it read-only and free of set-uid. It needs Linux 5.12.
    pub fn make_mounts_read_only(place: &Path) -> io::Result<()> {
        const READ_ONLY_AND_NO_SETUID: u64 = 0b11;
        let attributes: [u64; 4] = [READ_ONLY_AND_NO_SETUID, 0, 0, 0];
        let path = CString::new(place.as_os_str().as_encoded_bytes())?;

        // SAFETY: the path is a C string, and the array has the layout of `mount_attr`.
        check(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                libc::AT_FDCWD,
                path.as_ptr(),
                libc::AT_RECURSIVE,
                &attributes,
                size_of_val(&attributes),
            )
        })
        .map(drop)
    }

    /// Negative if the kernel has no Landlock.
    pub fn landlock_version() -> i64 {
        const ASK_VERSION: u32 = 1;
        // SAFETY: with this flag, the call takes no pointer and only gives the version.
        unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                0usize,
                0usize,
                ASK_VERSION,
            ) as i64
        }
    }

    /// Holds this process, and all that it starts, to a Landlock ruleset.
    pub fn obey_landlock(ruleset: &OwnedFd) -> io::Result<()> {
        // SAFETY: the call takes no pointer.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
            .map(drop)
    }
}

/// The binary of the unit tests has libtest's `main`, which never calls `fairmark::run`. This gives
/// it a function to call before `main`, so that it can act as a supervisor all the same.
#[cfg(test)]
macro_rules! call_before_main {
    ($function:path) => {
        #[allow(unsafe_code)]
        #[used]
        // SAFETY: the section is a list of such functions, which the loader calls.
        #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
        #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
        static BEFORE_MAIN: extern "C" fn() = {
            extern "C" fn call() {
                $function();
            }
            call
        };
    };
}
#[cfg(test)]
pub(super) use call_before_main;
