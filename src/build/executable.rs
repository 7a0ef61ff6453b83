//! A built program, and the terms on which it is started.

use super::gauge::Gauge;
use crate::language::plan::{Recipe, StartCommand};
use crate::results::Choice;
use crate::sandbox::{Invocation, Limits, Wiring};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::units::Size;
use bstr::ByteSlice;
use std::sync::Arc;

/// A sanitized run may use twice its memory limit and this much more, since red zones and shadow
/// memory are not the student's.
const SANITIZER_MEMORY: u64 = 64 << 20;

/// The first two have defaults that differ between compilers and systems, which a verdict must not.
const ASAN_OPTIONS: [&str; 7] = [
    "alloc_dealloc_mismatch=1",
    "detect_stack_use_after_return=0",
    "allocator_may_return_null=1",
    "quarantine_size_mb=16",
    "malloc_context_size=12",
    "print_legend=0",
    "color=never",
];

/// Whether LeakSanitizer gives right answers on this host. Where it cannot trace a program, it
/// fails even a right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeakChecker {
    Works,
    Fails,
}

/// The limit under which a sanitized run may use `whole` in all.
pub fn before_sanitizer(whole: Size) -> Size {
    Size(whole.0.saturating_sub(SANITIZER_MEMORY) / 2)
}

/// A program that is ready to run.
pub struct Executable {
    pub files: Files,
    pub start: StartCommand,
    pub has_address_sanitizer: bool,
    /// Set if it counts its work.
    pub gauge: Option<Gauge>,
    pub choices: Vec<Choice>,
    pub recipe: Arc<Recipe>,
}

impl Executable {
    pub(super) fn new(recipe: &Arc<Recipe>, files: Files, gauge: Option<Gauge>) -> Executable {
        Executable {
            files,
            gauge,
            start: recipe.start.clone(),
            has_address_sanitizer: recipe.has_address_sanitizer,
            choices: recipe.choices.clone(),
            recipe: Arc::clone(recipe),
        }
    }

    /// Whether it was to have AddressSanitizer, and none of its files has.
    pub(super) fn lacks_its_sanitizer(&self) -> Result<bool> {
        if !self.has_address_sanitizer {
            return Ok(false);
        }

        for blob in self.files.values() {
            let bytes = blob.bytes()?;
            if bytes.contains(&0) && bytes.contains_str("__asan_init") {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A run of this program with no arguments or input.
    pub fn invocation(&self, mut limits: Limits, leaks: LeakChecker) -> Invocation<'_> {
        let command = self.start.in_sandbox(limits.memory);
        let mut env = self.recipe.tools.environment();

        if self.has_address_sanitizer {
            limits.memory.0 = limits.memory.0 * 2 + SANITIZER_MEMORY;
            let detect_leaks = u8::from(leaks == LeakChecker::Works);
            let options = format!("detect_leaks={detect_leaks}:{}", ASAN_OPTIONS.join(":"));
            env.extend([
                ("ASAN_OPTIONS".into(), options),
                (
                    "UBSAN_OPTIONS".into(),
                    "print_stacktrace=1:color=never".into(),
                ),
                ("LSAN_OPTIONS".into(), "max_leaks=4".into()),
            ]);
        }

        if let Some(gauge) = &self.gauge {
            gauge.make_room(&mut limits);
            env.extend(gauge.environment());
        }

        Invocation {
            command,
            files: &self.files,
            stdin: None,
            wiring: Wiring::Files,
            requests: None,
            laps: 0,
            tally: None,
            env,
            tools: &self.recipe.tools.folders,
            is_ours: false,
            warm: self.start.warm.as_deref(),
            limits,
        }
    }
}
