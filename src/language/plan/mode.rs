//! The three ways in which a program can be built.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum BuildMode {
    Plain,
    /// It stops at a memory error or undefined behaviour.
    Sanitized,
    /// It counts its steps of work.
    Counted,
}
