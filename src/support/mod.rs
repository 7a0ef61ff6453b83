//! Small parts that know nothing of grading.

pub mod error;
pub mod memo;
pub mod parallel;
pub mod sheet;
pub mod text;
pub mod units;
