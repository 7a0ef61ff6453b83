//! Writes a surveyed project as an assignment's folder, and lists what that leaves behind.

use super::layout::looks_hidden;
use super::project::RUN_AUTOGRADER;
use super::scripts::Scripts;
use super::survey::Survey;
use crate::check::spec_schema;
use crate::results::Points;
use crate::store::{Blob, Files, overlay, take_out};
use crate::support::error::Result;
use crate::support::text::{self, escape};
use crate::workflow::scaffold::SCHEMA_FILE;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// What a suite may use that has no counterpart here, and what comes of it.
const NOT_CARRIED: [(&str, &str); 6] = [
    (
        "@leaderboard",
        "there is no leaderboard, so its tests run and earn nothing",
    ),
    (
        "post_processor",
        "the post_processor is not run. Late penalties go in a --policy file",
    ),
    (
        "after_due_date",
        "tests that show after the due date are secret until `grade --reveal`",
    ),
    (
        "after_published",
        "tests that show once marks are published are secret until `grade --reveal`",
    ),
    (
        "submission_metadata",
        "submission_metadata.json is not there for a test to read",
    ),
    (
        "/autograder/",
        "a test's paths under /autograder do not exist. Make them relative",
    ),
];

/// Each with what it holds if it gives the compiler flags.
const BUILD_FILES: [(&str, &str); 5] = [
    ("CMakeLists.txt", ""),
    ("Makefile", ""),
    ("build.gradle", "compilerArgs"),
    ("build.gradle.kts", "compilerArgs"),
    ("pom.xml", "<compilerArg"),
];

/// The files that may tell students what to do, the likeliest first, in lower case.
const TEXTS: [&str; 4] = [
    "handout.md",
    "assignment.md",
    "instructions.md",
    "readme.md",
];

static HIDES_BY_DEFAULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"JSONTestRunner\((?:[^)]*[\s,])?visibility\s*=\s*["'](?:hidden|after)"#)
        .expect("a valid pattern")
});

pub struct Draft {
    name: String,
    survey: Survey,
    dependencies: Vec<String>,
    /// What to add to those for the project's own version of the framework.
    own_framework: Vec<String>,
    /// Those that `dependencies` name.
    libraries: Files,
    system_packages: Vec<String>,
    /// The command that makes what the tests start.
    build: Option<String>,
    is_secret: bool,
    pub left_behind: Vec<String>,
}

impl Draft {
    pub fn of(name: String, survey: Survey, scripts: Scripts) -> Result<Draft> {
        let tests = text_of(&survey.suite)?;
        let runner = match survey.left_over.get("run_tests.py") {
            Some(script) => script.text()?,
            None => String::new(),
        };
        let mut draft = Draft {
            name,
            survey,
            dependencies: Vec::new(),
            own_framework: Vec::new(),
            libraries: Files::new(),
            system_packages: scripts.system_packages,
            build: None,
            is_secret: HIDES_BY_DEFAULT.is_match(&runner),
            left_behind: Vec::new(),
        };

        draft.take_libraries(scripts.pip_packages);
        draft.take_build(&scripts.builds);
        draft.note_what_is_left(&tests, &runner, scripts.unread);
        Ok(draft)
    }

    fn take_libraries(&mut self, mut installed: Vec<String>) {
        let survey = &mut self.survey;
        let Some(manager) = survey.language.package_manager else {
            return;
        };
        self.own_framework = manager.framework_in(&survey.left_over);
        let found = manager.found_in(&survey.left_over, &survey.suite);
        self.libraries = take_out(&mut survey.left_over, |name| {
            found.iter().any(|it| it == name)
        });

        installed.retain(|name| manager.name(name).is_ok() && !found.contains(name));
        self.dependencies = [found, installed].concat();
    }

    fn take_build(&mut self, commands: &[String]) {
        let survey = &mut self.survey;
        if !survey.framework.driver.can_follow_a_build() {
            for command in commands {
                let command = text::clip(command, 100);
                self.left_behind
                    .push(format!("the command `{command}`. Put its flags in `flags`"));
            }
        } else if !commands.is_empty() {
            self.build = Some(commands.join(" && "));
            let makefiles = take_out(&mut survey.left_over, |it| {
                it.eq_ignore_ascii_case("makefile")
            });
            survey.provided.extend(makefiles);
        }
    }

    fn note_what_is_left(&mut self, tests: &str, runner: &str, unread_lines: Vec<String>) {
        let notes = &mut self.left_behind;
        for (sign, note) in NOT_CARRIED {
            if tests.contains(sign) || (runner.contains(sign) && !sign.starts_with('/')) {
                notes.push(note.into());
            }
        }
        if self.is_secret {
            let note = "the runner hides tests by default, so all are secret. \
                        Give the public ones a test of their own, with `select`";
            notes.push(note.into());
        }
        notes.extend(
            unread_lines
                .into_iter()
                .map(|line| format!("a line of {line}")),
        );

        let mut files = Vec::from_iter(self.survey.left_over.keys());
        for (name, sign) in BUILD_FILES {
            let blob = self.survey.left_over.get(name);
            if blob.is_some_and(|it| it.text().unwrap_or_default().contains(sign)) {
                notes.push(format!(
                    "any compiler flags in {name}. Put those that matter in `flags`"
                ));
            }
        }
        files.retain(|it| !["setup.sh", RUN_AUTOGRADER, "run_tests.py"].contains(&it.as_str()));
        files.retain(|it| BUILD_FILES.iter().all(|(name, _)| name != it));
        if !files.is_empty() {
            let names = text::first_few(files.into_iter().map(escape).collect());
            notes.push(format!("files that no test and no solution names: {names}"));
        }
    }

    /// The project's file that may be the text for students. It may also be for staff alone.
    pub fn likely_text(&self) -> Option<String> {
        let names = self.survey.left_over.keys();
        let found = TEXTS
            .iter()
            .find_map(|text| names.clone().find(|it| it.to_lowercase() == *text));
        found.cloned()
    }

    /// One of the files that students hand in, if they get none to start from.
    pub fn wanted_starter(&self) -> Option<String> {
        let first = self.survey.reference.keys().next()?;
        self.survey.starter.is_empty().then(|| escape(first))
    }

    pub fn has_solution(&self) -> bool {
        !self.survey.reference.is_empty()
    }

    /// The tests may have data in a folder of the usual name.
    pub fn reference_folder(&self) -> &'static str {
        let mut names = self.survey.suite.keys();
        if names.any(|name| name.starts_with("reference/")) {
            return "reference-solution";
        }
        "reference"
    }

    pub fn handed_in(&self) -> &[String] {
        &self.survey.handed_in
    }

    pub fn framework_title(&self) -> &'static str {
        self.survey.framework.title
    }

    /// The suite's files that hold no test, since one of them may be a second solution.
    pub fn helpers(&self) -> Result<Vec<String>> {
        let mut helpers = Vec::new();
        for (name, blob) in &self.survey.suite {
            let text = blob.text()?;
            let is_source = (self.survey.framework.outline)(name, "").is_some();
            if is_source
                && !text.trim().is_empty()
                && !self.survey.framework.driver.holds_tests(name, &text)
            {
                helpers.push(escape(name));
            }
        }
        Ok(helpers)
    }

    /// All but the spec.
    pub fn files(&self) -> Files {
        let survey = &self.survey;
        let mut files = overlay([&survey.suite, &self.libraries]);
        files.insert(SCHEMA_FILE.into(), Blob::new(spec_schema()));
        for (folder, inside) in [
            (self.reference_folder(), &survey.reference),
            ("starter", &survey.starter),
            ("provided", &survey.provided),
        ] {
            files.extend(
                inside
                    .iter()
                    .map(|(name, blob)| (format!("{folder}/{name}"), blob.clone())),
            );
        }
        files
    }

    /// `points` are those of each test, as far as they are known.
    pub fn spec(&self, points: &[Points]) -> String {
        let survey = &self.survey;
        let mut lines = vec![
            format!("#:schema ./{SCHEMA_FILE}\nformat = 1"),
            format!("name = {}", quoted(&self.name)),
            format!("reference = \"{}\"\n", self.reference_folder()),
            format!("[language.{}]", survey.language.name),
            format!("files = {}", listed(&survey.handed_in)),
        ];
        for (key, files, what) in [
            ("starter", &survey.starter, "the first form of those files"),
            (
                "provided",
                &survey.provided,
                "what you give complete, and leave out of `files`",
            ),
        ] {
            lines.push(match files.is_empty() {
                true => format!("# {key} = \"{key}\"   # a folder with {what}"),
                false => format!("{key} = \"{key}\""),
            });
        }
        for (key, names) in [
            ("dependencies", &self.dependencies),
            ("system_packages", &self.system_packages),
        ] {
            if !names.is_empty() {
                lines.push(format!("{key} = {}", listed(names)));
            }
        }

        if !self.own_framework.is_empty() {
            lines.push(format!(
                "# The tests run on the machine's own {}. \
                 To fetch the project's version, add these to `dependencies`:\n# {}",
                survey.framework.title,
                listed(&self.own_framework)
            ));
        }

        for (index, table) in self.tables().iter().enumerate() {
            let points = match points.get(index) {
                Some(points) => points.in_full(),
                None => "100   # a stand-in, since the tests could not be counted".into(),
            };
            lines.push(format!(
                "\n[[test]]\nname = \"{}\"\npoints = {points}",
                table.name
            ));
            lines.push("credit = \"proportional\"".into());
            if table.is_secret {
                lines.push("visibility = \"secret\"".into());
            }

            lines.push("\n[[test.check]]\nkind = \"suite\"".into());
            lines.push(format!("framework = \"{}\"", survey.framework.name));
            lines.extend(
                self.build
                    .iter()
                    .map(|it| format!("build = {}", quoted(it))),
            );
            lines.push(format!("sources = {}", listed(&table.sources)));
        }
        lines.join("\n") + "\n"
    }

    /// Files whose names say that they are hidden get a test of their own.
    fn tables(&self) -> Vec<Table> {
        let mut public = self.survey.suite.clone();
        let mut hidden = take_out(&mut public, looks_hidden);
        let helpers = Files::from_iter(
            public
                .clone()
                .into_iter()
                .filter(|it| !self.holds_tests(it)),
        );

        let has_public = helpers.len() < public.len();
        let has_hidden = hidden.clone().into_iter().any(|it| self.holds_tests(&it));
        if !has_public || !has_hidden {
            return vec![Table {
                name: "tests",
                is_secret: self.is_secret || has_hidden,
                sources: self.all_sources(),
            }];
        }

        hidden.extend(helpers);
        let parts = [("tests", self.is_secret, public), ("hidden", true, hidden)];
        let tables = parts.map(|(name, is_secret, files)| Table {
            name,
            is_secret,
            sources: files.into_keys().collect(),
        });
        tables.into()
    }

    fn holds_tests(&self, (name, blob): &(String, Blob)) -> bool {
        let driver = self.survey.framework.driver;
        blob.text()
            .is_ok_and(|text| driver.holds_tests(name, &text))
    }

    /// The assignment's folder has no other files in these.
    fn all_sources(&self) -> Vec<String> {
        let mut tops = BTreeSet::new();
        for name in self.survey.suite.keys() {
            tops.insert(name.split('/').next().unwrap_or(name).to_owned());
        }

        let driver = self.survey.framework.driver;
        for (name, blob) in &self.survey.reference {
            let inside = driver.tests_inside(name, blob.text().unwrap_or_default());
            if inside.is_some_and(|tests| !tests.is_empty()) {
                tops.insert(format!("{}/{name}", self.reference_folder()));
            }
        }
        Vec::from_iter(tops)
    }
}

/// One `[[test]]` of the spec.
struct Table {
    name: &'static str,
    is_secret: bool,
    sources: Vec<String>,
}

fn text_of(files: &Files) -> Result<String> {
    files.values().map(Blob::text).collect()
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn listed(names: &[String]) -> String {
    toml::Value::from(names.to_vec()).to_string()
}
