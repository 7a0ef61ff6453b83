//! Reads a Gradescope autograder's two scripts, as far as their usual lines go.

use super::project::RUN_AUTOGRADER;
use crate::store::Files;
use crate::support::decoding::decode;
use crate::support::error::Result;
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

const SUBMISSION: &str = "/autograder/submission/";
const SOURCE: &str = "/autograder/source";

/// Commands whose work fairmark does itself: building, running the tests and moving about.
const NEEDLESS: [&str; 14] = [
    "cd",
    "set",
    "mkdir",
    "echo",
    "chmod",
    "exit",
    "javac",
    "java",
    "mvn",
    "gradle",
    "./gradlew",
    "pytest",
    "cargo",
    "update-ca-certificates",
];

const COMPILERS: [&str; 7] = ["make", "gcc", "g++", "cc", "c++", "clang", "clang++"];

/// A script that only builds or runs the tests.
static USUAL_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|/)(?:run_?tests\.py|compile\.sh|run\.sh|pytest|unittest)$")
        .expect("a valid pattern")
});

/// Packages of toolchains and frameworks, which a spec need not name.
static KNOWN_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"python[\d.]*(?:-(?:pip|dev|venv|pytest))?|(?:open|default-)jdk.*|default-jre.*|maven|gradle";
    let more = r"junit\d?|g(?:cc|\+\+)|build-essential|c?make|libg(?:test|mock)-dev|catch2|rustc|cargo|bash|ca-certificates.*";
    Regex::new(&format!("^(?:{names}|{more})$")).expect("a valid pattern")
});

#[derive(Default)]
pub struct Scripts {
    /// What is copied from the hand-in: a name or a glob, and the folder that it goes to.
    pub copied: Vec<(String, String)>,
    pub system_packages: Vec<String>,
    pub pip_packages: Vec<String>,
    /// The commands that compile the hand-in.
    pub builds: Vec<String>,
    /// Each is a script's name, and a line of it.
    pub unread: Vec<String>,
}

impl Scripts {
    pub fn among(files: &Files) -> Result<Scripts> {
        let mut scripts = Scripts::default();
        for name in ["setup.sh", RUN_AUTOGRADER] {
            let Some(blob) = files.get(name) else {
                continue;
            };
            let text = decode(&blob.bytes()?)
                .replace("\r\n", "\n")
                .replace("\\\n", " ");
            for command in text
                .lines()
                .filter(|it| !it.trim().starts_with('#'))
                .flat_map(|it| it.split("&&"))
            {
                if !shlex::split(command).is_some_and(|words| scripts.take(command, &words)) {
                    scripts
                        .unread
                        .push(format!("{name}: {}", text::clip(command.trim(), 100)));
                }
            }
        }
        Ok(scripts)
    }

    /// Says whether the command is understood.
    fn take(&mut self, command: &str, words: &[String]) -> bool {
        let all: Vec<&str> = words
            .iter()
            .map(String::as_str)
            .filter(|it| *it != "sudo")
            .collect();
        let plain: Vec<&str> = all
            .iter()
            .copied()
            .filter(|it| !it.starts_with('-'))
            .collect();
        let is_pip = plain.iter().take(2).any(|word| word.starts_with("pip"));

        match plain[..] {
            [] => {}
            ["cp" | "mv", ref from @ .., to]
                if from
                    .iter()
                    .all(|it| it.starts_with(SUBMISSION) && !it.contains(['$', '{', '`'])) =>
            {
                for name in from.iter().map(|it| it.trim_start_matches(SUBMISSION)) {
                    let folder = to.trim_start_matches(SOURCE).trim_end_matches(name);
                    self.copied
                        .push((name.into(), folder.trim_matches(['/', '.']).into()));
                }
            }
            ["apt-get" | "apt", "update" | "upgrade"] => {}
            ["apt-get" | "apt", "install", ref names @ ..] => {
                let own = names.iter().filter(|name| !KNOWN_PACKAGE.is_match(name));
                self.system_packages.extend(text::owned(own));
            }
            [_, "install", ref names @ ..] | [_, _, "install", ref names @ ..] if is_pip => {
                let own = names
                    .iter()
                    .filter(|it| !it.ends_with(".txt") && **it != "pip");
                self.pip_packages.extend(text::owned(own));
            }
            [first, ..] if COMPILERS.contains(&first) => {
                let local = command.trim().replace(SUBMISSION, "").replace(SOURCE, ".");
                self.builds.push(local);
            }
            [first, ..] => {
                return NEEDLESS.contains(&first)
                    || plain.iter().take(2).any(|it| USUAL_SCRIPT.is_match(it));
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;

    #[test]
    fn the_usual_lines_are_read_and_the_others_listed() {
        let setup = "#!/bin/bash\r\napt-get -y install python3-pip \\\r\n graphviz\r\n\
                     python3 -m pip install numpy -r r.txt\r\ncurl x | sh\r\n";
        let run = "cp /autograder/submission/a.py /autograder/source/pkg/a.py\ncd x && python3 run_tests.py\n";
        let files = [("setup.sh", setup), (RUN_AUTOGRADER, run)];
        let scripts = Scripts::among(
            &files
                .map(|(name, text)| (name.into(), Blob::new(text)))
                .into(),
        )
        .unwrap();

        assert_eq!(scripts.copied, [("a.py".into(), "pkg".into())]);
        assert_eq!(
            (scripts.system_packages, scripts.pip_packages),
            (vec!["graphviz".into()], vec!["numpy".into()])
        );
        assert_eq!(scripts.unread, ["setup.sh: curl x | sh"]);
    }
}
