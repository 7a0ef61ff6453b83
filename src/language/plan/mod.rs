//! Planning how a program is built: what every toolchain is given, and what it gives back.

mod custom;
mod dependencies;
mod examiner;
mod installed;
mod meter;
mod mode;
mod outline;
mod program;
mod recipe;
mod sanitizer;
mod sources;
mod start;
mod suite;
mod tally;
mod tampering;
mod toolchain;
pub mod tools;
mod unused;

pub use custom::{add_what_the_spec_names, by_own_commands};
pub use dependencies::{Dependencies, PackageManager, run_fetcher};
pub use examiner::Examiner;
pub use meter::{Chart, Escape, Meter, Metered};
pub use mode::BuildMode;
pub use program::Program;
pub(crate) use recipe::words;
pub use recipe::{Recipe, Shortcut, StartCommand, Step, StepKind, argument};
pub use sanitizer::Sanitizer;
pub use sources::Sources;
pub use start::{Starts, starting_source, starts};
pub use suite::Suite;
pub use tally::{MeterState, Tally};
pub use tampering::{Tampering, find_word, find_word_in};
pub use toolchain::Toolchain;
pub use tools::Tools;
pub use unused::without_unused;
