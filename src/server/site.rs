//! All that the server's requests share.

use super::memory::Memory;
use super::openid::Provider;
use crate::service::{Service, Setup};
use crate::support::http::Origin;

pub struct Site {
    pub service: Service,
    pub memory: Memory,
    pub provider: Provider,
    listening_at: Origin,
}

impl Site {
    pub fn new(service: Service, listening_at: Origin) -> Site {
        Site {
            service,
            memory: Memory::default(),
            provider: Provider::default(),
            listening_at,
        }
    }

    /// Where people reach it.
    pub fn address(&self, setup: &Setup) -> Origin {
        setup
            .term
            .server
            .url
            .clone()
            .unwrap_or_else(|| self.listening_at.clone())
    }
}
