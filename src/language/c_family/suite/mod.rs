//! GoogleTest, and Catch2 in its versions 2 and 3. They test both C and C++.

mod build;
mod catch2;
mod googletest;
mod guards;
mod installed;
mod outline;

pub use build::is_source;
pub use catch2::{CATCH2_2, CATCH2_3};
pub use googletest::GOOGLETEST;
