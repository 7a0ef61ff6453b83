//! Planning how a program is built: what every toolchain is given, and what it gives back.

mod custom;
mod program;
mod recipe;
mod sources;
mod start;
mod toolchain;
pub mod tools;

pub use custom::{add_own_commands, by_own_commands};
pub use program::Program;
pub(crate) use recipe::words;
pub use recipe::{Recipe, Shortcut, StartCommand, Step, StepKind, argument};
pub use sources::Sources;
pub use start::starting_source;
pub use toolchain::Toolchain;
pub use tools::Tools;
