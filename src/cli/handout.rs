//! What `check` and `submit` share: the handout that a student is working in.

use super::console;
use super::options::Running;
use crate::build::Workshop;
use crate::engine::frozen::Expected;
use crate::intake::HandIn;
use crate::support::error::{Context, Error, Result};
use std::path::{Path, PathBuf};

pub struct Handout {
    pub folder: PathBuf,
    pub expected: Expected,
}

impl Handout {
    /// The handout that `start` is in.
    pub fn find(start: &Path) -> Result<Handout> {
        let whole = start.canonicalize().reading(start)?;
        let Some(folder) = whole.ancestors().find(|folder| Expected::is_in(folder)) else {
            let help = "Go to the unpacked handout. If you copied it, copy its hidden .fairmark folder too";
            return Err(Error::in_file(
                &whole,
                format!("this is not inside an assignment's handout. {help}"),
            ));
        };
        Ok(Handout {
            folder: folder.to_owned(),
            expected: Expected::load(folder)?,
        })
    }

    pub fn hand_in(&self) -> HandIn {
        HandIn::in_progress(&self.folder)
    }

    /// Students run their own code, so they are never refused for want of isolation. Also gives the number of jobs.
    pub fn workshop(&self, running: &Running) -> Result<(Workshop, usize)> {
        let mut settings = running.settings(Vec::new());
        settings.isolation.may_be_unconfined = true;
        Ok((
            settings.workshop(self.expected.build_limits, &console::warn)?,
            settings.jobs,
        ))
    }
}
