//! Lists what a spec and its manifest claim. Each claim becomes one trial.

use super::manifest::{Fault, Manifest, Model, Sample};
use crate::intake::HandIn;
use std::collections::HashSet;
use std::path::PathBuf;

pub enum Claim {
    FullMarks(Model),
    /// The reference gives the same answers when it is asked again.
    Steady,
    /// Of an untouched starter.
    ScoresNothing(HandIn),
    Sample {
        sample: Sample,
        /// The file that holds its expected report.
        report: Option<PathBuf>,
    },
    Fault(Fault),
}

/// Each claim, with the name of its trial.
pub fn claims(manifest: &Manifest) -> Vec<(String, Claim)> {
    let spec = &manifest.spec.name;
    let mut claims = Vec::new();

    if let Some(reference) = &manifest.reference {
        claims.push((
            format!("{spec}::reference"),
            Claim::FullMarks(reference.clone()),
        ));
        claims.push((format!("{spec}::reference::steady"), Claim::Steady));
    }
    for model in &manifest.models {
        claims.push((
            format!("{spec}::model::{}", model.name),
            Claim::FullMarks(model.clone()),
        ));
    }

    for track in &manifest.spec.tracks {
        if !track.starter.is_empty() {
            let claim = Claim::ScoresNothing(HandIn::of_files("starter", &track.starter));
            claims.push((format!("{spec}::starter::{}", track.language), claim));
        }
    }

    for sample in &manifest.samples {
        let id = &sample.hand_in.id;
        let folder = manifest.explanations.as_ref();
        let claim = Claim::Sample {
            sample: sample.clone(),
            report: folder.map(|folder| folder.join(format!("{id}.txt"))),
        };
        claims.push((format!("{spec}::sample::{id}"), claim));
    }
    for fault in &manifest.faults {
        claims.push((
            format!("{spec}::fault::{}", fault.hand_in.id),
            Claim::Fault(fault.clone()),
        ));
    }
    claims
}

/// The tests that no sample or planted fault is declared to fail.
pub fn unfailed_tests(manifest: &Manifest) -> Vec<&str> {
    let of_samples = manifest.samples.iter().flat_map(|sample| &sample.marks);
    let of_faults = manifest.faults.iter().map(|fault| &fault.marks);
    let mut failed = HashSet::new();
    for marks in of_samples.chain(of_faults) {
        failed.extend(marks.failing().into_keys());
    }

    let names = manifest.spec.marked_tests();
    names.filter(|name| !failed.contains(name)).collect()
}
