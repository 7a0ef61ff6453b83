//! Runs the tests of one program. A test passes only when its driver says so. Whatever ends a run
//! costs the test that it hit, and the rest go on in a new process.

use super::feedback::{Feedback, Printed};
use super::harness::Harness;
use super::progress::{Progress, Stage, Tried};
use crate::check::run::{Finished, Input, Runner, Subject};
use crate::language::framework::{Event, Found, Framework, Grouping, Output, Request};
use crate::results::{Crash, Judged, Status, Verdict};
use crate::sandbox::{End, Limit, Limits, Stream};
use crate::store::Blob;
use crate::support::units::Size;

pub const PROGRAM: &str = "suite";

/// Some frameworks take the names of the wanted tests as one argument, whose length is limited.
const MOST_BYTES_OF_IDS: usize = 100_000;

const USUAL_OUTPUT: Size = Size::mib(16);

/// A driver says a few things of each test, and a family may turn out to have many.
const LAPS_FOR_EACH_TEST: u32 = 4;
const SPARE_LAPS: u32 = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    TheEnd,
    /// The first test that runs out of time is the last.
    ATimeOut,
}

impl Until {
    pub fn is_reached(self, tried: &[Tried]) -> bool {
        let mut statuses = tried.iter().map(|it| it.verdict.status());
        self == Until::ATimeOut
            && statuses.any(|status| matches!(status, Status::CpuLimit | Status::WallLimit))
    }
}

/// The tests of some files, and why those of any others cannot be listed.
#[derive(Default)]
pub struct Listing {
    pub tests: Vec<Found>,
    pub failures: Vec<Verdict>,
}

pub struct Session<'a> {
    pub runner: Box<dyn Runner>,
    pub subject: &'a Subject<'a>,
    pub harness: &'a Harness,
    pub framework: &'static Framework,
    pub roots: Vec<String>,
}

impl Session<'_> {
    pub fn list(&self) -> Judged<Listing> {
        let subject = self.program();
        let (finished, events) = self.ask(&subject, Vec::new())?;
        let feedback = self.feedback(&subject);

        let mut listing = Listing::default();
        let mut is_done = false;
        for event in events {
            match event {
                Event::Found(test) => listing.tests.push(self.with_files(test)),
                Event::Failed { failure, .. } => {
                    listing.failures.push(feedback.of_loading(&failure))
                }
                Event::Done => is_done = true,
                Event::Prepare { .. } | Event::Begin { .. } | Event::Passed { .. } => {}
            }
        }

        if !is_done && listing.failures.is_empty() {
            return ending_of(&finished, &subject).fail();
        }
        Ok(listing)
    }

    /// A driver of one root does not say which that is.
    fn with_files(&self, mut test: Found) -> Found {
        if self.framework.grouping != Grouping::AllFiles {
            test.file.clone_from(&self.roots[0]);
            for place in test.places.iter_mut().filter(|it| it.file.is_empty()) {
                place.file.clone_from(&self.roots[0]);
            }
        }
        test
    }

    pub fn run(&self, mut waiting: Vec<Found>, until: Until) -> Vec<Tried> {
        // A leak is found only as a process ends.
        let mut is_one_by_one =
            self.framework.grouping == Grouping::OneTest || self.subject.is_sanitized();

        let mut tried = Vec::new();
        while !waiting.is_empty() && !until.is_reached(&tried) {
            let size = if is_one_by_one {
                1
            } else {
                batch_size(&waiting)
            };
            let batch: Vec<Found> = waiting.drain(..size).collect();

            match self.run_batch(batch.clone()) {
                Ok(Some(progress)) => {
                    tried.extend(progress.tried);
                    waiting.splice(..0, progress.waiting);
                }
                Ok(None) => {
                    is_one_by_one = true;
                    waiting.splice(..0, batch);
                }
                Err(fault) => {
                    let rest = batch.into_iter().chain(waiting.drain(..));
                    tried.extend(rest.map(|test| Tried::ending_in(test, &fault)));
                }
            }
        }
        tried
    }

    /// At least one test gets its verdict. `None` if they went over a limit together, and it cannot
    /// be told which did.
    fn run_batch(&self, batch: Vec<Found>) -> Judged<Option<Progress>> {
        let subject = self.program();
        let is_alone = batch.len() == 1;
        let (finished, events) = self.ask(&subject, batch.iter().map(|it| &*it.id).collect())?;

        let feedback = self.feedback(&subject);
        let printed = Printed::by(&finished, self.framework.driver)?;
        let mut progress = Progress::of(batch, events, &feedback, &printed);

        if !progress.waiting.is_empty() {
            let ending = ending_of(&finished, &subject);
            if ending.status() == Status::GraderError {
                return ending.fail();
            }
            charge(
                &mut progress,
                &ending,
                finished.run.end,
                &feedback,
                &printed,
            );
        } else if let Some(fault) = fault_after_the_end(&finished, &subject) {
            if !is_alone {
                return Ok(None);
            }
            for tried in progress.tried.iter_mut().filter(|it| it.verdict.is_pass()) {
                tried.verdict = feedback.of_ending(&tried.test, &fault, printed.last());
            }
        }
        Ok(Some(progress))
    }

    fn program(&self) -> Subject<'_> {
        let mut subject = Subject::new(&*self.runner, PROGRAM, self.subject.limits);
        subject.mode = self.subject.mode;
        subject
    }

    fn feedback<'a>(&'a self, subject: &'a Subject) -> Feedback<'a> {
        Feedback {
            subject,
            harness: self.harness,
            framework: self.framework,
        }
    }

    /// With no ids, it asks for a list.
    fn ask(&self, subject: &Subject, ids: Vec<&str>) -> Judged<(Finished, Vec<Event>)> {
        let driver = self.framework.driver;
        let laps = SPARE_LAPS + LAPS_FOR_EACH_TEST * ids.len() as u32;
        let request = Request::new(ids, self.harness.runs_disabled);
        let input = Input {
            args: &driver.arguments(&request),
            requests: Some(&Blob::new(request.text())),
            laps,
            ..Input::default()
        };
        let limits = Limits {
            output: subject.limits.output.or(Some(USUAL_OUTPUT)),
            ..subject.limits
        };

        let finished = subject.run(&input, limits)?;
        let usage = &self.subject.usage;
        usage.set(usage.get().max(subject.usage.get()));

        let run = &finished.run;
        let answers = run.without_folder(&run.bytes(Stream::Answers)?);
        let stdout = if request.is_for_a_list() {
            run.without_folder(&run.bytes(Stream::Stdout)?)
        } else {
            run.tail(Stream::Stdout)?
        };
        let output = Output {
            records: request.records(&answers),
            stdout: &stdout,
            exit_code: match run.end {
                End::Exited(code) => Some(code),
                End::Signalled(_) | End::Over(_) => None,
            },
        };
        let events = driver.events(&request, &output);
        Ok((finished, events))
    }
}

fn batch_size(waiting: &[Found]) -> usize {
    let mut bytes = 0;
    let fitting = waiting.iter().take_while(|test| {
        bytes += test.id.len() + 1;
        bytes <= MOST_BYTES_OF_IDS
    });
    fitting.count().max(1)
}

/// Gives the way in which a run ended to the tests that it hit. The others stay waiting.
fn charge(
    progress: &mut Progress,
    ending: &Verdict,
    end: End,
    feedback: &Feedback,
    printed: &Printed,
) {
    let is_first = progress.tried.is_empty();
    let hit = match &progress.stage {
        // Earlier tests may have used most of what ran out, so it is tried again as the first.
        Stage::Running(_) if is_over_a_shared_limit(end) && !is_first => return,
        Stage::Running(id) => vec![id.clone()],
        // It may have been the clean-up after the tests before.
        Stage::Preparing(ids) if is_first && !progress.is_done => ids.clone(),
        Stage::Preparing(_) | Stage::Idle => Vec::new(),
    };
    progress.settle(&hit, |test| {
        feedback.of_ending(test, ending, printed.last())
    });

    if progress.tried.is_empty() {
        let all: Vec<String> = progress.waiting.iter().map(|it| it.id.clone()).collect();
        if progress.is_done {
            progress.settle(&all, |test| feedback.of_absence(test));
        } else {
            progress.settle(&all, |test| {
                feedback.of_ending(test, ending, printed.last())
            });
        }
    }
}

/// Only the limits on time are each test's own.
fn is_over_a_shared_limit(end: End) -> bool {
    matches!(end, End::Over(limit) if limit != Limit::Cpu && limit != Limit::Wall)
}

/// What is wrong with a run that ended before its tests did.
fn ending_of(finished: &Finished, subject: &Subject) -> Verdict {
    match finished.survived(subject) {
        Ok(code) => Verdict::of(Crash::EndedEarly { code })
            .text("Code under test must return, and not end the program."),
        Err(verdict) => *verdict,
    }
}

/// What only the end of a run shows, though each of its tests has ended.
fn fault_after_the_end(finished: &Finished, subject: &Subject) -> Option<Verdict> {
    let survival = finished.survived(subject).map(drop);
    let judged = if is_over_a_shared_limit(finished.run.end) {
        survival
    } else if finished.leak_checker.is_some() {
        survival
            .and_then(|()| finished.did_not_leak(subject))
            .and_then(|()| finished.leaks_were_checked())
    } else {
        Ok(())
    };
    judged.err().map(|verdict| *verdict)
}
