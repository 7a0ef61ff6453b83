//! The kinds of check.

pub mod checker;
pub mod graph;
pub mod order;
pub mod output;
#[cfg(test)]
pub mod scripted;
pub mod sequence;
pub mod source;
