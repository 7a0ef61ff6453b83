//! Stands in for the layers of isolation on a system that has none of them.

use super::descriptors::Descriptors;
use super::family::Family;
use super::group::Group;
use super::rlimits::{self, KernelsLimits};
use crate::sandbox::layers::{Gaps, Layer, Refusal};
use crate::sandbox::protocol::{Request, Setup, WORK};
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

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

    pub fn kernels_limits(&self, request: &Request) -> KernelsLimits {
        rlimits::of_run(request)
    }

    pub fn enter(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    pub fn follow(&self, child: Child, _: u64) -> Box<dyn Family> {
        Box::new(Group::new(child))
    }
}

/// Without the layers, none could be kept out of a program's reach.
pub enum Interpreter {}

impl Interpreter {
    pub fn start(_: &Confinement, _: Command) -> io::Result<Interpreter> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn fork(&self, _: &Request, _: Descriptors) -> io::Result<Box<dyn Family>> {
        match *self {}
    }
}
