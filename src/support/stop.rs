//! The two ways in which work is ended from outside: a deadline passes, or somebody cancels it.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Says when a piece of work must stop. A clone can cancel it from another thread.
#[derive(Clone)]
pub struct Stop {
    deadline: Option<Instant>,
    is_cancelled: Arc<AtomicBool>,
}

/// Why work was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stopped {
    Cancelled,
    OutOfTime,
}

impl Stop {
    /// How long a waiting thread may go without a look at its `Stop`.
    pub const POLL: Duration = Duration::from_millis(50);

    pub fn without_deadline() -> Stop {
        Stop {
            deadline: None,
            is_cancelled: Arc::default(),
        }
    }

    pub fn after(time: Duration) -> Stop {
        Stop {
            deadline: Instant::now().checked_add(time),
            is_cancelled: Arc::default(),
        }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work must stop.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_cancelled.load(Ordering::Relaxed) {
            return Err(Stopped::Cancelled);
        }
        if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(Stopped::OutOfTime);
        }
        Ok(())
    }
}

impl Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stopped::Cancelled => "the grading was cancelled",
            Stopped::OutOfTime => "the time for grading ran out",
        })
    }
}
