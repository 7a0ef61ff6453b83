//! Calls in C and C++.

mod c_adapters;
mod caller;
mod cpp_adapters;
mod declarations;
mod declarator;
mod notation;
mod reader;
mod types;

pub use caller::{C_CALLER, CPP_CALLER};
