//! Works out an assignment's answers, and packs them for one target.

use super::archive::{self, BINARY};
use super::binary::portable_binary;
use super::gradescope::{self, Platform};
use super::packages::system_packages;
use super::readme::{self, Readme};
use super::test_copies::test_copies;
use super::{ci, giveaways};
use crate::engine::frozen::Expected;
use crate::engine::{Assignment, Engine, Job};
use crate::language::Track;
use crate::spec::Spec;
use crate::store::{self, Blob, Files, Scratch};
use crate::support::error::{Error, Result};
use crate::support::stop::Stop;
use crate::support::text;
use crate::workflow::listener::{Listener, start_job};
use crate::workflow::reference;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Request {
    pub spec: PathBuf,
    pub target: Target,
    /// A new folder, or a name that ends in `.zip`.
    pub out: PathBuf,
    /// The language of the starter files.
    pub language: Option<String>,
    /// The binary to carry, if one is carried. By default it is the running one.
    pub binary: Option<PathBuf>,
    /// Pack it even if the reference lacks full marks.
    pub anyway: bool,
}

pub enum Target {
    Student {
        carries_binary: bool,
    },
    /// A handout with CI.
    Ci(ci::Supply),
    Gradescope(Platform),
}

impl Target {
    /// Where whoever unpacks it gets fairmark, if the request says.
    fn supply(&self) -> Option<&ci::Supply> {
        match self {
            Target::Student { carries_binary } => carries_binary.then_some(&ci::Supply::Carried),
            Target::Ci(supply) => Some(supply),
            Target::Gradescope(_) => Some(&ci::Supply::Carried),
        }
    }

    fn carries_binary(&self) -> bool {
        matches!(self.supply(), Some(ci::Supply::Carried))
    }
}

pub fn pack(engine: &Engine, request: &Request, listener: &dyn Listener) -> Result<()> {
    let spec = Arc::new(Spec::load(&request.spec)?);
    let track = starter_track(&spec, request.language.as_deref())?;

    let assignment = Assignment::of_spec(engine, &spec, &[])?;
    let job = start_with_answers(&assignment, Stop::without_deadline(), listener)?;

    if request.anyway {
        job.try_reference();
        listener.warn_of(reference::warning(&job).as_slice());
    } else {
        let way_on = "--anyway packs it as it is, and a hand-in that fails there too has its mark \
                      withheld";
        reference::demand_full_marks(&job, way_on)?;
    }
    let mut expected = job.expected_with_record();

    let mut files = Files::new();
    if request.target.carries_binary() {
        files.insert(BINARY.into(), portable_binary(request.binary.as_deref())?);
    }

    if let Target::Gradescope(platform) = &request.target {
        leave_manual_tests_to_gradescope(&mut expected, listener);
        expected.reference = assignment.frozen_reference();
        let scratch = job.sandbox().scratch();
        files.extend(gradescope::bundle(&expected, platform, scratch, listener)?);
        return archive::write_zip(&request.out, &files);
    }

    let public = expected.for_handout()?;
    let packages = system_packages(&public, track);
    let handout = handout(
        &spec,
        track,
        &assignment,
        [&expected, &public],
        job.sandbox().scratch(),
        listener,
    )?;
    let mut files = store::overlay([&handout, &files]);
    if let Target::Ci(supply) = &request.target {
        files.extend(ci::repository_files(track, supply, &packages));
        if request.target.carries_binary() {
            listener.note(ci::ADVICE_ON_BINARY);
        }
    }

    let readme = Readme {
        spec: &spec,
        supply: request.target.supply(),
        has_ci: matches!(request.target, Target::Ci(_)),
        packages: &packages,
        dependencies: &track.dependencies,
        test_copies: &test_copies(&spec, &public, track),
        has_release_checks: expected.has_release_checks(),
        is_from_server: false,
    };
    add_readme(&mut files, &readme, listener);
    archive::write_zip_or_folder(&request.out, &files)
}

pub(super) fn start_with_answers(
    assignment: &Assignment,
    stop: Stop,
    listener: &dyn Listener,
) -> Result<Job> {
    let job = start_job(assignment, stop, listener)?;
    match job.expected.first_fault() {
        None => Ok(job),
        Some(fault) => Err(Error::Grader(format!(
            "the reference's answers cannot be worked out: {fault}"
        ))),
    }
}

fn leave_manual_tests_to_gradescope(expected: &mut Expected, listener: &dyn Listener) {
    for test in expected.tests.extract_if(.., |test| test.terms.manual) {
        let (name, points) = (&test.terms.name, test.terms.max_score.in_full());
        listener.note(&format!(
            "{name} is marked by hand, and is left out of the autograder's points. In Gradescope, \
             enable manual grading and add a question worth {points}"
        ));
    }
}

pub(super) fn add_readme(files: &mut Files, readme: &Readme, listener: &dyn Listener) {
    let name = readme::free_name(files, &readme.spec.tracks);
    if name != readme::USUAL_NAME {
        listener.note(&format!(
            "students find how to hand in and to get fairmark in {name}, since {} could be \
             mistaken for one of the assignment's files",
            readme::USUAL_NAME
        ));
    }
    files.insert(name, Blob::new(readme.text()));
}

pub(super) fn starter_track<'a>(spec: &'a Spec, wanted: Option<&str>) -> Result<&'a Track> {
    let Some(wanted) = wanted else {
        let preferred = spec.tracks.iter().find(|track| {
            let built_in = track.language.built_in();
            built_in.is_some_and(|language| language.is_default_for_handouts)
        });
        return Ok(preferred.unwrap_or(&spec.tracks[0]));
    };

    match spec
        .tracks
        .iter()
        .find(|track| track.language.name() == wanted)
    {
        Some(track) => Ok(track),
        None => {
            let help = text::suggest(
                wanted,
                spec.tracks.iter().map(|track| track.language.name()),
            );
            Err(Error::Usage(format!(
                "the spec has no language `{wanted}`: {help}"
            )))
        }
    }
}

/// The text, the starter and provided files of one language, and the public checks of all.
pub(super) fn handout(
    spec: &Spec,
    track: &Track,
    assignment: &Assignment,
    [expected, public]: [&Expected; 2],
    scratch: &Scratch,
    listener: &dyn Listener,
) -> Result<Files> {
    let secrets = giveaways::Secrets {
        hidden_cases: &expected.case_files()? - &public.case_files()?,
        reference: assignment.reference().map(|(_, files)| files),
    };
    listener.warn_of(&secrets.warnings(track, &spec.handout));

    let checks = public.to_files(scratch)?;
    Ok(store::overlay([
        &checks,
        &test_copies(spec, public, track),
        &spec.handout,
        &track.starter,
        &track.provided,
    ]))
}
