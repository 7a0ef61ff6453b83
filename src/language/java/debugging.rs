//! Writes a case as a class in Java.

use super::grammar::JavaGrammar;
use super::toolchain::package;
use crate::language::debugging::{CaseCode, Debugger, Debugging, Draft};
use crate::language::syntax::Grammar;
use crate::support::files::base_name;
use crate::support::text::owned;

const INDENT: &str = "        ";

pub struct Writer;

impl Debugging for Writer {
    fn debugger(&self) -> Debugger {
        Debugger::Jdb
    }

    fn drafts(&self, case: &CaseCode) -> Vec<Draft> {
        let mut endings = Vec::new();
        if let Some(of_type) = &case.result_type {
            let shown = match of_type.matches("[]").count() {
                0 => "result",
                1 => "Arrays.toString(result)",
                _ => "Arrays.deepToString(result)",
            };
            let of_type = if of_type.is_empty() { "var" } else { of_type };
            let print = format!("System.out.println({shown});");
            endings.push(vec![
                format!("{of_type} result = {};", case.last),
                print.clone(),
            ]);
            endings.push(vec![format!("var result = {};", case.last), print]);
        }
        endings.push(vec![format!("{};", case.last)]);
        endings.iter().map(|ending| draft(case, ending)).collect()
    }

    fn is_needed_import(&self, line: &str, _: &dyn Fn(&str) -> bool) -> bool {
        let is_import = line.starts_with("import ") || line.starts_with("package ");
        is_import && !line.contains("fairmark")
    }
}

fn draft(case: &CaseCode, ending: &[String]) -> Draft {
    // In the package of what it calls, it can call what is not public too.
    let callee_files = case.callee_files();
    let beside = callee_files.last().map_or("", |it| it.as_str());
    let text = case.files.get(beside).and_then(|it| it.text().ok());
    let package = text.and_then(|it| package(&JavaGrammar.parse(it)?));

    let mut start = vec![case.block_comment()];
    start.extend(package.map(|name| format!("package {name};")));
    start.extend_from_slice(&case.prelude);
    start.extend(owned([
        "import java.util.*;\n",
        "public class Case {",
        "    public static void main(String[] args) throws Exception {",
    ]));
    start.extend(case.body(INDENT, ";"));

    let mut end = Vec::from_iter(ending.iter().map(|line| format!("{INDENT}{line}")));
    end.push("    }\n}".into());

    let folder = beside.strip_suffix(base_name(beside)).unwrap_or_default();
    let mut draft = Draft::of(format!("{folder}Case.java"), [&start, &end]);
    draft.sources = callee_files.into_iter().cloned().collect();
    draft
}
