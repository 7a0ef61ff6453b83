//! Calls in Java.

mod caller;
mod notation;

pub use caller::JavaCaller;
