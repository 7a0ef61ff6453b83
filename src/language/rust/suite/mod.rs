//! The integration tests of `cargo test`.

mod build;
mod libtest;
mod outline;

pub use libtest::CARGO;
