//! JUnit 4 and 5.

mod build;
mod classes;
mod junit;
mod outline;

pub use junit::{JUNIT_4, JUNIT_5};
