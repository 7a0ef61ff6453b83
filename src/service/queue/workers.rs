//! The threads of the queue: one that deals out turns, and one for each job.

use super::errands::{self, Rein};
use super::line::{Line, QueueEntry};
use super::ticket::Ticket;
use crate::service::grader::Grader;
use crate::service::office::Office;
use crate::support::error::{Error, Result};
use crate::support::parallel::{STACK_BYTES, lock};
use crate::support::stop::Stop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);

/// A ticket that has failed waits for one second, and twice as long each time, up to this.
const LONGEST_DELAY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Queue {
    line: Mutex<Line>,
    /// For the thread that deals.
    changed: Condvar,
    /// For the jobs that are paused.
    dealt: Condvar,
}

struct Held<'a> {
    queue: &'a Queue,
    number: u64,
}

impl Queue {
    fn change(&self, change: impl FnOnce(&mut Line)) {
        change(&mut lock(&self.line));
        self.changed.notify_one();
    }

    pub fn add_attempt(&self, tickets: Vec<Ticket>) {
        self.change(|line| line.add_attempt(tickets));
    }

    pub fn add(&self, ticket: Ticket) {
        self.change(|line| line.add(vec![ticket]));
    }

    /// Reads afresh what is owed. No ticket can be added meanwhile, and so none is lost.
    pub fn refill(&self, office: &Office) -> Result<()> {
        let setup = office.setup();
        let mut line = lock(&self.line);
        line.replace(
            office
                .database
                .read(|tables| Ticket::all_owed(office, &setup, tables))?,
        );
        self.changed.notify_one();
        Ok(())
    }

    pub fn ahead_of(&self, receipt: u64) -> usize {
        lock(&self.line).ahead_of(receipt)
    }

    pub fn entries(&self) -> Vec<QueueEntry> {
        lock(&self.line).entries(Instant::now())
    }

    /// Grades until `stop` says so. What is then under way is cancelled, and stays owed.
    pub fn run(&self, office: &Office, grader: &Grader, stop: &Stop) {
        thread::scope(|scope| {
            let mut line = lock(&self.line);
            while stop.check().is_ok() {
                for (number, ticket) in line.plan(grader.engine.threads(), Instant::now()) {
                    let work = move || self.work(office, grader, number, &ticket);
                    let builder = thread::Builder::new().stack_size(STACK_BYTES);
                    if let Err(why) = builder.spawn_scoped(scope, work) {
                        end(
                            &mut line,
                            number,
                            Err(Error::Grader(format!("cannot start a job: {why}"))),
                        );
                    }
                }
                self.dealt.notify_all();

                let pause = if line.is_idle() { 5 * TICK } else { TICK };
                line = self
                    .changed
                    .wait_timeout(line, pause)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            }
            line.cancel_all();
            self.dealt.notify_all();
        });
    }

    fn work(&self, office: &Office, grader: &Grader, number: u64, ticket: &Ticket) {
        let held = Held {
            queue: self,
            number,
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            errands::run(office, grader, ticket, &held)
        }));
        let outcome = outcome.unwrap_or(Err(Error::Grader("fairmark itself failed".into())));
        self.change(|line| end(line, number, outcome));
    }
}

/// A ticket that was cancelled, or has failed, goes back in line.
fn end(line: &mut Line, number: u64, outcome: Result<()>) {
    let Some(mut ticket) = line.end(number, outcome.is_ok(), Instant::now()) else {
        return;
    };
    let (receipt, step) = (ticket.receipt, ticket.step.in_words());
    match outcome {
        Ok(()) => return tracing::info!("receipt {receipt}: done with its {step}"),
        Err(Error::Stopped(_)) => {}
        Err(error) => {
            tracing::warn!("receipt {receipt}: its {step} will be tried again: {error}");
            let delay = Duration::from_secs(1 << ticket.failures.min(16)).min(LONGEST_DELAY);
            ticket.failures += 1;
            ticket.problem = Some((error.to_string(), Instant::now() + delay));
        }
    }
    line.add(vec![ticket]);
}

impl Rein for Held<'_> {
    fn set_stop(&self, stop: Option<Stop>) {
        lock(&self.queue.line).set_stop(self.number, stop);
    }

    fn between_checks(&self) {
        let mut line: MutexGuard<Line> = lock(&self.queue.line);
        if !line.must_wait(self.number, Instant::now()) {
            return;
        }
        self.queue.changed.notify_one();
        while line.must_wait(self.number, Instant::now()) {
            line = self
                .queue
                .dealt
                .wait(line)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }
}
