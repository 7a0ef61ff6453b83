//! The `sequence` check: do many short sequences of operations get the answers that the reference
//! gives?

mod explain;
mod families;
mod keys;
mod play;
mod replay;
mod shrink;
mod step;

pub use play::Sequence;
