//! Planning how a program is built: what every toolchain is given, and what it gives back.

mod custom;
mod installed;
mod outline;
mod program;
mod recipe;
mod sanitizer;
mod sources;
mod start;
mod toolchain;
pub mod tools;
mod unused;

pub use custom::{add_what_the_spec_names, by_own_commands};
pub use program::Program;
pub(crate) use recipe::words;
pub use recipe::{Recipe, Shortcut, StartCommand, Step, StepKind, argument};
pub use sanitizer::{Sanitizer, Tampering};
pub use sources::Sources;
pub use start::{Starts, starting_source, starts};
pub use toolchain::Toolchain;
pub use tools::Tools;
pub use unused::without_unused;
