//! What fairmark knows of each programming language.

pub mod syntax;
