//! Names the bug behind a hand-in's failures, by reading its code and by a few reruns. It adds
//! words to verdicts, and changes nothing else.

mod input;
mod patient;
mod reading;
mod unset;
mod visit;

pub use patient::Settled;
pub use visit::diagnose;
