//! Calls in Java.

mod caller;
mod notation;
mod types;

pub use caller::JavaCaller;
