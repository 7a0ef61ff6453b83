//! The handout, and the repository that is a handout with CI.

use super::BINARY;

use crate::engine::frozen::Expected;
use crate::language::Track;
use crate::store::{Blob, Files, Scratch};
use crate::support::error::Result;

/// The text, the starter and provided files of one language, and the public checks of all.
pub fn for_student(
    expected: &Expected,
    language: &Track,
    text: &Files,
    binary: Option<Blob>,
    scratch: &Scratch,
) -> Result<Files> {
    let mut files = expected.for_handout()?.freeze(scratch)?;
    files.extend(
        [text, &language.starter, &language.provided]
            .into_iter()
            .flat_map(Files::clone),
    );
    files.extend(binary.map(|binary| (BINARY.into(), binary)));
    Ok(files)
}

/// A warning for each file of the handout that is a hidden check's or the reference's. Either may be meant.
pub fn giveaways(
    expected: &Expected,
    language: &Track,
    text: &Files,
    reference: Option<&Files>,
) -> Vec<String> {
    let hidden = expected.hidden_files();
    let solved = reference.filter(|files| {
        files
            .iter()
            .all(|(name, blob)| language.starter.get(name) == Some(blob))
    });
    let is_solution = |name: &String, blob: &Blob| match language.starter.contains_key(name) {
        // Students may have no need to change some of the starter's files.
        true => solved.is_some_and(|files| files.contains_key(name)),
        false => reference.is_some_and(|files| files.values().any(|own| own == blob)),
    };
    let warn = |(name, blob): (&String, &Blob)| {
        let what = if hidden.contains(&blob.digest) {
            "a hidden check"
        } else {
            "the reference"
        };
        (hidden.contains(&blob.digest) || is_solution(name, blob))
            .then(|| format!("students get {name}, which is the same as a file of {what}"))
    };
    [text, &language.starter, &language.provided]
        .into_iter()
        .flatten()
        .filter_map(warn)
        .collect()
}

/// Adds workflows to a handout. They build fairmark from the git repository `from`, or else use the handout's own.
pub fn for_ci(mut files: Files, language: &Track, from: Option<&str>) -> Files {
    let get = match from {
        Some(url) => format!(
            "cargo install --locked --root /tmp/fairmark --git {} fairmark && cp /tmp/fairmark/bin/fairmark .",
            shlex::try_quote(url).unwrap_or_default()
        ),
        None => "chmod +x fairmark".into(),
    };
    // The Rust image has gcc, g++, make and Python too.
    let install = language
        .language
        .built_in()
        .and_then(|built_in| built_in.install_on_gitlab)
        .unwrap_or("true");
    // A JSON string is a YAML string.
    let quoted = |command: &str| serde_json::Value::from(command).to_string();
    let fill = |template: &str| {
        Blob::new(template.replace("@GET@", &quoted(&get)).replace(
            "  - @INSTALL@\n",
            &if install == "true" {
                String::new()
            } else {
                format!("  - {}\n", quoted(install))
            },
        ))
    };
    files.insert(
        ".github/workflows/fairmark.yml".into(),
        fill(include_str!("../../../templates/pack/github.yml")),
    );
    files.insert(
        ".gitlab-ci.yml".into(),
        fill(include_str!("../../../templates/pack/gitlab.yml")),
    );
    files.insert(
        ".gitignore".into(),
        Blob::new("*.o\n*.a\n*.class\n*.zip\nfairmark.xml\n__pycache__/\n"),
    );
    files.insert(
        ".gitattributes".into(),
        Blob::new("/.fairmark/** -text\n/fairmark binary\n"),
    );
    files
}
