//! The course's server: it listens, checks who asks, calls one function of the service, and draws
//! what comes back.

mod access;
mod api;
mod dispatch;
mod form;
mod handle;
mod listen;
mod markdown;
mod memory;
mod openid;
mod pages;
mod paths;
mod reply;
mod routes;
mod site;
mod staff;
mod visit;

pub use listen::{Greeting, Server};
