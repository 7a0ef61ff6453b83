//! Linux's layers of isolation. A supervisor sets them up once, and each program enters them between fork and exec.

mod files;
mod identity;
mod namespaces;
mod syscalls;

use super::layers::{Gaps, Layer, Refusal};
use super::protocol::{Limits, Setup, WORK};
use super::supervisor::check;
use identity::Identity;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

pub struct Confinement {
    pub gaps: Gaps,
    /// The work folder, as programs see it.
    pub work: PathBuf,
    /// See [`Identity::disguise`].
    pub disguise: Option<u32>,
    identity: Identity,
    ruleset: Option<OwnedFd>,
    /// The kernel's limit counts all of a uid's processes, so a uid that is shared needs room for the others.
    other_tasks: u64,
    /// Nothing else keeps a program from signalling the harness.
    filter_signals: bool,
}

impl Confinement {
    /// With namespaces, this returns in a new process, which is the first of its pid namespace.
    pub fn new(setup: &Setup) -> Result<Confinement, Refusal> {
        let mut gaps = setup.gaps.clone();
        let mut work = setup.folder.join(WORK);
        let mut identity = Identity::default();
        attempt(&mut gaps, Layer::Uid, || identity.claim(&work));
        let other_tasks = if identity.uid.is_some() {
            0
        } else {
            identity::tasks_on_host() + 2048
        };
        let mut readable = files::readable(&setup.tools);
        let mut secrets = setup.secrets.clone();
        if !gaps.contains_key(&Layer::Namespaces) {
            work = namespaces::enter(&setup.folder, &work, &readable, &secrets)
                .map_err(|why| Refusal::Layer(Layer::Namespaces, why.to_string()))?;
            secrets.clear();
        }
        attempt(&mut gaps, Layer::Subreaper, super::tree::adopt_orphans);
        // SAFETY: plain system calls.
        attempt(&mut gaps, Layer::FixedAddresses, || {
            check(unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) }).map(drop)
        });
        readable.retain(|path| path.exists());
        let ruleset = attempt(&mut gaps, Layer::Landlock, || {
            files::ruleset(&readable, &secrets, &work)
        });
        let has_namespaces = !gaps.contains_key(&Layer::Namespaces);
        if identity.uid.is_some() {
            identity.reach(
                &setup.tools,
                &work,
                (!has_namespaces && ruleset.is_none()).then_some(&secrets),
            )?;
        }
        let shares_uid = identity.uid.is_none() && !has_namespaces;
        // SAFETY: a plain system call. It keeps a program of the same uid out of this process's memory.
        check(unsafe { libc::prctl(libc::PR_SET_DUMPABLE, 0, 0, 0, 0) })?;
        let opens_own_files = ruleset.is_none() || files::any_is_own(&readable);
        let filtered = attempt(&mut gaps, Layer::Seccomp, || {
            syscalls::install(shares_uid, opens_own_files)
        })
        .is_some();
        let filter_signals =
            filtered && shares_uid && !(ruleset.is_some() && files::scopes_signals());
        let confinement = Confinement {
            gaps,
            work,
            disguise: identity.disguise(),
            identity,
            ruleset,
            other_tasks,
            filter_signals,
        };
        if confinement.ruleset.is_some() {
            // The root folder is never in the rules, so listing it shows whether they bite.
            let trial = in_child(|| {
                confinement.enter(&Limits::RUN).map(|()| {
                    std::fs::read_dir("/")
                        .map_or("", |_| "its rules have no effect")
                        .into()
                })
            });
            if let Some(why) =
                Some(trial.unwrap_or_else(|error| error.to_string())).filter(|why| !why.is_empty())
            {
                return Err(Refusal::Layer(Layer::Landlock, why));
            }
        }
        Ok(confinement)
    }

    pub fn uid(&self) -> Option<u32> {
        self.identity.uid
    }

    /// Confines the calling process, a child of the supervisor, for good.
    pub fn enter(&self, limits: &Limits) -> io::Result<()> {
        // A little over the limit, so that the watcher sees it passed and can say so.
        let tasks = u64::from(limits.processes) + u64::from(super::tree::ZOMBIES) + 16;
        super::supervisor::lower_limit(libc::RLIMIT_NPROC as _, self.other_tasks + tasks)?;
        self.identity.assume()?;
        // SAFETY: plain system calls. The first must follow the change of uid, which clears it.
        unsafe {
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL, 0, 0, 0))?;
            check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))?;
        }
        self.ruleset.iter().try_for_each(files::restrict)?;
        if self.filter_signals {
            syscalls::protect_older_processes()
        } else {
            Ok(())
        }
    }
}

/// Sets a layer up, unless it is known not to hold. A failure becomes a gap.
fn attempt<T>(gaps: &mut Gaps, layer: Layer, set_up: impl FnOnce() -> io::Result<T>) -> Option<T> {
    if gaps.contains_key(&layer) {
        return None;
    }
    set_up()
        .map_err(|why| gaps.insert(layer, why.to_string()))
        .ok()
}

/// What `trial` says when it is run in a process of its own, which it may confine.
fn in_child(trial: impl FnOnce() -> io::Result<String>) -> io::Result<String> {
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: the supervisor has one thread, so its child may run any code. The child never returns.
    let pid = check(unsafe { libc::fork() })?;
    if pid == 0 {
        let result = trial();
        let failed = result.is_err();
        let _ = writer.write_all(result.unwrap_or_else(|error| error.to_string()).as_bytes());
        // SAFETY: as above.
        unsafe { libc::_exit(i32::from(failed)) };
    }
    drop(writer);
    let (mut said, mut status) = (String::new(), 0);
    reader.read_to_string(&mut said)?;
    // SAFETY: the pointer is valid.
    check(unsafe { libc::waitpid(pid, &mut status, 0) })?;
    if status == 0 {
        Ok(said)
    } else {
        Err(io::Error::other(said))
    }
}

fn c_path(path: &Path) -> io::Result<std::ffi::CString> {
    Ok(std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?)
}
