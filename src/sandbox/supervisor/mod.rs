//! The code that runs inside a supervisor. Such a process has one thread, all its life.

#[cfg(isolation)]
mod confine;
mod descriptors;
mod family;
mod group;
#[cfg(isolation)]
mod interpreter;
mod launch;
mod meter;
#[cfg(isolation)]
mod polls;
#[cfg(isolation)]
mod procfs;
mod rlimits;
mod runs;
mod serve;
mod sink;
#[allow(unsafe_code)]
mod sys;
#[cfg(isolation)]
mod tree;
mod typist;
#[cfg(not(isolation))]
mod unconfined;
mod watch;

pub use serve::serve_if_asked;
