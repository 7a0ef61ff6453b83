//! `fairmark grade`

use super::options::{Marking, Printing, Running};
use super::{Exit, console};
use crate::course::{self, OutFolder};
use crate::engine::Session;
use crate::intake::{self, HandIn};
use crate::results::{Results, Shard};
use crate::spec::Spec;
use crate::store::Digest;
use crate::support::error::{Context, Error, Result};
use std::collections::HashSet;
use std::path::PathBuf;

/// Run every test on some hand-ins, or on a whole class
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark grade lab1 ada.zip
  fairmark grade lab1 --class download.zip --roster roster.csv --policy policy.toml --out marks
  fairmark grade lab1 late/ada --out marks")]
pub struct Args {
    /// A folder with spec.toml, or that file
    spec: PathBuf,
    /// One student's folder, archive or file
    submission: Vec<PathBuf>,
    /// A folder of hand-ins, or a Canvas, Moodle, CourSys or Gradescope download
    #[arg(long, value_name = "PATH")]
    class: Option<PathBuf>,
    /// Save the results and the reports in this folder, adding to those that are there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Whom the results are for
    #[arg(long, value_enum, default_value = "staff")]
    audience: Audience,
    /// Grade only the I-th of N parts of the class, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(u32, u32)>,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    marking: Marking,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Audience {
    Staff,
    Student,
}

fn parse_shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("write I/N, with I from 1 to N, such as 2/8")
}

impl Args {
    fn hand_ins(&self, spec: &Spec) -> Result<Vec<HandIn>> {
        let class = self
            .class
            .as_deref()
            .map(|path| intake::read_class(path, &spec.languages))
            .transpose()?
            .unwrap_or_default();
        class.notes.iter().for_each(|note| console::note(note));
        let mut hand_ins = class.hand_ins;
        // The results, or the spec itself, may be kept in the class's folder.
        let own: Vec<PathBuf> = self
            .out
            .iter()
            .map(PathBuf::as_path)
            .chain([spec.source.folder()])
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let folder = self
            .class
            .as_ref()
            .and_then(|class| class.canonicalize().ok())
            .unwrap_or_default();
        hand_ins.retain(|hand_in| !own.contains(&folder.join(&hand_in.id)));
        for path in &self.submission {
            path.metadata().reading(path)?;
            let hand_in = HandIn::at(path);
            if hand_ins.iter().any(|other| other.id == hand_in.id) {
                return Err(Error::in_file(
                    path,
                    format!("another hand-in is also called {}. Rename one", hand_in.id),
                ));
            }
            hand_ins.push(hand_in);
        }
        if hand_ins.is_empty() {
            Err(Error::Usage(
                "there is nothing to grade. Name a hand-in, or give --class".into(),
            ))
        } else {
            Ok(hand_ins)
        }
    }

    pub(super) fn run(self) -> Result<Exit> {
        let spec = Spec::load(&self.spec)?;
        let mut hand_ins = self.hand_ins(&spec)?;
        let for_students = self.audience == Audience::Student;
        let mut results = Results {
            redacted: for_students,
            ..Results::new(&spec.name, Vec::new())
        };
        if let Some((index, count)) = self.shard {
            let class = Digest::of(
                &hand_ins
                    .iter()
                    .map(|hand_in| &hand_in.id)
                    .collect::<std::collections::BTreeSet<_>>(),
            )
            .to_string();
            results.shard = Some(Shard {
                index,
                count,
                class,
            })
            .filter(|_| !for_students);
            hand_ins.retain(|hand_in| course::shard_of(&hand_in.id, count) == index);
        }
        let out = self.out.as_deref().map(OutFolder::create).transpose()?;
        if let Some(fixes) = out
            .as_ref()
            .map(OutFolder::fixes)
            .filter(|fixes| fixes.is_dir())
        {
            let unused = intake::apply_fixes(&fixes, &mut hand_ins)?
                .into_iter()
                .filter(|_| self.class.is_some() && self.shard.is_none());
            unused.for_each(|id| {
                console::warn(&format!(
                    "{}/{id} is not used: no hand-in has that id",
                    fixes.display()
                ))
            });
        }
        let course = self.marking.course(
            out.as_ref()
                .map(|out| out.earlier(&results))
                .transpose()?
                .flatten()
                .as_ref(),
        )?;
        let secrets = spec
            .secrets()
            .into_iter()
            .chain(self.submission.clone())
            .chain(self.class.clone())
            .chain(self.out.clone());
        let settings = self.running.settings(secrets.collect());
        let workshop = settings.workshop(spec.build_limits, &console::warn)?;
        let session = Session::open(
            &spec,
            &workshop,
            &self.printing.test,
            settings.jobs,
            &console::warn,
        )?;
        results.submissions = console::grade(&session, &hand_ins);
        results.sandbox = workshop.sandbox.layers();
        results.spec =
            Some(Digest::of(&(env!("CARGO_PKG_VERSION"), &session.expected)).to_string());
        if session.expected.tests.len() == spec.tests.len() {
            results
                .submissions
                .iter_mut()
                .for_each(|submission| submission.spec.clone_from(&results.spec));
        }
        results.tests = spec
            .tests
            .iter()
            .map(|test| test.terms.name.clone())
            .collect();
        let graded: HashSet<&str> = hand_ins.iter().map(|hand_in| hand_in.id.as_str()).collect();
        let mut warnings = Vec::new();
        if for_students || out.is_none() {
            warnings = course.apply(&mut results);
            results
                .submissions
                .retain(|submission| !submission.absent || self.class.is_some());
        }
        if for_students {
            results = results.for_students(self.marking.reveal());
        } else {
            warnings.iter().for_each(|warning| console::warn(warning));
        }
        if let Some(out) = &out {
            // A mark that could not be graded again stays in the folder, but this run reports what it found.
            let failed: Vec<_> = results
                .submissions
                .iter()
                .filter(|submission| submission.withheld.is_some())
                .cloned()
                .collect();
            results = self.marking.save(out, results, &course, settings.jobs)?;
            results.submissions.retain(|submission| {
                graded.contains(submission.id.as_str())
                    || (submission.absent && self.class.is_some())
            });
            for submission in results
                .submissions
                .iter_mut()
                .filter(|submission| submission.regrade_failed.is_some())
            {
                console::warn(&format!(
                    "{} could not be graded again, so the earlier mark stays in the folder",
                    submission.id
                ));
                if let Some(fresh) = failed.iter().find(|fresh| fresh.id == submission.id) {
                    submission.clone_from(fresh);
                }
            }
        }
        let unread = results
            .submissions
            .iter()
            .find(|own| own.withheld.is_some() && own.tests.is_empty());
        if let Some((out, own)) = out.zip(unread) {
            let place = out.fixes().join(&own.id);
            console::note(&format!(
                "to settle a hand-in that cannot be read, put its files in a folder such as {}, and run this again",
                place.display()
            ));
        }
        self.printing.format.print(&results)?;
        Ok(Exit::for_marks(&results, self.printing.fail_under))
    }
}
