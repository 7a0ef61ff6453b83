//! Stands in for the layers of isolation on a system that has none of them.

use super::layers::{Gaps, Layer, Refusal};
use super::protocol::{Limits, Setup, WORK};
use std::io;
use std::path::PathBuf;

pub struct Confinement {
    pub gaps: Gaps,
    pub work: PathBuf,
}

impl Confinement {
    pub fn new(setup: &Setup) -> Result<Confinement, Refusal> {
        let gaps = Layer::EACH
            .map(|layer| (layer, "only the Linux build has it".into()))
            .into();
        Ok(Confinement {
            gaps,
            work: setup.folder.join(WORK),
        })
    }

    pub fn uid(&self) -> Option<u32> {
        None
    }

    pub fn enter(&self, _: &Limits) -> io::Result<()> {
        Ok(())
    }
}
