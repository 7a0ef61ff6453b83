//! Stands in for the layers of isolation on a system that has none of them.

use super::family::Family;
use super::group::Group;
use crate::sandbox::layers::{Gaps, Layer, Refusal};
use crate::sandbox::limits::Limits;
use crate::sandbox::protocol::{Setup, WORK};
use std::io;
use std::path::PathBuf;
use std::process::Child;

pub struct Confinement {
    pub gaps: Gaps,
    pub work: PathBuf,
    pub landlock: i64,
}

impl Confinement {
    pub fn new(setup: &Setup) -> Result<Confinement, Refusal> {
        let gaps = Layer::EACH
            .map(|layer| (layer, "only the Linux build has it".into()))
            .into();
        Ok(Confinement {
            gaps,
            work: setup.folder.join(WORK),
            landlock: 0,
        })
    }

    pub fn uid(&self) -> Option<u32> {
        None
    }

    pub fn enter(&self, _: &Limits, _: bool) -> io::Result<()> {
        Ok(())
    }

    pub fn follow(&self, child: Child, _: u64) -> Box<dyn Family> {
        Box::new(Group::new(child))
    }
}
