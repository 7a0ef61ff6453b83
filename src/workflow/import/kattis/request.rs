//! Imports a problem package, and tries the new spec on the package's sample solutions.

use super::draft::Draft;
use super::groups::{self, Group, SAMPLE};
use super::package::{Package, USUAL_SECONDS};
use super::samples::{self, Sample};
use crate::engine::Engine;
use crate::intake::HandIn;
use crate::store::{self, Blob, Files};
use crate::support::error::{Error, Result};
use crate::support::files::write_whole;
use crate::support::text::{self, escape};
use crate::workflow::import::outcome::{Imported, SPEC, Tried, start};
use crate::workflow::listener::Listener;
use crate::workflow::scaffold::name_of;
use crate::workflow::verify::declaration;
use std::io::Write;
use std::path::Path;

/// `folder` must be new or empty.
pub fn import(
    engine: &Engine,
    from: &Path,
    project: &Files,
    folder: &Path,
    listener: &dyn Listener,
) -> Result<Imported> {
    let package = Package::of(from, project)?;
    let groups = groups::groups(&package)?;
    if groups.iter().all(|it| it.name == SAMPLE) {
        return Err(Error::in_file(
            from,
            "this package has no NAME.in files under data/secret",
        ));
    }
    if package.is("interactive") && package.validator().is_none() {
        return Err(Error::in_file(
            from,
            "this problem is interactive, and has no output validator",
        ));
    }
    let (samples, others) = samples::samples(&package)?;

    let mut files = kept_files(&package);
    let mut statement = Vec::from_iter(files.keys().cloned());
    statement.retain(|name| !name.starts_with("data/") && !name.starts_with("output_validator"));
    let reference = samples::reference(&samples);
    let placed = samples
        .iter()
        .map(|it| (format!("submissions/{}", it.id()), it));
    for (place, sample) in placed.chain(reference.map(|it| ("reference".to_owned(), it))) {
        files.extend(
            sample
                .files
                .iter()
                .map(|(name, blob)| (format!("{place}/{name}"), blob.clone())),
        );
    }

    let draft = Draft {
        name: name_of(folder),
        package: &package,
        groups: &groups,
        has_reference: reference.is_some(),
        statement: &statement,
    };
    files.insert(SPEC.into(), Blob::new(draft.spec()));
    store::write_folder(folder, &files, |_| false)?;

    Ok(Imported {
        framework: "Kattis's format",
        reference_folder: if reference.is_some() {
            "reference"
        } else {
            "HAND-IN"
        },
        has_text: !statement.is_empty(),
        likely_text: None,
        wanted_starter: None,
        left_behind: left_behind(&package, &groups, others),
        trial: try_samples(engine, folder, &samples, listener).map_err(|error| error.to_string()),
    })
}

fn kept_files(package: &Package) -> Files {
    let folders = [
        "data/sample/",
        "data/secret/",
        "statement/",
        "problem_statement/",
        "attachments/",
    ];
    let validator = package.validator();
    let mut files = package.files.clone();
    files.retain(|name, _| {
        let is_validators = validator.as_ref().is_some_and(|it| name.starts_with(it));
        is_validators || folders.iter().any(|folder| name.starts_with(folder))
    });
    files
}

fn left_behind(package: &Package, groups: &[Group], other_samples: Vec<String>) -> Vec<String> {
    let mut lines = Vec::new();
    if package.seconds().is_none() {
        lines.push(format!(
            "the time limit, which Kattis works out from the solutions. \
             It is {USUAL_SECONDS} s here"
        ));
    }
    if !other_samples.is_empty() {
        let names = text::first_few(other_samples.iter().map(escape).collect());
        lines.push(format!(
            "sample solutions in other languages, or in folders that name no verdict: {names}"
        ));
    }
    if package.is("scoring")
        && groups
            .iter()
            .any(|it| it.name != SAMPLE && it.folders.len() > 1)
    {
        lines.push("the scores of groups inside groups. Each outer group is one test".into());
    }

    for (folder, what) in [
        (
            "graders",
            "the custom grader. Each group's points are added up",
        ),
        (
            "include",
            "the files that are included with each solution. Give them as `provided`",
        ),
        (
            "static_validator",
            "the static validator. A `source` check may do its work",
        ),
    ] {
        lines.extend(package.under(folder).next().map(|_| what.to_owned()));
    }
    let is_of_one_case = |name: &str| {
        name.contains(".files/")
            || name
                .strip_suffix(".yaml")
                .is_some_and(|it| package.files.contains_key(&format!("{it}.in")))
    };
    if package.under("data").any(|(_, name)| is_of_one_case(name)) {
        lines.push("the settings and files of single cases".into());
    }
    lines
}

/// What they score goes into `verify.toml`, unless it belies their folder.
fn try_samples(
    engine: &Engine,
    folder: &Path,
    samples: &[Sample],
    listener: &dyn Listener,
) -> Result<Tried> {
    let job = start(engine, folder, listener)?;
    let hand_ins = Vec::from_iter(
        samples
            .iter()
            .map(|it| HandIn::at(&folder.join("submissions").join(it.id()))),
    );
    let progress = listener.begin(
        "sample solutions",
        hand_ins.len() * job.expected.tasks().count(),
    );
    let submissions = job.grade(&hand_ins, &progress);

    let mut manifest = "format = 1\nsamples = \"submissions\"\n\n[sample]\n".to_owned();
    let mut belied = Vec::new();
    for (sample, submission) in samples.iter().zip(&submissions) {
        if sample.is_borne_out_by(submission) {
            manifest += &(declaration(submission) + "\n");
        } else {
            belied.push(escape(&sample.path));
        }
    }
    if !samples.is_empty() {
        write_whole(&folder.join("verify.toml"), |file| {
            file.write_all(manifest.as_bytes())
        })?;
    }

    let failures = (!belied.is_empty()).then(|| {
        format!(
            "these sample solutions do not get their folder's verdict: {}. \
             Grade their folders under submissions/ to see why",
            text::list(&belied)
        )
    });
    Ok(Tried {
        tests: job.expected.tasks().count(),
        points: job
            .expected
            .tests
            .iter()
            .map(|it| it.terms.max_score)
            .collect(),
        samples_borne_out: samples.len() - belied.len(),
        failures,
    })
}
