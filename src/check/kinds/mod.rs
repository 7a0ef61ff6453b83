//! The kinds of check.

pub mod checker;
pub mod graph;
pub mod order;
pub mod output;
pub mod sequence;
pub mod source;
