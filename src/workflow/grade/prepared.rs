//! Reads all that a run needs, and then grades.

use super::destination::Destination;
use super::hand_ins::{find_hand_ins, tell_origins, use_fixes};
use super::request::{Audience, Request, ShardChoice};
use crate::course::{self, CommitRule, Course, CourseFiles, Desk, Origins, OutFolder};
use crate::engine::{Assignment, Engine, Job};
use crate::intake::{self, HandIn};
use crate::report::{self, Report};
use crate::results::{Mark, Points, Results, Shard};
use crate::spec::Spec;
use crate::store::Digest;
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::listener::{Listener, grade_for_staff, start_job};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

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
        let mut results = Results::new(&spec.name, Vec::new());
        if request.audience == Audience::Staff {
            results.shard = request.shard.map(empty_shard);
        }

        // The roster, which the folder may remember, helps to tell whose each hand-in is.
        let (mut earlier, files) = look_into_folder(request, &results)?;
        let course = Course::load(&files, &spec.name)?;
        let desk = Desk::with_sheets(&request.marking.sheets)?;
        let mut origins = Origins::new(request.class.as_deref(), &spec.tracks);
        let mut hand_ins = find_hand_ins(
            request,
            &spec,
            &course,
            earlier.as_ref(),
            &mut origins,
            listener,
        )?;

        let commits = CommitRule::of(&course, &hand_ins);
        take_commits(commits.as_ref(), &course, &spec, &mut hand_ins, listener)?;

        if let Some(shard) = &mut results.shard {
            shard.class = hash_of_ids(&hand_ins);
        }
        if let Some(choice) = request.shard {
            hand_ins.retain(|hand_in| course::shard_of(&hand_in.id, choice.count) == choice.index);
        }

        let out = request.out.as_deref().map(OutFolder::create).transpose()?;
        let merged = out.as_ref().and_then(|out| out.merged_into(&spec.name));
        for folder in merged.iter().chain(&out) {
            use_fixes(folder, &mut hand_ins, request, listener)?;
        }
        origins.note_fixes(&hand_ins);

        if let (Some(out), Some(earlier)) = (&out, &mut earlier) {
            origins.rename(earlier, hand_ins.iter().map(|hand_in| &hand_in.id));
            origins.follow(earlier, out.path(), &mut hand_ins, &spec.tracks);
            if !origins.followed().is_empty() {
                take_commits(commits.as_ref(), &course, &spec, &mut hand_ins, listener)?;
            }
        }
        tell_origins(&origins, listener);
        if let Some(shard) = &mut results.shard {
            shard.fixed.clone_from(origins.fixed());
            shard.renamed.clone_from(origins.renames());
        }

        let destination = Destination {
            request,
            course,
            desk,
            tests: spec.terms(),
            origins,
            out,
            merged,
            listener,
        };
        try_course(&destination, &results, earlier, &hand_ins)?;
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
        let mut job = start_job(&assignment, stop, listener)?;
        job.expected.check_names(&request.tests)?;
        if request.audience == Audience::Student {
            job.expected.check_are_public(&request.tests)?;
        }
        if let (Some(out), Audience::Staff) = (&destination.out, request.audience) {
            let shelf = out.code();
            job.on_open = Some(Box::new(move |track, files| shelf.keep(track, files)));
        }
        results.submissions = grade_for_staff(&job, &hand_ins, listener);
        record_conditions(&mut results, &job, &spec);

        // To a student, this would tell whether the hidden tests passed.
        if request.audience == Audience::Staff {
            for submission in &mut results.submissions {
                intake::withhold_if_work_may_be_unread(submission, &spec.tracks);
            }
            listener.warn_of(&report::doubts_about_the_spec(&results));
        }

        let threads = engine.threads();
        Ok(match request.audience {
            Audience::Staff => Report::Staff(destination.for_staff(results, threads)?.into()),
            Audience::Student => Report::Students(destination.for_students(results, threads)?),
        })
    }
}

fn take_commits(
    rule: Option<&CommitRule>,
    course: &Course,
    spec: &Spec,
    hand_ins: &mut Vec<HandIn>,
    listener: &dyn Listener,
) -> Result<()> {
    if let Some(rule) = rule {
        listener.warn_of(&rule.apply(course, &spec.name, hand_ins, &spec.tracks)?);
    }
    Ok(())
}

/// Refuses a policy or a marking sheet that does not fit these people, before any of them is
/// graded.
fn try_course(
    destination: &Destination,
    results: &Results,
    earlier: Option<Results>,
    hand_ins: &[HandIn],
) -> Result<()> {
    let mut desk = match &destination.out {
        Some(out) if destination.request.audience == Audience::Staff => {
            destination.desk.within(out.path(), earlier.as_ref())?
        }
        _ => destination.desk.clone(),
    };
    desk.rename(destination.origins.renames());

    let mut class = BTreeMap::new();
    for kept in earlier.into_iter().flat_map(|earlier| earlier.submissions) {
        class.insert(kept.id.clone(), kept);
    }
    for hand_in in hand_ins {
        class.insert(
            hand_in.id.clone(),
            hand_in.submission(Mark::graded(Points::ZERO)),
        );
    }

    let mut trial = Results {
        submissions: class.into_values().collect(),
        ..results.clone()
    };
    destination
        .course
        .apply(&mut trial, &mut desk, &destination.tests)
}

/// The staff's results that `--out` holds, and the course's files that this run is to use.
fn look_into_folder(request: &Request, new: &Results) -> Result<(Option<Results>, CourseFiles)> {
    let given = request.marking.files.clone();
    let Some(path) = request.out.as_deref().filter(|path| path.is_dir()) else {
        return Ok((None, given));
    };

    let out = OutFolder::create(path)?;
    if request.audience == Audience::Student {
        out.earlier_for_students(&new.assignment)?;
        return Ok((None, given));
    }
    let Some(earlier) = out.earlier(new)? else {
        return Ok((None, given));
    };

    // Any warning comes when the marks are saved, and the files are looked for again.
    let files = given.or_remembered(&earlier, path, &mut Vec::new())?;
    Ok((Some(earlier), files))
}

fn empty_shard(choice: ShardChoice) -> Shard {
    Shard {
        index: choice.index,
        count: choice.count,
        class: String::new(),
        fixed: BTreeSet::new(),
        renamed: BTreeMap::new(),
    }
}

/// By this, `merge` knows that shards are of one class.
fn hash_of_ids(class: &[HandIn]) -> String {
    let ids: BTreeSet<&String> = class.iter().map(|hand_in| &hand_in.id).collect();
    Digest::of(&ids).to_string()
}

/// Notes what the marks were made with, so that a regrade or a merge can tell what has changed.
fn record_conditions(results: &mut Results, job: &Job, spec: &Spec) {
    results.spec = Some(job.expected.version());
    results.sandbox = job.sandbox().layers();
    results.tests = spec.marked_tests().map(String::from).collect();

    let graded = job.expected.tests.iter().map(|test| &test.terms.name);
    if graded.eq(&results.tests) {
        for submission in &mut results.submissions {
            submission.spec.clone_from(&results.spec);
        }
    }
}
