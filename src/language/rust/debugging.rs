//! Writes a case as a program in Rust.

use crate::language::debugging::{CaseCode, Debugger, Debugging, Draft};
use crate::support::files::base_name;
use crate::support::text::{owned, words_in};

pub struct Writer;

impl Debugging for Writer {
    fn debugger(&self) -> Debugger {
        Debugger::Gdb
    }

    fn drafts(&self, case: &CaseCode) -> Vec<Draft> {
        let mut endings = Vec::new();
        if case.result_type.is_some() {
            let print = "println!(\"{result:?}\");".into();
            endings.push(vec![format!("let result = {};", case.last), print]);
        }
        endings.push(vec![format!("{};", case.last)]);

        // A function that is not public can be called only if its file is included.
        let files = case.callee_files();
        let mut ways_in = vec![Vec::from_iter(files.iter().map(|it| as_module(it)))];
        if !files.is_empty() {
            ways_in.push(
                files
                    .iter()
                    .map(|it| format!("include!({it:?});"))
                    .collect(),
            );
        }

        let mut drafts = Vec::new();
        for ending in &endings {
            drafts.extend(ways_in.iter().map(|way_in| draft(case, way_in, ending)));
        }
        drafts
    }

    fn is_needed_import(&self, line: &str, is_probe: &dyn Fn(&str) -> bool) -> bool {
        let is_import = line.starts_with("mod ") || line.starts_with("use ");
        is_import && line.ends_with(';') && !words_in(line).into_iter().any(is_probe)
    }
}

fn as_module(file: &str) -> String {
    let stem = base_name(file).trim_end_matches(".rs");
    let name = match stem {
        "lib" | "main" | "mod" => "own".to_owned(),
        _ => stem.replace(|c: char| !c.is_alphanumeric(), "_"),
    };
    format!("#[path = {file:?}]\nmod {name};\nuse {name}::*;")
}

fn draft(case: &CaseCode, way_in: &[String], ending: &[String]) -> Draft {
    let mut start = Vec::from_iter(case.heading.iter().map(|line| format!("// {line}")));
    start.extend_from_slice(&case.prelude);
    start.extend_from_slice(way_in);
    if case
        .statements
        .iter()
        .chain([&case.last])
        .any(|it| it.contains("::from(["))
    {
        start.push("use std::collections::*;".into());
    }
    start.push("\nfn main() {".into());
    for line in case.body("    ", ";") {
        start.push(
            line.replacen("let ", "let mut ", 1)
                .replace("mut mut ", "mut "),
        );
    }

    let mut end = Vec::from_iter(ending.iter().map(|line| format!("    {line}")));
    end.push("}".into());

    let mut draft = Draft::of("case.rs".into(), [&start, &end]);
    draft.flags = owned(["--cap-lints=allow"]);
    draft
}
