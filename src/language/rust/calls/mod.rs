//! Calls in Rust.

mod adapters;
mod caller;
mod items;
mod notation;
mod types;

pub use caller::RustCaller;
