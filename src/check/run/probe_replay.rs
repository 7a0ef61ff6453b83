//! Replays requests to a probe: as real code, where the spec spells each of them as code.

use super::probe::script_of;
use super::replay::{Failed, Replay};
use super::subject::{Subject, filled_in};
use crate::language::debugging::{CaseCode, set_up_in};
use crate::language::plan::Program;
use crate::store::Files;
use crate::support::files::base_name;

impl Subject<'_> {
    pub fn replay_by_probe(&self, requests: &[String]) -> Replay {
        Replay {
            requests: Some(script_of(requests)),
            ..Replay::of(self)
        }
    }

    /// `has_value` if the last request has an answer that is worth printing.
    pub fn replay_as_code(
        &self,
        requests: &[String],
        has_value: bool,
        failed: &Failed,
    ) -> Option<Replay> {
        let track = self.runner.track();
        let program = track.programs.get(self.program)?;
        if program.build.is_some() || program.run.is_some() {
            return None;
        }

        let (mut forms, mut steps) = (Vec::new(), Vec::new());
        for request in requests {
            let operation = request.split(' ').next()?;
            let form = track.code.get(operation).or(track.calls.get(operation))?;
            forms.push(form);
            steps.push(filled_in(form, request));
        }

        let mut case = CaseCode {
            last: steps.pop()?,
            result_type: has_value.then(String::new),
            ..CaseCode::default()
        };
        self.add_beginning(&mut case, program, &forms)?;
        case.statements.extend(steps);

        let mut base = program.clone();
        base.sources.retain(|name| !track.probes.contains_key(name));
        base.fallback = None;
        Replay::as_code(self, failed, case, &base, &Files::new())
    }

    /// The spec's prelude or else the probe's imports, and the probe's variables that `forms` use.
    fn add_beginning(
        &self,
        case: &mut CaseCode,
        program: &Program,
        forms: &[&String],
    ) -> Option<()> {
        let track = self.runner.track();
        let built_in = track.language.built_in()?;
        let probes = track.probes_of(program).ok()?;
        let is_probe = |name: &str| {
            let stem = base_name(name).split('.').next();
            stem == Some("fairmark")
                || probes
                    .keys()
                    .any(|it| base_name(it).split('.').next() == stem)
        };

        let source = program.sources.iter().find_map(|name| probes.get(name))?;
        let text = source.text().ok()?;
        case.statements = set_up_in(built_in.grammar, text.clone(), forms);
        case.statements.retain(|line| !line.contains("fairmark"));

        if program.prelude.is_empty() {
            let lines = text
                .lines()
                .filter(|it| built_in.debugging.is_needed_import(it, &is_probe));
            case.prelude = lines.map(String::from).collect();
        } else {
            case.prelude = vec![program.prelude.clone()];
        }
        Some(())
    }
}
