//! Who a program runs as: with no capabilities, and under root with a uid that nothing else has.

use super::trial::in_child;
use crate::sandbox::layers::{Layer, Refusal};
use crate::sandbox::supervisor::sys;
use rustix::fs::{Access, access};
use rustix::process::{Gid, Uid, geteuid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, chown};
use std::path::{Path, PathBuf};

/// Starts of ranges that no distribution hands out. The second is for containers with 65,536 ids.
const UID_RANGES: [u32; 2] = [1_900_000_000, 60_578];
const UIDS_IN_RANGE: u32 = 600;

/// The default is the harness's own user.
#[derive(Default)]
pub struct Identity {
    pub uid: Option<u32>,
    /// Lets the uid through private folders to its toolchain, where another layer guards the rest.
    kept_capability: Option<CapabilitySet>,
    /// Held for as long as the uid is this supervisor's.
    _lock: Option<File>,
}

impl Identity {
    /// Takes a free uid, and gives it the work folder.
    pub fn claim(work: &Path) -> io::Result<Identity> {
        if !geteuid().is_root() {
            return Err(io::Error::other("fairmark is not running as root"));
        }
        let locks = lock_folder()?;

        let mut failure = io::Error::other("every spare uid is in use");
        for first in UID_RANGES {
            let Some(identity) = Identity::first_free(first, &locks)? else {
                continue;
            };
            let trial = in_child(|| identity.assume());
            match trial.and_then(|()| chown(work, identity.uid, identity.uid)) {
                Ok(()) => return Ok(identity),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn first_free(first: u32, locks: &Path) -> io::Result<Option<Identity>> {
        for uid in first..first + UIDS_IN_RANGE {
            if uid <= 65_535 && sys::has_account(uid) {
                continue;
            }
            let lock = File::create(locks.join(uid.to_string()))?;
            if lock.try_lock().is_ok() {
                return Ok(Some(Identity {
                    uid: Some(uid),
                    kept_capability: None,
                    _lock: Some(lock),
                }));
            }
        }
        Ok(None)
    }

    /// Makes sure that the uid can reach what it needs, by a capability if it must.
    pub fn open_way_to(&mut self, needed: &[PathBuf]) -> Result<(), Refusal> {
        let Some(closed) = self.first_closed(needed)? else {
            return Ok(());
        };

        for capability in [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE] {
            self.kept_capability = Some(capability);
            if let Ok(None) = self.first_closed(needed) {
                return Ok(());
            }
        }
        Err(Refusal::Layer(
            Layer::Uid,
            format!("it cannot reach {closed}"),
        ))
    }

    /// For a host on which the uid is all that protects: it must reach no secret, and all it needs.
    pub fn prove_enough_alone(
        &self,
        needed: &[PathBuf],
        secrets: &[PathBuf],
    ) -> Result<(), Refusal> {
        let fixes: String = in_child(|| {
            self.assume()?;
            let mut open: Vec<&PathBuf> = secrets.iter().filter(|path| is_open(path)).collect();
            open.dedup_by(|later, earlier| later.starts_with(earlier));
            Ok(open
                .into_iter()
                .map(|path| format!("\n  {}", chmod_command(path)))
                .collect())
        })?;
        if !fixes.is_empty() {
            return Err(Refusal::Uid(format!(
                "on this host only a separate uid keeps student code from your files, \
                 and some are open to it. Close them with:{fixes}"
            )));
        }

        if let Some(closed) = self.first_closed(needed)? {
            return Err(Refusal::Uid(format!(
                "on this host student code runs under a separate uid, which cannot reach {closed}. \
                 Keep the toolchain and TMPDIR outside private folders"
            )));
        }
        Ok(())
    }

    /// The first of the paths that exists and that the uid cannot read.
    fn first_closed(&self, paths: &[PathBuf]) -> io::Result<Option<String>> {
        let existing: Vec<&PathBuf> = paths.iter().filter(|path| path.exists()).collect();
        in_child(|| {
            self.assume()?;
            let closed = existing.iter().find(|path| !can(path, Access::READ_OK));
            Ok(closed.map(|path| path.display().to_string()))
        })
    }

    /// A supervisor that may not trace its programs, as in Docker, can look into their files under
    /// /proc only as their own uid. Gives that uid in such a case.
    pub fn prepare_to_inspect(&self) -> Option<u32> {
        let uid = self.uid?;
        if thread::capability_is_in_bounding_set(CapabilitySet::SYS_PTRACE) != Ok(false) {
            return None;
        }

        // The kernel also wants it to have each capability that the program has, which taking on
        // the uid would drop.
        let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP);
        Some(uid)
    }

    /// Becomes the uid, if there is one, and gives up every capability but the kept one.
    pub fn assume(&self) -> io::Result<()> {
        if self.kept_capability.is_some() {
            // Otherwise the change of uid clears the capability, and `access` ignores it.
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
        }

        if let Some(id) = self.uid {
            let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(gid, gid, gid)?;
            thread::set_thread_res_uid(uid, uid, uid)?;
        } else if geteuid().is_root() {
            // Otherwise root's `exec` counts as a gain in privilege, which turns address
            // randomisation back on.
            let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
        }

        let kept = self.kept_capability.unwrap_or(CapabilitySet::empty());
        thread::set_capabilities(
            None,
            CapabilitySets {
                effective: kept,
                permitted: kept,
                inheritable: kept,
            },
        )?;
        if let Some(capability) = self.kept_capability {
            thread::configure_capability_in_ambient_set(capability, true)?;
        }
        Ok(())
    }
}

/// A folder of root's, in which each uid that is in use has a locked file.
fn lock_folder() -> io::Result<PathBuf> {
    for parent in ["/run", "/tmp"] {
        let folder = Path::new(parent).join("fairmark-uids");
        let _ = fs::DirBuilder::new().mode(0o700).create(&folder);
        if folder
            .symlink_metadata()
            .is_ok_and(|found| found.is_dir() && found.uid() == 0)
        {
            return Ok(folder);
        }
    }
    Err(io::Error::other("there is no folder for its locks"))
}

fn can(path: &Path, what: Access) -> bool {
    access(path, what).is_ok()
}

fn is_open(secret: &Path) -> bool {
    can(secret, Access::READ_OK)
        || can(secret, Access::WRITE_OK)
        || (secret.is_dir() && can(secret, Access::EXEC_OK))
}

fn chmod_command(secret: &Path) -> String {
    let mode = if secret.is_dir() { 700 } else { 600 };
    let path = secret.display().to_string();
    format!(
        "chmod {mode} {}",
        shlex::try_quote(&path).unwrap_or_default()
    )
}
