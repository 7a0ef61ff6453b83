//! Sets the layers up once for a supervisor. Each program then enters them between fork and exec.

use super::identity::Identity;
use super::trial::in_child;
use super::{files, namespaces, syscalls};
use crate::sandbox::layers::{Gaps, Layer, Refusal, can_keep_warm};
use crate::sandbox::protocol::{Request, Setup, WORK};
use crate::sandbox::supervisor::family::Family;
use crate::sandbox::supervisor::group::Group;
use crate::sandbox::supervisor::rlimits::KernelsLimits;
use crate::sandbox::supervisor::tree::{self, Tree};
use crate::sandbox::supervisor::{procfs, rlimits, sys};
use rustix::process::{
    DumpableBehavior, Pid, Resource, Signal, set_dumpable_behavior, set_parent_process_death_signal,
};
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Child;

/// The version of Landlock that began to keep signals inside the sandbox.
const LANDLOCK_SCOPES_SIGNALS: i64 = 6;

/// This version refuses every rename from one folder to another, which rustc makes for a library.
const FIRST_LANDLOCK: i64 = 1;

pub struct Confinement {
    pub gaps: Gaps,
    /// The work folder, as programs see it.
    pub work: PathBuf,
    /// The version of Landlock that programs are held to, or 0.
    pub landlock: i64,
    identity: Identity,
    /// See [`Identity::prepare_to_inspect`].
    inspecting_uid: Option<u32>,
    landlock_rules: Option<OwnedFd>,
    /// The kernel's limit counts all of a uid's processes, so a shared uid needs room for the
    /// others.
    other_tasks: u64,
    /// Nothing else keeps a program from signalling the harness.
    must_filter_signals: bool,
}

impl Confinement {
    /// With namespaces, this returns in a new process, which is the first of its pid namespace.
    pub fn new(setup: &Setup) -> Result<Confinement, Refusal> {
        let mut gaps = setup.gaps.clone();
        let mut work = setup.folder.join(WORK);
        let mut identity =
            attempt(&mut gaps, Layer::Uid, || Identity::claim(&work)).unwrap_or_default();
        let other_tasks = match identity.uid {
            Some(_) => 0,
            None => procfs::tasks_on_host().unwrap_or(10_000) + 2048,
        };

        let mut readable = files::readable(&setup.tools);
        let mut secrets_in_view = &setup.secrets[..];
        let has_namespaces = !gaps.contains_key(&Layer::Namespaces);
        if has_namespaces {
            work = namespaces::enter(setup, &work, &readable, identity.uid)
                .map_err(|why| Refusal::Layer(Layer::Namespaces, why.to_string()))?;
            secrets_in_view = &[];
            readable.retain(|path| path.exists());
        }

        attempt(&mut gaps, Layer::Subreaper, tree::adopt_orphans);
        attempt(
            &mut gaps,
            Layer::FixedAddresses,
            sys::turn_off_address_randomisation,
        );
        let version = landlock_version(setup);
        let landlock_rules = attempt(&mut gaps, Layer::Landlock, || {
            if version == FIRST_LANDLOCK && has_namespaces {
                let why = "its first version refuses renames, and namespaces do without it";
                return Err(io::Error::other(why));
            }
            files::landlock_rules(&readable, secrets_in_view, &work, setup.has_first_landlock)
        });
        let has_landlock = landlock_rules.is_some();

        if identity.uid.is_some() {
            let needed = [&setup.tools[..], &[work.clone()]].concat();
            if has_namespaces || has_landlock {
                identity.open_way_to(&needed)?;
            } else {
                identity.prove_enough_alone(&needed, secrets_in_view)?;
            }
        }

        // This keeps a program of the same uid out of this process's memory.
        set_dumpable_behavior(DumpableBehavior::NotDumpable).map_err(io::Error::from)?;
        let exposure = syscalls::Exposure {
            shares_uid: identity.uid.is_none() && !has_namespaces,
            opens_own_files: !has_landlock || files::any_is_own(&readable),
            reaches_local_sockets: !has_namespaces,
        };
        let has_seccomp =
            attempt(&mut gaps, Layer::Seccomp, || syscalls::install(exposure)).is_some();
        let landlock_stops_signals = has_landlock && version >= LANDLOCK_SCOPES_SIGNALS;

        let confinement = Confinement {
            gaps,
            work,
            landlock: if has_landlock { version } else { 0 },
            inspecting_uid: identity.prepare_to_inspect(),
            identity,
            landlock_rules,
            other_tasks,
            must_filter_signals: has_seccomp && exposure.shares_uid && !landlock_stops_signals,
        };
        if has_landlock {
            confinement.prove_landlock()?;
        }
        Ok(confinement)
    }

    /// The root folder is never in the rules, so listing it shows whether they have any effect.
    fn prove_landlock(&self) -> Result<(), Refusal> {
        let can_list_root = in_child(|| {
            self.enter(false)?;
            Ok(std::fs::read_dir("/").is_ok())
        });
        let why = match can_list_root {
            Ok(false) => return Ok(()),
            Ok(true) => "its rules have no effect".into(),
            Err(error) => error.to_string(),
        };
        Err(Refusal::Layer(Layer::Landlock, why))
    }

    pub fn uid(&self) -> Option<u32> {
        self.identity.uid
    }

    pub fn kernels_limits(&self, request: &Request) -> KernelsLimits {
        // A little over the limit, so that the watcher sees it passed and can say so.
        let tasks = u64::from(request.limits.processes) + u64::from(tree::FREE_ZOMBIES) + 16;
        let mut limits = rlimits::of_run(request);
        limits.push(rlimits::lowered(Resource::Nproc, self.other_tasks + tasks));
        limits
    }

    /// Confines the calling process, a child of the supervisor, for good. `is_ours` says that it
    /// will read nothing but fairmark's own code.
    pub fn enter(&self, is_ours: bool) -> io::Result<()> {
        // A change of uid clears the death signal, so it must come first.
        self.identity.assume()?;
        set_parent_process_death_signal(Some(Signal::KILL))?;
        rustix::thread::set_no_new_privs(true)?;

        let is_let_off = is_ours && self.landlock == FIRST_LANDLOCK;
        if let (Some(rules), false) = (&self.landlock_rules, is_let_off) {
            sys::obey_landlock(rules)?;
        }
        if self.must_filter_signals {
            syscalls::protect_older_processes()?;
        }
        Ok(())
    }

    /// The same for an interpreter that is to outlive the programs that it forks.
    pub fn enter_to_stay(&self) -> io::Result<()> {
        if !can_keep_warm(&self.gaps) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        self.enter(false)?;
        syscalls::protect_this_process()
    }

    /// The best way that this host has to follow a program, whose inputs have so many bytes.
    pub fn follow(&self, child: Child, input_bytes: u64) -> Box<dyn Family> {
        if self.gaps.contains_key(&Layer::Subreaper) {
            return Box::new(Group::new(child));
        }
        Box::new(self.tree(Pid::from_child(&child), input_bytes))
    }

    pub fn tree(&self, root: Pid, input_bytes: u64) -> Tree {
        Tree::new(root, input_bytes, self.inspecting_uid)
    }
}

fn landlock_version(setup: &Setup) -> i64 {
    let kernels = sys::landlock_version();
    if setup.has_first_landlock {
        return kernels.min(FIRST_LANDLOCK);
    }
    kernels
}

/// Sets a layer up, unless it is known not to hold. A failure becomes a gap.
fn attempt<T>(gaps: &mut Gaps, layer: Layer, set_up: impl FnOnce() -> io::Result<T>) -> Option<T> {
    if gaps.contains_key(&layer) {
        return None;
    }
    match set_up() {
        Ok(made) => Some(made),
        Err(why) => {
            gaps.insert(layer, why.to_string());
            None
        }
    }
}
