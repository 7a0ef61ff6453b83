//! Calls in Rust.

mod adapters;
mod caller;
mod items;
mod notation;

pub use caller::RustCaller;
