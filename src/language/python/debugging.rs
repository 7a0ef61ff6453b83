//! Writes a case as a script in Python.

use crate::language::calls::Role;
use crate::language::debugging::{CaseCode, Debugger, Debugging, Draft};
use std::collections::BTreeSet;

pub struct Writer;

impl Debugging for Writer {
    fn debugger(&self) -> Debugger {
        Debugger::Pdb(include_str!("debugger.py"))
    }

    fn drafts(&self, case: &CaseCode) -> Vec<Draft> {
        let mut start = Vec::from_iter(case.heading.iter().map(|line| format!("# {line}")));
        start.extend_from_slice(&case.prelude);
        start.extend(imports_of_callees(case));
        start.push(String::new());
        start.extend(case.body("", ""));

        let mut endings = Vec::new();
        if case.result_type.is_some() {
            endings.push(vec![
                format!("result = {}", case.last),
                "print(repr(result))".into(),
            ]);
        }
        endings.push(vec![case.last.clone()]);
        endings
            .iter()
            .map(|end| Draft::of("case.py".into(), [&start, end]))
            .collect()
    }

    fn is_needed_import(&self, line: &str, is_probe: &dyn Fn(&str) -> bool) -> bool {
        let rest = line.strip_prefix("import ").or(line.strip_prefix("from "));
        let module = rest.and_then(|it| it.split([' ', ',', '.']).next());
        module.is_some_and(|it| !is_probe(it) && it != "__future__") && !line.ends_with('(')
    }
}

fn imports_of_callees(case: &CaseCode) -> Vec<String> {
    let mut lines = Vec::new();
    for file in case.callee_files() {
        let own = case.callees.iter().filter(|it| it.file == *file);
        let names = own.filter_map(|it| match it.role {
            Role::Method => None,
            _ => Some(it.owner.as_deref().unwrap_or(&it.name)),
        });

        let names = Vec::from_iter(BTreeSet::from_iter(names)).join(", ");
        let module = file.trim_end_matches(".py").replace('/', ".");
        if !names.is_empty() {
            lines.push(format!("from {module} import {names}"));
        }
    }
    lines
}
