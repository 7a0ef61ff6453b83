//! A suite and the code under test, built into as few programs as will do.

use super::harness::Harness;
use super::progress::Tried;
use super::session::{Listing, PROGRAM, Session, Until};
use crate::check::run::{Replay, Subject};
use crate::language::Track;
use crate::language::framework::{Found, Framework, Grouping, OwnRunner, Request};
use crate::language::plan::BuildMode;
use crate::results::{Judged, Status};
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use crate::support::text;
use std::collections::BTreeSet;
use std::sync::Arc;

pub struct Bench<'a> {
    /// It gives the machine and the limits, and is told what the runs used.
    subject: &'a Subject<'a>,
    harness: &'a Harness,
    framework: &'static Framework,
    track: Track,
    own: Files,
    /// Set if the tests are these among `own`, and not the course's.
    own_tests: Option<Files>,
    /// Set if the track provides the code.
    disguise: Option<u64>,
}

/// Some roots, and their program unless that does not build.
struct Group<'a> {
    roots: Vec<String>,
    session: Judged<Session<'a>>,
}

impl<'a> Bench<'a> {
    /// The course's tests on a hand-in.
    pub fn of_hand_in(subject: &'a Subject, harness: &'a Harness) -> Result<Bench<'a>> {
        let track = subject.runner.track().clone();
        Ok(Bench {
            subject,
            harness,
            framework: track.language.framework(&harness.framework)?,
            track,
            own: subject.runner.files().clone(),
            own_tests: None,
            disguise: None,
        })
    }

    /// A hand-in's `tests` on the rest of it.
    pub fn of_tests_on_own_code(
        subject: &'a Subject,
        harness: &'a Harness,
        tests: &Files,
    ) -> Result<Bench<'a>> {
        let mut bench = Bench::of_hand_in(subject, harness)?;
        bench.own_tests = Some(tests.clone());
        Ok(bench)
    }

    /// A hand-in's `tests` on the course's `code`.
    pub fn of_own_tests(
        subject: &'a Subject,
        harness: &'a Harness,
        tests: &Files,
        code: Files,
        disguise: u64,
    ) -> Result<Bench<'a>> {
        let mut bench = Bench::of_tests_on_own_code(subject, harness, tests)?;
        bench.track.files = tests.keys().cloned().collect();
        bench.track.optional.clear();
        bench.track.provided.extend(code);
        bench.own = tests.clone();
        bench.disguise = Some(disguise);
        Ok(bench)
    }

    /// The files that look as if they hold tests.
    pub fn roots(&self) -> Result<Vec<String>> {
        let files = self.own_tests.as_ref().unwrap_or(&self.harness.files);

        let mut roots = Vec::new();
        for (name, blob) in files {
            if self.framework.driver.holds_tests(name, &blob.text()?) {
                roots.push(name.clone());
            }
        }
        Ok(roots)
    }

    /// The hash of all that goes into its programs.
    pub fn key(&self) -> Judged<Digest> {
        let mut keys = Vec::new();
        for roots in self.in_groups(self.roots()?) {
            let session = self.session(roots, false);
            keys.push(session.runner.key(PROGRAM, BuildMode::Plain)?);
        }
        Ok(Digest::of(&keys))
    }

    pub fn list(&self) -> Judged<Listing> {
        let mut listing = Listing::default();
        for group in self.build(self.roots()?) {
            match group.session.and_then(|session| session.list()) {
                Ok(more) => {
                    listing.tests.extend(more.tests);
                    listing.failures.extend(more.failures);
                }
                Err(fault) if fault.status() == Status::GraderError => return Err(fault),
                Err(failure) => listing.failures.push(*failure),
            }
        }
        Ok(listing)
    }

    /// The tests come back as they were run, with each family in the form of its members.
    pub fn run(&self, tests: &[Found], until: Until) -> Vec<Tried> {
        let roots = BTreeSet::from_iter(tests.iter().map(|test| test.file.clone()));

        let groups = self.build(Vec::from_iter(roots));
        let does_any_build = groups.iter().any(|group| group.session.is_ok());

        let mut tried = Vec::new();
        for group in groups {
            let mut own = tests.to_vec();
            own.retain(|test| group.roots.contains(&test.file));
            match group.session {
                Ok(session) => tried.extend(session.run(own, until)),
                Err(mut failure) => {
                    if does_any_build && failure.status() == Status::BuildFailed {
                        let files = text::list(group.roots.iter().map(text::escape));
                        *failure = failure.text(format!("So no test of {files} can run."));
                    }
                    tried.extend(own.into_iter().map(|it| Tried::ending_in(it, &failure)));
                }
            }
            if until.is_reached(&tried) {
                break;
            }
        }
        tried
    }

    /// By the framework's own runner where there is one, and else by fairmark's driver.
    pub fn replay(&self, test: &Found) -> Judged<Option<Replay>> {
        let roots = vec![test.file.clone()];
        let built = self
            .build(roots.clone())
            .pop()
            .and_then(|it| it.session.ok());
        let runner = built.unwrap_or_else(|| self.session(roots, false)).runner;

        let recipe = runner.recipe(PROGRAM, self.subject.mode)?;
        let driver = self.framework.driver;
        let request = Request::new(vec![&test.id], self.harness.runs_disabled);
        let line = test.places.first().and_then(|it| it.line);
        let mut replay = Replay {
            runner: Some(runner),
            program: PROGRAM.into(),
            code: Some((test.file.clone(), line)),
            ..Replay::default()
        };

        match driver.own_runner(&recipe, test) {
            Some(OwnRunner { command, env }) => (replay.start, replay.env) = (Some(command), env),
            None => {
                replay.args = driver.arguments(&request);
                replay.requests = Some(Blob::new(request.text()));
            }
        }
        Ok(Some(replay))
    }

    fn in_groups(&self, roots: Vec<String>) -> Vec<Vec<String>> {
        if self.framework.grouping == Grouping::AllFiles && !roots.is_empty() {
            return vec![roots];
        }
        roots.into_iter().map(|root| vec![root]).collect()
    }

    /// What does not build whole is built for each root alone, from only what that needs.
    fn build(&self, roots: Vec<String>) -> Vec<Group<'a>> {
        let mut groups = Vec::new();
        for roots in self.in_groups(roots) {
            let whole = self.built(roots, false);
            if !matches!(&whole.session, Err(it) if it.status() == Status::BuildFailed) {
                groups.push(whole);
                continue;
            }

            tracing::info!("building each file of tests with only what it needs");
            groups.extend(whole.roots.into_iter().map(|it| self.built(vec![it], true)));
        }
        groups
    }

    fn built(&self, roots: Vec<String>, is_lean: bool) -> Group<'a> {
        let session = self.session(roots.clone(), is_lean);
        let choices = session.runner.choices(PROGRAM, self.subject.mode);
        let session = choices.map(|choices| {
            self.subject.choices.borrow_mut().extend(choices);
            session
        });
        Group { roots, session }
    }

    fn session(&self, roots: Vec<String>, is_lean: bool) -> Session<'a> {
        let mut program = self.harness.program(&self.track);
        if let Some(suite) = &mut program.suite {
            if let Some(tests) = &self.own_tests {
                suite.files.extend(tests.keys().cloned());
            }
            (suite.roots, suite.is_lean, suite.disguise) = (roots.clone(), is_lean, self.disguise);
        }

        let mut track = self.track.clone();
        track.programs = [(PROGRAM.to_owned(), program)].into();
        Session {
            runner: self
                .subject
                .runner
                .derive(Arc::new(track), self.own.clone()),
            subject: self.subject,
            harness: self.harness,
            framework: self.framework,
            roots,
        }
    }
}
