//! Who a program runs as: with no capabilities, and under root with a uid that nothing else on the host has.

use super::{c_path, in_child};
use crate::sandbox::layers::Refusal;
use crate::sandbox::supervisor::check;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

/// Starts of ranges that no distribution hands out. The second serves containers that have only 65,536 ids.
const UID_RANGES: [u32; 2] = [1_900_000_000, 60_578];
const UIDS_IN_RANGE: u32 = 600;

const CAP_DAC_OVERRIDE: u32 = 1;
const CAP_DAC_READ_SEARCH: u32 = 2;
const CAP_SYS_PTRACE: u32 = 19;

#[derive(Default)]
pub struct Identity {
    pub uid: Option<u32>,
    /// A capability that lets the uid through private folders to its toolchain, where another layer guards the rest.
    pass: Option<u32>,
    /// Held for as long as the uid is this supervisor's.
    _claim: Option<File>,
}

impl Identity {
    /// Takes a free uid, and gives it the work folder.
    pub fn claim(&mut self, work: &Path) -> io::Result<()> {
        // SAFETY: a plain system call.
        if unsafe { libc::geteuid() } != 0 {
            return Err(io::Error::other("fairmark is not running as root"));
        }
        let locks = [PathBuf::from("/run"), PathBuf::from("/tmp")]
            .map(|parent| parent.join("fairmark-uids"));
        let is_usable = |folder: &&PathBuf| {
            let _ = fs::DirBuilder::new().mode(0o700).create(folder);
            folder
                .symlink_metadata()
                .is_ok_and(|found| found.is_dir() && found.uid() == 0)
        };
        let locks = locks
            .iter()
            .find(is_usable)
            .ok_or_else(|| io::Error::other("there is no folder for its locks"))?;
        let mut failure = io::Error::other("every spare uid is in use");
        for first in UID_RANGES {
            // SAFETY: the supervisor has one thread, and only the pointer's nullness is used.
            for uid in (first..first + UIDS_IN_RANGE)
                .filter(|&uid| uid > 65_535 || unsafe { libc::getpwuid(uid).is_null() })
            {
                let lock = File::create(locks.join(uid.to_string()))?;
                if lock.try_lock().is_err() {
                    continue;
                }
                let claimed = Identity {
                    uid: Some(uid),
                    pass: None,
                    _claim: Some(lock),
                };
                match in_child(|| claimed.assume().map(|()| String::new()))
                    .and_then(|_| std::os::unix::fs::chown(work, Some(uid), Some(uid)))
                {
                    Ok(()) => {
                        *self = claimed;
                        return Ok(());
                    }
                    Err(error) => failure = error,
                }
                break;
            }
        }
        Err(failure)
    }

    /// Makes sure that the uid can reach what it needs. With `secrets`, the uid is all that protects them.
    pub fn reach(
        &mut self,
        tools: &[PathBuf],
        work: &Path,
        secrets: Option<&Vec<PathBuf>>,
    ) -> Result<(), Refusal> {
        let can = |path: &Path, mode| {
            // SAFETY: the path is a C string.
            c_path(path).is_ok_and(|path| unsafe { libc::access(path.as_ptr(), mode) } == 0)
        };
        let needed: Vec<&Path> = tools
            .iter()
            .map(PathBuf::as_path)
            .chain([work])
            .filter(|path| path.exists())
            .collect();
        let closed = |identity: &Identity| {
            in_child(|| {
                identity.assume().map(|()| {
                    needed
                        .iter()
                        .find(|path| !can(path, libc::R_OK))
                        .map_or(String::new(), |path| path.display().to_string())
                })
            })
        };
        if let Some(secrets) = secrets {
            let is_open = |path: &&PathBuf| {
                can(path, libc::R_OK)
                    || can(path, libc::W_OK)
                    || (path.is_dir() && can(path, libc::X_OK))
            };
            let fix = |path: &PathBuf| {
                let text = path.display().to_string();
                format!(
                    "\n  chmod {} {}",
                    if path.is_dir() { 700 } else { 600 },
                    shlex::try_quote(&text).unwrap_or_default()
                )
            };
            let fixes = in_child(|| {
                self.assume()?;
                let mut open: Vec<&PathBuf> = secrets.iter().filter(is_open).collect();
                open.dedup_by(|later, earlier| later.starts_with(earlier));
                Ok(open.into_iter().map(fix).collect())
            })?;
            if !fixes.is_empty() {
                return Err(Refusal::Uid(format!(
                    "on this host only a separate uid keeps student code from your files, and some are open to it. Close them with:{fixes}"
                )));
            }
        }
        let path = closed(self)?;
        for pass in [CAP_DAC_READ_SEARCH, CAP_DAC_OVERRIDE]
            .into_iter()
            .filter(|_| !path.is_empty() && secrets.is_none())
        {
            self.pass = Some(pass);
            if closed(self).is_ok_and(|path| path.is_empty()) {
                return Ok(());
            }
        }
        match (path.is_empty(), secrets) {
            (true, _) => Ok(()),
            (false, None) => Err(Refusal::Layer(
                crate::sandbox::Layer::Uid,
                format!("it cannot reach {path}"),
            )),
            (false, Some(_)) => Err(Refusal::Uid(format!(
                "on this host student code runs under a separate uid, which cannot reach {path}. Keep the toolchain and TMPDIR outside private folders"
            ))),
        }
    }

    /// The uid that the supervisor must pose as to look into its programs, if it may not trace them, as in Docker.
    pub fn disguise(&self) -> Option<u32> {
        // SAFETY: plain system calls.
        self.uid
            .filter(|_| unsafe { libc::prctl(libc::PR_CAPBSET_READ, CAP_SYS_PTRACE, 0, 0, 0) } == 0)
            .inspect(|_| {
                // The kernel also wants it to have each capability that the program has, which posing would drop.
                unsafe {
                    libc::prctl(
                        libc::PR_SET_SECUREBITS,
                        libc::SECBIT_NO_SETUID_FIXUP,
                        0,
                        0,
                        0,
                    )
                };
            })
    }

    /// Becomes the uid, if there is one, and gives up every capability but the pass.
    pub fn assume(&self) -> io::Result<()> {
        const VERSION_3: u32 = 0x2008_0522;
        let kept = self.pass.map_or(0, |capability| 1 << capability);
        // The effective, permitted and inheritable sets, for the low capabilities and then the high ones.
        let (header, sets): ([u32; 2], [u32; 6]) = ([VERSION_3, 0], [kept, kept, kept, 0, 0, 0]);
        // SAFETY: plain system calls, on arrays with the layout that `capset` wants.
        unsafe {
            if self.pass.is_some() {
                // Otherwise the change of uid clears the capability, and `access` ignores it.
                check(libc::prctl(
                    libc::PR_SET_SECUREBITS,
                    libc::SECBIT_NO_SETUID_FIXUP,
                    0,
                    0,
                    0,
                ))?;
            }
            if let Some(uid) = self.uid {
                check(libc::syscall(libc::SYS_setgroups, 0, 0usize))?;
                check(libc::syscall(libc::SYS_setresgid, uid, uid, uid))?;
                check(libc::syscall(libc::SYS_setresuid, uid, uid, uid))?;
            } else if libc::geteuid() == 0 {
                // Otherwise root's `exec` counts as a gain in privilege, which turns address randomisation back on.
                libc::prctl(libc::PR_SET_SECUREBITS, libc::SECBIT_NOROOT, 0, 0, 0);
            }
            check(libc::syscall(libc::SYS_capset, &header, &sets))?;
            if let Some(capability) = self.pass {
                check(libc::prctl(
                    libc::PR_CAP_AMBIENT,
                    libc::PR_CAP_AMBIENT_RAISE,
                    capability,
                    0,
                    0,
                ))?;
            }
        }
        Ok(())
    }
}

/// How many processes and threads there are now.
pub fn tasks_on_host() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' '])
        .nth(4)
        .and_then(|tasks| tasks.parse().ok())
        .unwrap_or(10_000)
}
