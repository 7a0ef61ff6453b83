//! The `source` check: rules on the text of a hand-in. It is parsed, so comments and strings do not
//! count.

mod breach;
mod imports;
mod interface;
mod keys;
mod rules;
mod types;
mod words;

pub use rules::SourceRules;
