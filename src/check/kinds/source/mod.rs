//! The `source` check: rules on the text of a hand-in. It is parsed, so comments and strings do not
//! count.

mod breach;
mod heirs;
mod imports;
mod interface;
mod keys;
mod overloads;
mod own_names;
mod rules;
#[cfg(test)]
mod samples;
mod types;
mod words;

#[cfg(any(test, fuzzing))]
pub use rules::Covered;
pub use rules::SourceRules;
