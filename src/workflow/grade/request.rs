//! What to grade, and for whom.

use crate::workflow::saving::Marking;
use std::path::PathBuf;

pub struct Request {
    pub spec: PathBuf,
    /// Each is one student's folder, archive or file.
    pub hand_ins: Vec<PathBuf>,
    pub class: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub audience: Audience,
    pub shard: Option<ShardChoice>,
    /// Only these tests are run, with those that they need. With none, all are.
    pub tests: Vec<String>,
    pub marking: Marking,
}

impl Request {
    pub(super) fn is_whole_class(&self) -> bool {
        self.class.is_some() && self.shard.is_none()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Audience {
    Staff,
    Student,
}

/// One of `count` parts of a class. The first has the index 1.
#[derive(Clone, Copy)]
pub struct ShardChoice {
    pub index: u32,
    pub count: u32,
}
