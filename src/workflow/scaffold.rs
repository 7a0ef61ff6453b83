//! Writes a small working assignment, for an instructor to start from.

use crate::language::BuiltIn;
use crate::store::{self, Blob, Files};
use crate::support::error::Result;
use std::path::Path;

const TEMPLATES: [(&str, &str); 3] = [
    ("spec.toml", include_str!("../../templates/new/spec.toml")),
    (
        "verify.toml",
        include_str!("../../templates/new/verify.toml"),
    ),
    ("handout.md", include_str!("../../templates/new/handout.md")),
];

const CASES: [(&str, &str); 4] = [
    ("tests/one.in", "42\n"),
    ("tests/one.out", "42\n"),
    ("tests/lines.in", "5 1\n8\n2 1000000\n"),
    ("tests/lines.out", "1000000\n"),
];

/// The folder must be new or empty. The assignment is named after it.
pub fn scaffold(folder: &Path, language: &BuiltIn) -> Result<()> {
    let name = name_of(folder);
    let example = &language.example;
    let (file, solution) = (example.solution.name, example.solution.text);

    let mut files = Files::new();
    for (path, template) in TEMPLATES {
        let text = template
            .replace("@LANGUAGE@", language.name)
            .replace("@FILE@", file)
            .replace("@NAME@", &name);
        files.insert(path.into(), Blob::new(text));
    }
    for (path, text) in CASES {
        files.insert(path.into(), Blob::new(text));
    }
    files.insert(
        "spec.schema.json".into(),
        Blob::new(crate::check::spec_schema()),
    );

    let programs = [
        ("starter", example.starter.to_owned()),
        ("reference", solution.to_owned()),
        ("submissions/ada", solution.replace("largest", "best")),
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
