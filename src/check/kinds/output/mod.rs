//! The `output` check: given arguments, stdin and files, are stdout, stderr, the exit code and the
//! written files right?

mod compare;
mod diff;
mod judge;
mod keys;
mod lines;
mod mismatch;
mod numbers;
mod prompt;
mod spot;
mod symbols;
mod tokens;

pub use compare::{Comparison, Ignore, Mode};
pub use diff::{explain, stray_in};
pub use judge::Output;
pub use keys::ExitCode;
pub use mismatch::number_slip;
