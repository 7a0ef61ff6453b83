//! The systems whose downloads are known, in the order in which they are tried.

use super::clues::Clues;
use super::{canvas, collected, coursys, gradescope, moodle};
use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;

/// Gives `None` if the level is not this system's download. Otherwise it takes all that it has
/// understood out of the level.
type Reader = fn(&mut Level, &Clues) -> Result<Option<Vec<HandIn>>, String>;

#[derive(Debug)]
pub struct Lms {
    pub name: &'static str,
    pub(in crate::intake) read: Reader,
}

impl PartialEq for Lms {
    fn eq(&self, other: &Lms) -> bool {
        self.name == other.name
    }
}

pub static ALL: [Lms; 5] = [
    Lms {
        name: "fairmark server",
        read: collected::read,
    },
    Lms {
        name: "Gradescope",
        read: gradescope::read,
    },
    Lms {
        name: "CourSys",
        read: coursys::read,
    },
    Lms {
        name: "Moodle",
        read: moodle::read,
    },
    Lms {
        name: "Canvas",
        read: canvas::read,
    },
];
