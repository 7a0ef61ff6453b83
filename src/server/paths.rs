//! The addresses that pages link to.

use crate::support::http::segment;

pub fn assignment(name: &str) -> String {
    format!("/assignments/{}", segment(name))
}

/// The class page of an assignment, below which lie all its pages for staff.
pub fn class(name: &str) -> String {
    format!("/staff/assignments/{}", segment(name))
}

pub fn team(name: &str, id: &str) -> String {
    format!("{}/students/{}", class(name), segment(id))
}

pub fn marking(name: &str, id: &str) -> String {
    format!("{}/marking/{}", class(name), segment(id))
}
