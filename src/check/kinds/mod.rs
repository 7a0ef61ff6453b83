//! The kinds of check.

pub mod call;
pub mod checker;
pub mod dialogue;
pub mod graph;
pub mod order;
pub mod output;
pub mod own_tests;
#[cfg(test)]
pub mod scripted;
pub mod sequence;
pub mod source;
pub mod suite;
