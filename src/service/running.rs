//! A course while it is served: it grades what is owed, and follows the staff's edits of the specs.

use super::database::State;
use super::grader::Grader;
use super::office::Office;
use super::queue::Queue;
use super::setup::{Assigned, Setup};
use super::watched::Stamp;
use crate::engine::{Engine, places_of_answers};
use crate::spec::Spec;
use crate::support::error::{Error, Result};
use crate::support::files::folder_of;
use crate::support::parallel::{STACK_BYTES, lock};
use crate::support::stop::Stop;
use crate::workflow::Notebook;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};
use walkdir::WalkDir;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// After a fault of the machine, a spec is tried again so much later.
const BETWEEN_TRIES: Duration = Duration::from_secs(60);

/// No more of a spec's files are watched.
const MOST_WATCHED: usize = 20_000;

pub struct Service {
    pub office: Office,
    pub queue: Queue,
    pub(super) grader: Grader,
    /// By the name of the assignment.
    specs: Mutex<HashMap<String, SpecState>>,
}

/// How the last try of a spec went.
#[derive(Clone, Default)]
pub struct SpecState {
    pub is_being_tried: bool,
    /// Why the spec as it is now was not taken.
    pub problem: Option<String>,
    pub warnings: Vec<String>,
    places: Vec<PathBuf>,
    /// Of the files in those places.
    stamp: Option<u64>,
    again: Option<Instant>,
}

impl Service {
    pub fn new(office: Office, engine: Engine) -> Result<Service> {
        office
            .database
            .write(|tables| tables.forget_faulty_results())?;
        Ok(Service {
            grader: Grader::new(engine, &office)?,
            office,
            queue: Queue::default(),
            specs: Mutex::default(),
        })
    }

    pub fn threads(&self) -> usize {
        self.grader.engine.threads()
    }

    /// Tries each spec that has never passed, so that it is open when the first student comes.
    pub fn try_new_specs(&self, stop: &Stop) -> Result<()> {
        let setup = self.office.setup();
        for assigned in &setup.assignments {
            if self
                .office
                .database
                .read(|tables| tables.state(&assigned.name))?
                .is_none()
            {
                tracing::info!("{}: trying its reference", assigned.name);
                self.try_spec(&setup, assigned, stop);
            }
        }
        Ok(())
    }

    /// It returns once `stop` says so, and all its programs have ended.
    pub fn run(&self, stop: &Stop) {
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(why) = builder.spawn_scoped(scope, || self.follow_edits(stop)) {
                tracing::error!("cannot start a thread: {why}");
                stop.cancel();
            }
            self.queue.run(&self.office, &self.grader, stop);
        });
    }

    fn follow_edits(&self, stop: &Stop) {
        let mut queued_for = None;
        while stop.check().is_ok() {
            self.office.retry_setup();
            let setup = self.office.setup();
            self.refill_if_changed(&setup, &mut queued_for);

            for assigned in &setup.assignments {
                if self.has_changed(&setup, assigned) {
                    self.try_spec(&setup, assigned, stop);
                    self.refill_if_changed(&setup, &mut queued_for);
                }
            }
            self.grader.retire_old_jobs();

            let until = Instant::now() + BETWEEN_LOOKS;
            while stop.check().is_ok() && Instant::now() < until {
                thread::sleep(Stop::POLL);
            }
        }
    }

    /// Another process, such as `collect --regrade`, may have changed the editions too.
    fn refill_if_changed(&self, setup: &Setup, queued_for: &mut Option<Vec<Option<State>>>) {
        let states = self.office.database.read(|tables| {
            setup
                .assignments
                .iter()
                .map(|own| tables.state(&own.name))
                .collect::<Result<Vec<_>>>()
        });
        let refilled = states.and_then(|states| {
            if queued_for.as_ref() != Some(&states) {
                self.queue.refill(&self.office)?;
            }
            Ok(states)
        });
        match refilled {
            Ok(states) => *queued_for = Some(states),
            Err(error) => tracing::error!("{error}"),
        }
    }

    pub fn spec_state(&self, assigned: &Assigned) -> SpecState {
        lock(&self.specs)
            .get(&assigned.name)
            .cloned()
            .unwrap_or_default()
    }

    /// For a change that is not seen by itself, as of a compiler.
    pub fn try_spec_soon(&self, assigned: &Assigned) {
        let mut specs = lock(&self.specs);
        let state = specs.entry(assigned.name.clone()).or_default();
        (state.stamp, state.is_being_tried) = (None, true);
    }

    /// Those that the machine may be to blame for. Gives how many there are.
    pub fn grade_faulty_again(&self) -> Result<usize> {
        let results = self
            .office
            .database
            .write(|tables| tables.forget_results_that_may_differ())?;
        self.queue.refill(&self.office)?;
        Ok(results)
    }

    fn has_changed(&self, setup: &Setup, assigned: &Assigned) -> bool {
        let state = self.spec_state(assigned);
        state.again.is_some_and(|again| again <= Instant::now())
            || state.places.first() != Some(&assigned.files.spec)
            || state.stamp != Some(self.stamp_of(setup, &state.places))
    }

    fn try_spec(&self, setup: &Setup, assigned: &Assigned, stop: &Stop) {
        let (name, file) = (&assigned.name, &assigned.files.spec);
        let mut places = vec![file.clone(), folder_of(file).to_owned()];
        for place in Spec::load(file)
            .and_then(|spec| places_of_answers(&spec))
            .unwrap_or_default()
        {
            if !places.contains(&place) {
                places.push(place);
            }
        }
        let mut state = SpecState {
            stamp: Some(self.stamp_of(setup, &places)),
            places,
            ..SpecState::default()
        };
        lock(&self.specs)
            .entry(name.clone())
            .or_default()
            .is_being_tried = true;

        let notebook = Notebook::default();
        match self
            .grader
            .take_spec(&self.office, assigned, stop.clone(), &notebook)
        {
            _ if stop.check().is_err() => return,
            Ok(State { proposed: None, .. }) => tracing::info!("{name}: its reference passes"),
            Ok(_) => tracing::info!(
                "{name}: its spec has changed. The page \"Regrade\" makes that count"
            ),
            Err(error) => {
                tracing::warn!("{name}: its spec is not taken: {error}");
                state.again =
                    matches!(error, Error::Grader(_)).then(|| Instant::now() + BETWEEN_TRIES);
                state.problem = Some(error.to_string());
            }
        }
        state.warnings = notebook.lines();
        lock(&self.specs).insert(name.clone(), state);
    }

    /// What the server itself writes is left out, since a spec may lie at the top of the course.
    fn stamp_of(&self, setup: &Setup, places: &[PathBuf]) -> u64 {
        let mut own = Vec::from_iter(setup.assignments.iter().map(|it| it.files.marks.as_path()));
        own.push(&self.office.data.path);

        let mut hasher = DefaultHasher::new();
        for place in places {
            let entries = WalkDir::new(place)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter();
            let watched = entries.filter_entry(|entry| {
                let is_hidden =
                    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
                !is_hidden
                    && entry.path().extension().is_none_or(|it| it != "log")
                    && !own.contains(&entry.path())
            });
            for entry in watched
                .flatten()
                .filter(|it| it.file_type().is_file())
                .take(MOST_WATCHED)
            {
                (entry.path(), Stamp::of(entry.path())).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
