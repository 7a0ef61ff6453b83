//! How the `output` and `checker` kinds start a program: arguments, stdin and input files.

mod keys;
mod pairs;
mod start;
mod text_file;

pub(super) use keys::keys_with_launch;
pub use keys::{LaunchKeys, input_files};
pub use start::{Launch, Variant};
