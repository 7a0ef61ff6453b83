//! Tests of `fairmark serve`, on loopback.

mod access;
mod browser;
mod course;
mod deadlines;
mod driver;
mod handing_in;
mod hosting;
mod marking;
mod queue;
mod regrade;
mod stored;
mod visitor;
