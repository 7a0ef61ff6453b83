//! unittest, pytest and doctest.

mod docstrings;
mod frameworks;
mod outline;

pub use frameworks::{DOCTEST, PYTEST, UNITTEST};
