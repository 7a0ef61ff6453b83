//! Puts marks in a file that an LMS imports. Only a mark that is known is ever written.

pub mod canvas;
mod controls;
pub mod coursys;
mod marks;
pub mod moodle;
mod scale;

pub use controls::Controls;
pub use marks::{Export, check_one_scale, final_mark};
pub use scale::Scale;
