//! Writes a case as a program in C or C++.

use super::suite::is_source;
use crate::language::debugging::{CaseCode, Debugger, Debugging, Draft};
use crate::support::files::base_name;
use crate::support::text::owned;

pub enum Writer {
    C,
    Cpp,
}

impl Debugging for Writer {
    fn debugger(&self) -> Debugger {
        Debugger::Gdb
    }

    fn drafts(&self, case: &CaseCode) -> Vec<Draft> {
        let mut endings = Vec::new();
        if let Some(of_type) = &case.result_type {
            endings = match self {
                Writer::C => printings_in_c(&case.last, of_type),
                Writer::Cpp => printings_in_cpp(&case.last),
            };
        }
        endings.push(vec![format!("{};", case.last)]);
        endings
            .iter()
            .map(|ending| self.draft(case, ending))
            .collect()
    }

    fn is_needed_import(&self, line: &str, is_probe: &dyn Fn(&str) -> bool) -> bool {
        match line.strip_prefix("#include") {
            Some(rest) => !is_probe(rest.split(['"', '<', '>']).nth(1).unwrap_or_default()),
            None => line.starts_with("using ") && !line.contains("fairmark"),
        }
    }
}

impl Writer {
    fn draft(&self, case: &CaseCode, ending: &[String]) -> Draft {
        let (file, headers) = match self {
            Writer::C => ("case.c", "#include <stdbool.h>\n#include <stdio.h>"),
            Writer::Cpp => ("case.cpp", "#include <cstdio>\n#include <iostream>"),
        };
        let mut start = vec![case.block_comment(), headers.into()];
        start.extend_from_slice(&case.prelude);
        start.extend(includes_of_callees(case));
        start.extend(owned([
            "\nint main(void) {",
            "  setvbuf(stdout, NULL, _IONBF, 0); /* so that a crash loses nothing that was \
             printed */\n",
        ]));
        start.extend(case.body("  ", ";"));

        let mut end = Vec::from_iter(ending.iter().map(|line| format!("  {line}")));
        end.push("  return 0;\n}".into());

        let mut draft = Draft::of(file.into(), [&start, &end]);
        if !case.callees.is_empty() {
            let included = case.callee_files();
            let others = case
                .files
                .keys()
                .filter(|it| is_source(it) && !included.contains(it));
            draft.archive = others.cloned().collect();
        }
        draft.flags = owned(["-w"]);
        draft
    }
}

/// A source is included whole, so that no header is needed and a `static` function can be called.
fn includes_of_callees(case: &CaseCode) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, file) in (1..).zip(case.callee_files()) {
        let text = case.files.get(file).and_then(|it| it.text().ok());
        let include = format!("#include \"{file}\"");
        if text.is_some_and(|it| it.contains("main")) {
            let stem = base_name(file).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            lines.push(format!(
                "#define main main_{number}_of_{stem}\n{include}\n#undef main"
            ));
        } else {
            lines.push(include);
        }
    }
    lines
}

fn printings_in_c(last: &str, of_type: &str) -> Vec<Vec<String>> {
    let number = format!("printf(\"%.15g\\n\", (double)({last}));");
    let text = format!("{{ char const *result = {last}; puts(result ? result : \"NULL\"); }}");
    let each = format!("printf(\"%.15g \", (double)({last})[i]);");
    let is_array = of_type.contains(['*', '[']);

    let lines = if of_type.is_empty() {
        vec![number, text]
    } else if of_type.contains("char") {
        vec![if is_array {
            text
        } else {
            format!("printf(\"%c\\n\", {last});")
        }]
    } else if is_array && !last.contains('(') {
        let count = format!("sizeof {last} / sizeof *{last}");
        vec![format!(
            "{{ size_t i; for (i = 0; i < {count}; i++) {each} puts(\"\"); }}"
        )]
    } else if of_type.contains("long") && !is_array && !of_type.contains("double") {
        vec![format!("printf(\"%lld\\n\", (long long)({last}));")]
    } else {
        vec![number]
    };
    lines.into_iter().map(|line| vec![line]).collect()
}

fn printings_in_cpp(last: &str) -> Vec<Vec<String>> {
    let keep = format!("auto const &result = {last};");
    let whole = "std::cout << std::boolalpha << result << '\\n';";
    let items = "for (auto const &item : result) std::cout << item << ' ';";
    let as_whole = vec![keep.clone(), whole.into()];
    let by_items = vec![keep, items.into(), "std::cout << '\\n';".into()];

    // A variable may be an array, of which the first would print only the address.
    match last.contains('(') {
        true => vec![as_whole, by_items],
        false => vec![by_items, as_whole],
    }
}
