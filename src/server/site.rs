//! All that the server's requests share.

use super::memory::Memory;
use super::openid::Provider;
use crate::service::{Service, Setup};
use crate::support::http::Origin;
use std::sync::Arc;
use tokio::sync::Semaphore;

/// So many requests are worked on at once.
pub const HANDLERS: usize = 32;

pub struct Site {
    pub service: Service,
    pub memory: Memory,
    pub provider: Provider,
    /// One for each handler that may be at work. The reading of an upload needs none, so a busy
    /// server makes no hand-in late.
    pub turns: Arc<Semaphore>,
    listening_at: Origin,
}

impl Site {
    pub fn new(service: Service, listening_at: Origin) -> Site {
        Site {
            service,
            memory: Memory::default(),
            provider: Provider::default(),
            turns: Arc::new(Semaphore::new(HANDLERS)),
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
