//! Finds out what one assignment needs of this machine, and what of that is missing.

use super::finding::Finding;
use crate::build::{BuildContext, demand_system_packages};
use crate::check::Keys;
use crate::engine::frozen::Expected;
use crate::language::Track;
use crate::language::plan::Program;
use crate::spec::Spec;
use crate::support::error::Result;
use crate::support::text;
use std::path::Path;
use std::sync::Arc;

/// Each track of an assignment, with the programs that its checks make up.
pub struct Needs {
    pub name: String,
    tracks: Vec<(Arc<Track>, Vec<Program>)>,
}

impl Needs {
    /// Of a spec, a handout or a bundle. Nothing is run to find them.
    pub fn at(path: &Path) -> Result<Needs> {
        if Expected::is_in(path) {
            let expected = Expected::load(path)?;
            let tracks = expected.tracks.iter();
            return Ok(Needs {
                tracks: tracks
                    .map(|it| (Arc::clone(it), expected.own_programs(it)))
                    .collect(),
                name: expected.name,
            });
        }

        let spec = Spec::load(path)?;
        let keys = Keys::read_all(&spec)?;
        let mut tracks = Vec::new();
        for track in &spec.tracks {
            let checks = spec.tests.iter().flat_map(|test| &test.checks);
            let mut programs = Vec::new();
            for (check, keys) in checks.zip(keys.iter().flatten()) {
                if check.languages.contains(&track.language) {
                    programs.extend(keys.program_in(&spec, check, track)?);
                }
            }
            tracks.push((Arc::clone(track), programs));
        }
        Ok(Needs {
            name: spec.name,
            tracks,
        })
    }

    pub fn findings(&self, context: &BuildContext, may_fetch: bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (track, own_programs) in &self.tracks {
            let basics = basic_findings(context, track, may_fetch);
            let can_go_on = basics.iter().all(|finding| finding.works);
            findings.extend(basics);

            // A framework may be among the dependencies.
            if can_go_on {
                for program in track.programs.values().chain(own_programs) {
                    findings.extend(program_finding(context, track, program));
                }
            }
        }

        let mut seen = std::collections::HashSet::new();
        findings.retain(|it| seen.insert((it.name.clone(), it.remark.clone())));
        findings
    }
}

fn basic_findings(context: &BuildContext, track: &Track, may_fetch: bool) -> Vec<Finding> {
    let (language, wanted) = (&track.language, &track.dependencies);
    let mut findings = vec![Finding::of(language, context.try_toolchain(language))];
    if !wanted.system_packages.is_empty() {
        let found = demand_system_packages(&wanted.system_packages);
        findings.push(Finding::of(
            "system packages",
            found.map(|()| text::list(&wanted.system_packages)),
        ));
    }
    if !wanted.need_fetching() || findings.iter().any(|it| !it.works) {
        return findings;
    }

    let name = "dependencies";
    findings.push(if context.has_yet_to_fetch(track) && !may_fetch {
        let cure =
            "Add --fetch to get them now. Otherwise the first grading does, over the network";
        Finding::bad(
            name,
            format!("not fetched yet: {}. {cure}", wanted.in_words()),
        )
    } else {
        Finding::of(name, context.tools_of(track).map(|_| wanted.in_words()))
    });
    findings
}

/// Of a program that is no suite, only what is missing is worth a line.
fn program_finding(context: &BuildContext, track: &Track, program: &Program) -> Option<Finding> {
    let found = context.tools_for(track, program);
    let Some(suite) = &program.suite else {
        return found
            .err()
            .map(|why| Finding::bad("tools", why.to_string()));
    };
    let framework = track.language.framework(&suite.framework);
    let title = framework.map_or("framework", |it| it.title);
    Some(Finding::of(title, found.map(|_| "is installed".into())))
}
