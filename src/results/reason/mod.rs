//! Why a check ended as it did.

mod source;

pub use source::SourceMistake;
