//! The small language in which a spec generates its cases.
//!
//! `for r in 0..n: set {r} {X|O}` is a loop over lines with holes. A hole, like a loop, lists
//! choices with `|`. Each is a range, a sum of numbers and variables, or a word.

mod error;
mod expander;
mod variables;

pub use expander::Expander;
pub use variables::Variables;
