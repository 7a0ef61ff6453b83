//! Packs all that a server needs of an assignment, so that it goes on as it is while staff edit.

use super::packages::system_packages;
use super::readme::Readme;
use super::request::{add_readme, handout, start_with_answers, starter_track};
use super::test_copies::test_copies;
use crate::engine::frozen::Expected;
use crate::engine::{Assignment, Engine};
use crate::results::Visibility;
use crate::spec::Spec;
use crate::store::Files;
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::listener::Listener;
use crate::workflow::reference;
use std::sync::Arc;

pub struct Served {
    /// With the reference.
    pub expected: Expected,
    /// The same, as the files that [`Expected::load`] reads.
    pub checks: Files,
    /// For each language, with the usual one first.
    pub handouts: Vec<(String, Files)>,
    /// The layers of the sandbox that hold here.
    pub sandbox: Vec<String>,
}

/// It fails unless the reference has full marks.
pub fn pack_for_server(
    engine: &Engine,
    spec: &Arc<Spec>,
    stop: Stop,
    listener: &dyn Listener,
) -> Result<Served> {
    let assignment = Assignment::of_spec(engine, spec, &[])?;
    let job = start_with_answers(&assignment, stop, listener)?;
    reference::demand_full_marks(
        &job,
        "The server takes a spec only once its reference passes",
    )?;

    let recorded = job.expected_with_record();
    let public = recorded.for_handout()?;
    recorded.up_to(Visibility::Release)?;

    let usual = starter_track(spec, None)?;
    let mut tracks = Vec::from_iter(&spec.tracks);
    tracks.sort_by_key(|track| track.language != usual.language);

    let scratch = job.sandbox().scratch();
    let mut handouts = Vec::new();
    for track in tracks {
        let mut files = handout(
            spec,
            track,
            &assignment,
            [&recorded, &public],
            scratch,
            listener,
        )?;
        let readme = Readme {
            spec,
            supply: None,
            has_ci: false,
            packages: &system_packages(&public, track),
            dependencies: &track.dependencies,
            test_copies: &test_copies(spec, &public, track),
            has_release_checks: recorded.has_release_checks(),
            is_from_server: true,
        };
        add_readme(&mut files, &readme, listener);
        handouts.push((track.language.to_string(), files));
    }

    let expected = Expected {
        reference: assignment.frozen_reference(),
        ..Expected::clone(&job.expected)
    };
    Ok(Served {
        checks: expected.to_files(scratch)?,
        expected,
        handouts,
        sandbox: job.sandbox().layers(),
    })
}
