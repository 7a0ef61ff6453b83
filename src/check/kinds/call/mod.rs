//! The `call` check: do a hand-in's functions give the right values?
//!
//! A case is parsed into a script, and its generators are drawn. For each hand-in the script is
//! bound to what that defines, turned into steps for a driver, and run. Its answer stays here.

mod answer;
mod bench;
mod bind;
mod compare;
mod feedback;
mod fields;
mod generate;
mod judge;
mod keys;
mod lengths;
mod lookup;
mod names;
mod obstacles;
mod oracle;
mod parse;
mod replay;
mod resolve;
mod sameness;
mod script;
mod session;
mod show;
mod shrink;
mod signatures;
mod steps;
mod terms;
mod tokens;
mod workshop;

pub use judge::Calls;
#[cfg(any(test, fuzzing))]
pub use parse::parse;
