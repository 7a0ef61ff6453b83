//! Runs one hand-in's program for a check, and reads how it went.

mod counters;
mod dump;
mod ending;
#[cfg(test)]
pub mod fake;
mod frames;
mod printed;
mod probe;
mod probe_replay;
mod replay;
mod runner;
mod sanitizer;
mod subject;
mod transcript;
mod uncaught;
mod work;

pub use counters::{Bounds, Counts};
pub use dump::Dump;
pub use frames::frames;
pub use printed::{Printed, own_words};
pub use replay::{Caveat, Failed, Replay};
pub use runner::{Finished, Input, Runner};
#[cfg(any(test, fuzzing))]
pub use sanitizer::Report;
pub use subject::{GrowthBound, Subject};
pub use transcript::{Transcript, unescape};
