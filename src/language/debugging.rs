//! What a language must be able to do for `fairmark debug`: write a case as a short program of its
//! own, and say how that is debugged.

use super::calls::Callable;
use super::syntax::{Grammar, Sort, bindings};
use crate::store::Files;
use crate::support::text::words_in;

pub trait Debugging: Sync {
    fn debugger(&self) -> Debugger;

    /// Ways to write the case, the most telling first. The first that works is taken.
    fn drafts(&self, case: &CaseCode) -> Vec<Draft>;

    /// Whether a line of a probe brings in what the case's own program needs too. `is_probe` says
    /// whether a file or a module of that name is a part of the probe.
    fn is_needed_import(&self, line: &str, is_probe: &dyn Fn(&str) -> bool) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Debugger {
    Gdb,
    /// It is started by this script.
    Pdb(&'static str),
    Jdb,
}

/// A case, in pieces of the language's code.
#[derive(Default)]
pub struct CaseCode<'a> {
    /// What it is and what is wrong, in words.
    pub heading: Vec<String>,
    /// What stands before any function.
    pub prelude: Vec<String>,
    /// The student's functions that it calls, where there is no prelude to bring them in.
    pub callees: Vec<&'a Callable>,
    /// The student's files and the course's.
    pub files: Files,
    /// Without their ends.
    pub statements: Vec<String>,
    /// Where it goes wrong.
    pub last: String,
    /// `None` if that is no value to be printed. It is empty if the type is not known.
    pub result_type: Option<String>,
}

pub struct Draft {
    pub file: String,
    pub text: String,
    /// The line of the case's last step.
    pub last_line: u32,
    /// The other sources, which the program needs or may need.
    pub sources: Vec<String>,
    pub archive: Vec<String>,
    pub flags: Vec<String>,
}

impl Draft {
    /// `lines[1]` begins with the last step.
    pub fn of(file: String, lines: [&[String]; 2]) -> Draft {
        let before = lines[0].join("\n") + "\n";
        Draft {
            file,
            last_line: before.lines().count() as u32 + 1,
            text: before + &lines[1].join("\n") + "\n",
            sources: Vec::new(),
            archive: Vec::new(),
            flags: Vec::new(),
        }
    }
}

impl CaseCode<'_> {
    /// The files of its callees, each once.
    pub fn callee_files(&self) -> Vec<&String> {
        let mut files = Vec::new();
        for file in self.callees.iter().map(|it| &it.file) {
            if !file.is_empty() && !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }

    /// Each statement on a line of its own.
    pub fn body(&self, indent: &str, end: &str) -> Vec<String> {
        let statements = self.statements.iter();
        statements.map(|it| format!("{indent}{it}{end}")).collect()
    }

    /// As a comment that is the same in C89, C++ and Java. None of it can end that, or be an
    /// escape.
    pub fn block_comment(&self) -> String {
        let text = self.heading.join("\n   ");
        let text = text
            .replace("*/", "* /")
            .replace("/*", "/ *")
            .replace("\\u", "\\ u");
        format!("/* {text} */")
    }
}

/// The lines of a probe that make the variables which `code` uses, as in `bag = Bag()`.
pub fn set_up_in(grammar: &dyn Grammar, probe: String, code: &[&String]) -> Vec<String> {
    let Some(parsed) = grammar.parse(probe) else {
        return Vec::new();
    };
    let mut wanted = Vec::from_iter(code.iter().flat_map(|it| objects_in(it)));

    let mut lines = Vec::new();
    for binding in bindings(grammar, &parsed) {
        if binding.sort == Sort::Variable && wanted.contains(&binding.name) {
            wanted.retain(|name| *name != binding.name);
            let line = parsed.text.lines().nth(binding.token.start_position().row);
            let words = line
                .unwrap_or_default()
                .trim()
                .trim_end_matches(';')
                .split(' ');
            let words = words.filter(|it| !["private", "static", "final"].contains(it));
            lines.push(Vec::from_iter(words).join(" "));
        }
    }
    lines
}

/// The names in a spelling of a call, less those of members.
fn objects_in(code: &str) -> Vec<&str> {
    let mut names = words_in(code);
    names.retain(|name| !code.contains(&format!(".{name}")) && !code.contains(&format!("{name}(")));
    names
}
