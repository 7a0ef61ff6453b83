//! The pages for staff.

pub mod class;
pub mod course;
pub mod exports;
pub mod extensions;
pub mod import;
pub mod marking;
mod marking_page;
pub mod people;
pub mod publish;
pub mod regrade;
pub mod requests;
pub mod similar;
mod tabs;
pub mod team;
mod uploaded;
