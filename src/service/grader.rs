//! The engine as a server uses it: it turns specs into editions, and grades attempts by them.

use super::books::Books;
use super::database::{Attempt, Materials, State};
use super::edition::Edition;
use super::office::{BY_EDITING, Office};
use super::setup::Assigned;
use crate::engine::{Assignment, Engine, Job};
use crate::intake;
use crate::results::{GraderFault, Reason, Submission, Visibility};
use crate::sandbox::Hidden;
use crate::spec::Spec;
use crate::store::{Blob, Digest, Files};
use crate::support::error::{Context, Result};
use crate::support::parallel::lock;
use crate::support::stop::Stop;
use crate::workflow::Listener;
use crate::workflow::pack::{pack_for_server, write_zip};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// A job serves one attempt after another for so long. The next looks at the toolchains afresh.
const JOB_LIFE: Duration = Duration::from_secs(30);

pub struct Grader {
    pub engine: Engine,
    idle: Mutex<Vec<Lent>>,
    /// What student code is kept away from, by the name of the assignment.
    hidden: Mutex<HashMap<String, Vec<Hidden>>>,
    _hidden_data: Hidden,
}

/// A job of one edition, which runs no check that is more hidden than `known`.
pub struct Lent {
    pub job: Job,
    pub stop: Stop,
    edition: Arc<Edition>,
    known: Visibility,
    started: Instant,
}

impl Grader {
    pub fn new(engine: Engine, office: &Office) -> Result<Grader> {
        let setup = office.setup();
        let openid = setup.term.server.openid.as_ref();
        let mut secrets = Vec::from_iter(openid.and_then(|it| it.client_secret_file.clone()));
        secrets.push(office.data.path.clone());

        let grader = Grader {
            _hidden_data: engine.hide(&secrets)?,
            engine,
            idle: Mutex::default(),
            hidden: Mutex::default(),
        };
        for assigned in &setup.assignments {
            // A spec that cannot be read is told of when it is tried.
            let spec = Spec::load(&assigned.files.spec).ok();
            grader.hide(assigned, spec.as_ref())?;
        }
        Ok(grader)
    }

    fn hide(&self, assigned: &Assigned, spec: Option<&Spec>) -> Result<()> {
        let mut hidden = vec![
            self.engine
                .hide(std::slice::from_ref(&assigned.files.marks))?,
        ];
        hidden.extend(spec.and_then(|spec| self.engine.hide_answers(spec).ok()));
        lock(&self.hidden).insert(assigned.name.clone(), hidden);
        Ok(())
    }

    /// Makes an edition of the spec as it is now, if its reference passes. That is in force at once
    /// if no student has handed in, and is otherwise only proposed.
    pub fn take_spec(
        &self,
        office: &Office,
        assigned: &Assigned,
        stop: Stop,
        listener: &dyn Listener,
    ) -> Result<State> {
        let spec = Arc::new(Spec::load(&assigned.files.spec)?);
        self.hide(assigned, Some(&spec))?;
        let served = pack_for_server(&self.engine, &spec, stop, listener)?;

        let key = Digest::of(&served.expected).to_string();
        Edition::store(&office.data.edition(&key), &served.checks)?;
        let mut materials = Materials {
            text: office.files.put_all(&spec.handout)?,
            handouts: Vec::new(),
            sandbox: served.sandbox,
        };
        for (language, files) in served.handouts {
            materials
                .handouts
                .push((language, store_zip(office, &files)?));
        }

        let setup = office.setup();
        office.database.write(|tables| {
            tables.set_materials(&key, &materials)?;
            let before = tables.state(&assigned.name)?;
            let is_unused = Books::new(office, &setup, tables)
                .teams_of_students(assigned)?
                .is_empty();
            let state = state_with(before.as_ref(), &key, is_unused);

            if let Some(before) = before.filter(|before| *before != state) {
                if let Some(dropped) = &before.proposed {
                    tables.forget_results_by(dropped)?;
                }
                tables.record(BY_EDITING, &assigned.name, "", "changed the spec")?;
            }
            tables.set_state(&assigned.name, &state)?;
            Ok(state)
        })
    }

    pub fn lend(&self, edition: &Arc<Edition>, known: Visibility) -> Result<Lent> {
        self.retire_old_jobs();
        let mut idle = lock(&self.idle);
        if let Some(place) = idle
            .iter()
            .position(|it| it.edition.key == edition.key && it.known == known)
        {
            return Ok(idle.swap_remove(place));
        }
        drop(idle);

        let stop = Stop::without_deadline();
        let assignment = Assignment::frozen(&self.engine, edition.expected.up_to(known)?);
        let mut job = Job::start(&assignment, stop.clone())?;
        (job.threads, job.asks_reference) = (1, true);
        Ok(Lent {
            job,
            stop,
            edition: Arc::clone(edition),
            known,
            started: Instant::now(),
        })
    }

    pub fn take_back(&self, lent: Lent) {
        if lent.stop.check().is_ok() {
            lock(&self.idle).push(lent);
        }
    }

    pub fn retire_old_jobs(&self) {
        let old =
            Vec::from_iter(lock(&self.idle).extract_if(.., |it| it.started.elapsed() > JOB_LIFE));
        drop(old);
    }
}

fn state_with(before: Option<&State>, key: &str, is_unused: bool) -> State {
    let mut state = State {
        edition: key.to_owned(),
        proposed: None,
        published: before.and_then(|before| before.published),
    };
    if let Some(before) = before
        && before.edition != key
        && !is_unused
    {
        state.proposed = Some(std::mem::replace(
            &mut state.edition,
            before.edition.clone(),
        ));
    }
    state
}

fn store_zip(office: &Office, files: &Files) -> Result<Digest> {
    let folder = tempfile::tempdir().or_grader("pack a handout")?;
    let path = folder.path().join("handout.zip");
    write_zip(&path, files)?;
    office
        .files
        .put(&Blob::from_file(&path).or_grader("pack a handout")?)
}

impl Lent {
    /// It fails if the job was cancelled, since its verdicts then mean nothing.
    pub fn grade(
        &self,
        office: &Office,
        attempts: &[Attempt],
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Submission>> {
        let hand_ins: Result<Vec<_>> = attempts.iter().map(|it| office.hand_in(it)).collect();
        let mut submissions = self.job.grade(&hand_ins?, progress);
        self.stop.check()?;

        if self.known == Visibility::Secret {
            for submission in &mut submissions {
                submission.spec = Some(self.edition.version.clone());
                intake::withhold_if_work_may_be_unread(submission, &self.edition.expected.tracks);
            }
        }
        Ok(submissions)
    }
}

/// A fault of the machine, after which another try may give a mark.
pub fn fault_of_machine(submission: &Submission) -> Option<&GraderFault> {
    let mut checks = submission.tests.iter().flat_map(|test| &test.checks);
    checks.find_map(|check| match &check.own_verdict().reason {
        Reason::GraderError(fault @ (GraderFault::Machine(_) | GraderFault::DuringRun(_))) => {
            Some(fault)
        }
        _ => None,
    })
}
