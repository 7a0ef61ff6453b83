//! Writes a small working assignment, for an instructor to start from.

use crate::language::{BuiltIn, SourceFile};
use crate::store::{self, Blob, Files};
use crate::support::error::Result;
use std::path::Path;

/// Beside a spec, it lets an editor complete and check the keys.
pub const SCHEMA_FILE: &str = "spec.schema.json";

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../templates/new/", $name))
    };
}

const CASES: [(&str, &str); 4] = [
    ("tests/one.in", "42\n"),
    ("tests/one.out", "42\n"),
    ("tests/lines.in", "5 1\n8\n2 1000000\n"),
    ("tests/lines.out", "1000000\n"),
];

/// How an assignment is tested.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// Functions, with a line for each case
    Call,
    /// A program, by what it prints for an input
    Output,
    /// A program that asks questions, on a terminal
    Dialogue,
    /// Functions, with the tests of a framework such as JUnit
    Suite,
    /// Code that a probe of your own drives through sequences of steps
    Probe,
}

/// What differs between styles.
struct Parts {
    spec: &'static str,
    handout: &'static str,
    verify: &'static str,
    /// The test that the faulty sample fails.
    fails: &'static str,
    solution: SourceFile,
    starter: &'static str,
    /// The variable that the right sample has another name for.
    variable: &'static str,
    /// Each by its path.
    others: Vec<(String, &'static str)>,
}

impl Parts {
    fn of(style: Style, language: &BuiltIn) -> Parts {
        let (example, functions) = (&language.example, &language.example.functions);
        let in_folder =
            |folder: &str, file: &SourceFile| (format!("{folder}/{}", file.name), file.text);
        let mut parts = Parts {
            spec: template!("styles/call.toml"),
            handout: template!("styles/functions.md"),
            verify: template!("styles/verify.toml"),
            fails: "functions",
            solution: functions.solution,
            starter: functions.starter,
            variable: "most",
            others: Vec::from_iter(functions.header.iter().map(|it| in_folder("provided", it))),
        };

        match style {
            Style::Call => {}
            Style::Suite => {
                (parts.spec, parts.fails) = (template!("styles/suite.toml"), "unit");
                if let Some((name, manifest)) = &functions.project {
                    parts.solution.name = name;
                    parts.others.push(in_folder("provided", manifest));
                }
                parts.others.push(in_folder("tests", &functions.suite));
            }
            Style::Probe => {
                (parts.spec, parts.fails) = (template!("styles/probe.toml"), "sequences");
                parts.others.push(in_folder("probes", &functions.probe));
            }
            Style::Dialogue => {
                (parts.spec, parts.fails) = (template!("styles/dialogue.toml"), "dialogues");
                (parts.handout, parts.starter) = (template!("styles/dialogue.md"), example.starter);
                (parts.solution.name, parts.solution.text) =
                    (example.solution.name, example.dialogue);
                parts.others.clear();
            }
            Style::Output => {
                (parts.spec, parts.verify) = (template!("spec.toml"), template!("verify.toml"));
                (parts.handout, parts.starter) = (template!("handout.md"), example.starter);
                (parts.solution, parts.variable) = (example.solution, "largest");
                parts.others = CASES.map(|(path, text)| (path.to_owned(), text)).into();
            }
        }
        parts
    }
}

/// The folder must be new or empty. The assignment is named after it.
pub fn scaffold(folder: &Path, language: &BuiltIn, style: Style) -> Result<()> {
    let parts = Parts::of(style, language);
    let (
        example,
        SourceFile {
            name: file,
            text: solution,
        },
    ) = (&language.example, parts.solution);
    let usual_name = language.caller.traits().usual_name;
    let has_provided = parts
        .others
        .iter()
        .any(|(path, _)| path.starts_with("provided/"));
    let provided = if has_provided {
        "provided = \"provided\"\n"
    } else {
        ""
    };

    let mut files = Files::new();
    for (path, template) in [
        ("spec.toml", parts.spec),
        ("verify.toml", parts.verify),
        ("handout.md", parts.handout),
    ] {
        let text = template
            .replace("@LANGUAGE@", language.name)
            .replace("@FILE@", file)
            .replace("@PROVIDED@", provided)
            .replace("@FRAMEWORK@", example.functions.framework)
            .replace("@SUITE@", example.functions.suite.name)
            .replace("@PROBE@", example.functions.probe.name)
            .replace("@FAILS@", parts.fails)
            .replace("@is_even@", &usual_name("is_even"))
            .replace("@count_letter@", &usual_name("count_letter"))
            .replace("@NAME@", &name_of(folder));
        files.insert(path.into(), Blob::new(text));
    }
    files.extend(
        parts
            .others
            .into_iter()
            .map(|(path, text)| (path, Blob::new(text))),
    );
    files.insert(SCHEMA_FILE.into(), Blob::new(crate::check::spec_schema()));

    let programs = [
        ("starter", parts.starter.to_owned()),
        ("reference", solution.to_owned()),
        ("submissions/ada", solution.replace(parts.variable, "best")),
        (
            "submissions/bob",
            solution.replace(example.least_number, "0"),
        ),
    ];
    for (place, text) in programs {
        files.insert(format!("{place}/{file}"), Blob::new(text));
    }

    store::write_folder(folder, &files, |_| false)
}

/// The folder's name, with nothing in it that TOML or Markdown would give a meaning.
pub(super) fn name_of(folder: &Path) -> String {
    let whole = std::path::absolute(folder).unwrap_or_default();
    let Some(name) = whole.file_name() else {
        return "assignment".into();
    };

    let name: String = name.to_string_lossy().chars().take(100).collect();
    name.replace(|c: char| !c.is_alphanumeric() && c != '.' && c != '_', "-")
}
