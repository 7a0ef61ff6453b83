//! Reads C or C++ for the mistakes that beginners make most.

mod formats;
mod input;
mod slips;
mod unset;
mod variables;

pub use slips::of;
