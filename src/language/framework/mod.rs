//! What a test framework has to provide, and how its driver reports. Each framework lies in the
//! folder of its language.

mod definition;
mod driver;
mod protocol;

pub use definition::{Definition, comments_before, definitions_at, end_with_comment, words_in};
pub use driver::{DRIVER_FOLDER, Driver, Framework, Grouping, Output, OwnRunner, lacking};
pub use protocol::{
    Compared, Event, Failure, FailureKind, Found, Frame, MARK, Place, Request, Value,
};
