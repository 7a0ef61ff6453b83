//! The pages that are not for staff alone.

pub mod assets;
mod failure;
pub mod sign_in;
pub mod student;
pub mod terminal;

pub use failure::failure;
