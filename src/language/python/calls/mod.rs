//! Calls in Python.

mod caller;
mod notation;
mod stubs;

pub use caller::{DRIVERS_MODULES, PythonCaller};
