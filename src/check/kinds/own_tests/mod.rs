//! The `own_tests` check: how many of the course's faulty solutions do a student's tests expose?

mod faults;
mod feedback;
mod judge;
mod keys;
mod rehearsal;
mod trial;

pub use judge::OwnTests;
