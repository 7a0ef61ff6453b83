//! Grades some hand-ins or a whole class, and saves the marks.

use super::listener::{Listener, grade_with_progress, start_job};
use super::saving::{Marking, announce};
use crate::course::{self, Course, Origins, OutFolder, Update};
use crate::engine::{Assignment, Engine, Job};
use crate::intake::{self, HandIn};
use crate::report::Report;
use crate::results::{ClassView, Mark, Points, Results, Reveal, Shard, Submission};
use crate::spec::Spec;
use crate::store::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::stop::Stop;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Request {
    pub spec: PathBuf,
    /// Each is one student's folder, archive or file.
    pub hand_ins: Vec<PathBuf>,
    pub class: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub audience: Audience,
    pub shard: Option<ShardChoice>,
    /// Only these tests are run, with those that they need. With none, all are.
    pub tests: Vec<String>,
    pub marking: Marking,
}

impl Request {
    fn is_whole_class(&self) -> bool {
        self.class.is_some() && self.shard.is_none()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Audience {
    Staff,
    Student,
}

/// One of `count` parts of a class. The first has the index 1.
#[derive(Clone, Copy)]
pub struct ShardChoice {
    pub index: u32,
    pub count: u32,
}

/// A request whose files have been read. All that can be refused is refused here, so that a slip
/// does not cost a whole run.
pub struct Prepared<'a> {
    spec: Arc<Spec>,
    hand_ins: Vec<HandIn>,
    /// With no submissions yet.
    results: Results,
    destination: Destination<'a>,
}

impl<'a> Prepared<'a> {
    pub fn read(request: &'a Request, listener: &'a dyn Listener) -> Result<Prepared<'a>> {
        let spec = Arc::new(Spec::load(&request.spec)?);
        let mut hand_ins = find_hand_ins(request, &spec, listener)?;
        let mut results = Results::new(&spec.name, Vec::new());

        if let Some(choice) = request.shard {
            if request.audience == Audience::Staff {
                results.shard = Some(shard_of_class(choice, &hand_ins));
            }
            hand_ins.retain(|hand_in| course::shard_of(&hand_in.id, choice.count) == choice.index);
        }

        let out = request.out.as_deref().map(OutFolder::create).transpose()?;
        let merged = out.as_ref().and_then(|out| out.merged_into(&spec.name));
        if let Some(merged) = &merged {
            use_fixes(merged, &mut hand_ins, request, listener)?;
        }

        let mut earlier = None;
        if let Some(out) = &out {
            match request.audience {
                Audience::Staff => earlier = out.earlier(&results)?,
                Audience::Student => _ = out.earlier_for_students(&spec.name)?,
            }
            use_fixes(out, &mut hand_ins, request, listener)?;
        }

        let mut origins = Origins::new(&hand_ins, &request.hand_ins, &spec.tracks);
        let mut files = request.marking.files.clone();
        if let (Some(out), Some(earlier)) = (&out, &earlier) {
            origins.follow(earlier, out.path(), &mut hand_ins, &spec.tracks);
            // Any warning comes when the marks are saved, and the files are looked for again.
            files = files.or_remembered(earlier, out.path(), &mut Vec::new())?;
        }
        tell_origins(&origins, listener);
        if let Some(shard) = &mut results.shard {
            shard.fixed.clone_from(origins.fixed());
        }

        let course = Course::load(&files)?;
        try_course(&course, &results, &hand_ins)?;

        let destination = Destination {
            request,
            course,
            origins,
            out,
            merged,
            listener,
        };
        Ok(Prepared {
            spec,
            hand_ins,
            results,
            destination,
        })
    }

    /// Reports on the hand-ins that it graded, and for a class also on those who are absent.
    pub fn grade(self, engine: &Engine, stop: Stop) -> Result<Report> {
        let Prepared {
            spec,
            hand_ins,
            mut results,
            destination,
        } = self;
        let (request, listener) = (destination.request, destination.listener);

        let _hidden = engine.hide(&destination.students_files())?;
        let assignment = Assignment::of_spec(engine, &spec, &request.tests)?;
        let job = start_job(&assignment, stop, listener)?;
        results.submissions = grade_with_progress(&job, &hand_ins, listener);
        record_conditions(&mut results, &job, &spec);

        let threads = engine.threads();
        match request.audience {
            Audience::Staff => destination.for_staff(results, threads).map(Report::Staff),
            Audience::Student => destination
                .for_students(results, threads)
                .map(Report::Students),
        }
    }
}

/// Refuses a policy that cannot be applied to these people, before any of them is graded.
fn try_course(course: &Course, results: &Results, hand_ins: &[HandIn]) -> Result<()> {
    let mut trial = results.clone();
    for hand_in in hand_ins {
        let unmarked = hand_in.submission(Mark::graded(Points::ZERO));
        trial.submissions.push(unmarked);
    }
    course.apply(&mut trial)
}

fn tell_origins(origins: &Origins, listener: &dyn Listener) {
    for (id, path) in origins.followed() {
        let path = path.display();
        listener.note(&format!("{id} is graded from {path}, as the last time"));
    }
    for id in origins.overruled() {
        listener.warn(&format!(
            "{id} is graded from `fixed` in the --out folder, and not from the files that you \
             named. To use those, remove the fix"
        ));
    }
}

fn find_hand_ins(request: &Request, spec: &Spec, listener: &dyn Listener) -> Result<Vec<HandIn>> {
    let mut hand_ins = Vec::new();
    if let Some(path) = &request.class {
        let class = intake::read_class(path, &spec.tracks)?;
        for note in &class.notes {
            listener.note(&note.to_string());
        }
        hand_ins = class.hand_ins;

        // The results, or the spec itself, may be kept in the class's folder.
        leave_out(spec.source.folder(), path, &mut hand_ins);
        if let Some(out) = &request.out {
            leave_out(out, path, &mut hand_ins);
        }
    }

    for path in &request.hand_ins {
        path.metadata().reading(path)?;
        let hand_in = HandIn::at(path);
        if hand_ins.iter().any(|other| other.id == hand_in.id) {
            let problem = format!("another hand-in is also called {}. Rename one", hand_in.id);
            return Err(Error::in_file(path, problem));
        }
        hand_ins.push(hand_in);
    }

    if hand_ins.is_empty() {
        let problem = "there is nothing to grade. Name a hand-in, or give --class";
        return Err(Error::Usage(problem.into()));
    }
    Ok(hand_ins)
}

/// Drops the hand-in that stands for `folder`, if that lies directly in the class's folder.
fn leave_out(folder: &Path, class: &Path, hand_ins: &mut Vec<HandIn>) {
    if let (Ok(folder), Ok(class)) = (folder.canonicalize(), class.canonicalize()) {
        hand_ins.retain(|hand_in| class.join(&hand_in.id) != folder);
    }
}

/// With a hash of the whole class's ids, by which `merge` knows that the shards belong together.
fn shard_of_class(choice: ShardChoice, class: &[HandIn]) -> Shard {
    let ids: BTreeSet<&String> = class.iter().map(|hand_in| &hand_in.id).collect();
    Shard {
        index: choice.index,
        count: choice.count,
        class: Digest::of(&ids).to_string(),
        fixed: BTreeSet::new(),
    }
}

/// Puts the files that staff have left in the folder in the place of hand-ins' own.
fn use_fixes(
    out: &OutFolder,
    hand_ins: &mut [HandIn],
    request: &Request,
    listener: &dyn Listener,
) -> Result<()> {
    let fixes = out.fixes();
    if !fixes.is_dir() {
        return Ok(());
    }

    let unused = intake::apply_fixes(&fixes, hand_ins)?;
    if request.is_whole_class() {
        for id in unused {
            let fixes = fixes.display();
            listener.warn(&format!("{fixes}/{id} is not used: no hand-in has that id"));
        }
    }
    Ok(())
}

/// Notes what the marks were made with, so that a regrade or a merge can tell what has changed.
fn record_conditions(results: &mut Results, job: &Job, spec: &Spec) {
    let checks = Digest::of(&(env!("CARGO_PKG_VERSION"), &job.expected));
    results.spec = Some(checks.to_string());
    results.sandbox = job.sandbox().layers();
    results.tests = spec
        .tests
        .iter()
        .map(|test| test.terms.name.clone())
        .collect();

    if job.expected.tests.len() == spec.tests.len() {
        for submission in &mut results.submissions {
            submission.spec.clone_from(&results.spec);
        }
    }
}

/// All that is needed to turn a run's scores into marks, and to save them.
struct Destination<'a> {
    request: &'a Request,
    course: Course,
    origins: Origins,
    out: Option<OutFolder>,
    /// The folder that `out`, if it is a shard's, was merged into.
    merged: Option<OutFolder>,
    listener: &'a dyn Listener,
}

impl Destination<'_> {
    /// The paths that hold students' work or marks, which no other student's code may read.
    fn students_files(&self) -> Vec<PathBuf> {
        let mut paths = self.request.hand_ins.clone();
        paths.extend(self.request.class.clone());
        paths.extend(self.request.out.clone());
        paths.extend(self.origins.followed().values().cloned());
        paths.extend(self.merged.iter().map(|merged| merged.path().to_owned()));
        paths
    }

    fn for_staff(mut self, mut results: Results, threads: usize) -> Result<Results> {
        let Some(out) = &self.out else {
            self.course.apply(&mut results)?;
            self.listener.warn_of(&results.warnings);
            self.drop_absent_unless_a_class(&mut results);
            return Ok(results);
        };

        let mut graded = HashSet::new();
        let mut withheld = HashMap::new();
        for submission in &results.submissions {
            graded.insert(submission.id.clone());
            if submission.withheld().is_some() {
                withheld.insert(submission.id.clone(), submission.clone());
            }
        }

        let update = Update {
            results,
            given: self.request.marking.files.clone(),
            course: std::mem::take(&mut self.course),
            origins: std::mem::take(&mut self.origins),
            outdated: BTreeSet::new(),
            reveal: self.request.marking.reveal,
        };
        let mut results = announce(out.save(update, threads)?, self.listener);

        let is_class = self.request.class.is_some();
        let submissions = &mut results.submissions;
        submissions.retain(|own| graded.contains(&own.id) || (own.is_absent() && is_class));
        self.show_failed_regrades(submissions, withheld);
        self.advise_on_unread(out, submissions);
        Ok(results)
    }

    /// The course's warnings are left out, since they may be about other students.
    fn for_students(&self, mut results: Results, threads: usize) -> Result<ClassView> {
        self.course.apply(&mut results)?;
        self.drop_absent_unless_a_class(&mut results);

        let reveal = Reveal::outcomes_if(self.request.marking.reveal == Some(true));
        let view = ClassView::of(&results, reveal);
        if let Some(out) = &self.out {
            out.save_for_students(&view, self.request.is_whole_class(), threads)?;
            self.advise_on_unread(out, &results.submissions);
        }
        Ok(view)
    }

    fn drop_absent_unless_a_class(&self, results: &mut Results) {
        if self.request.class.is_none() {
            results.submissions.retain(|own| !own.is_absent());
        }
    }

    /// A mark that could not be graded again stays in the folder, but this run reports what it
    /// found.
    fn show_failed_regrades(
        &self,
        submissions: &mut [Submission],
        mut withheld: HashMap<String, Submission>,
    ) {
        for submission in submissions {
            if submission.regrade_failed().is_none() {
                continue;
            }

            let id = &submission.id;
            self.listener.warn(&format!(
                "{id} could not be graded again, so the earlier mark stays in the folder"
            ));
            if let Some(fresh) = withheld.remove(id) {
                *submission = fresh;
            }
        }
    }

    fn advise_on_unread(&self, out: &OutFolder, submissions: &[Submission]) {
        let mut submissions = submissions.iter();
        let unread = submissions.find(|own| own.was_never_graded());

        if let Some(unread) = unread {
            self.listener.note(&format!(
                "to settle a hand-in that cannot be read, put its files in a folder such as {}, \
                 and run this again",
                out.fixes().join(&unread.id).display()
            ));
        }
    }
}
