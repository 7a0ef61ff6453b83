//! What fairmark knows of each programming language. A language is a folder here, and a line in
//! `list.rs`. Nothing outside this module looks at a language's name.

mod built_in;
mod c_family;
pub mod calls;
pub mod debugging;
mod examples;
pub mod framework;
mod java;
mod list;
mod names;
mod native;
pub mod plan;
mod python;
mod rust;
pub mod syntax;
mod track;

pub use built_in::{BuiltIn, Halt, LastWords};
pub use examples::SourceFile;
pub use list::{BUILT_IN, Language};
pub use names::{matches, refers_to};
pub use track::Track;
