//! Small parts that know nothing of grading.

pub mod decoding;
pub mod error;
pub mod files;
pub mod http;
pub mod memo;
pub mod parallel;
pub mod sheet;
pub mod stop;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod units;
