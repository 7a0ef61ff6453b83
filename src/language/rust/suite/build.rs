//! Builds a crate and one file of its integration tests, as cargo would, with `rustc` alone. So no
//! script or setting of a hand-in's runs, and the crate's build cannot read the tests.

use crate::language::names::refers_to;
use crate::language::plan::{
    Recipe, Sources, StartCommand, Step, StepKind, Suite, argument, words,
};
use crate::language::rust::manifest::{Manifest, crate_name};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The harness runs tests in the order of their names.
pub const FIRST: &str = "A0_fairmark";
pub const LAST: &str = "zzzz_fairmark";

const BINARY: &str = "fairmark_tests";
const SENTINEL: &str = "libfairmark_sentinel.rlib";

/// Cargo sets each of these, so `env!` may ask for any. clap's macros do.
const PACKAGE_FACTS: [&str; 13] = [
    "VERSION=0.1.0",
    "VERSION_MAJOR=0",
    "VERSION_MINOR=1",
    "VERSION_PATCH=0",
    "VERSION_PRE=",
    "AUTHORS=",
    "DESCRIPTION=",
    "HOMEPAGE=",
    "REPOSITORY=",
    "LICENSE=",
    "LICENSE_FILE=",
    "RUST_VERSION=",
    "README=",
];

/// The file that it names, such as a README, is seldom among those that are handed in.
static INCLUDED_DOCS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"#!?\[doc *= *include_str!\("[^"\n]*"\)\]"#).expect("a valid pattern")
});

pub fn plan(sources: &Sources, suite: &Suite) -> Result<Recipe> {
    // A student's manifest that is not valid holds nothing that the tests cannot do without.
    let manifest = Manifest::among(&sources.files).and_then(Result::ok);
    let mut code = sources.files.clone();
    code.retain(|name, _| !suite.has(name));
    for (_, blob) in code.iter_mut().filter(|(name, _)| name.ends_with(".rs")) {
        let text = blob.text()?;
        if INCLUDED_DOCS.is_match(&text) {
            *blob = Blob::new(INCLUDED_DOCS.replace_all(&text, "").as_bytes());
        }
    }
    let krate = Crate {
        sources,
        suite,
        manifest: manifest.unwrap_or_default(),
        code,
    };

    let root = &suite.roots[0];
    let mut tests = sources.files.clone();
    tests.retain(|name, _| suite.has(name));
    let with_ours = with_sentinels(&tests[root].text()?);
    tests.insert(root.clone(), Blob::new(with_ours));

    let mut needs = Vec::from_iter(krate.library());
    let mut environment = Vec::new();
    let mut made = vec![BINARY.to_owned()];
    if krate.is_named_in_tests("CARGO_BIN_EXE_")? {
        for (name, path) in krate.programs() {
            let binary = format!("{}.bin", crate_name(&name));
            environment.push(format!("CARGO_BIN_EXE_{name}=./{binary}"));
            needs.push(krate.program(&path, &binary));
            made.push(binary);
        }
    }
    needs.push(compile_sentinel(sources));

    let command = words![
        krate.rustc(&environment),
        krate.naming_the_library(),
        [&format!("--extern=fairmark_sentinel={SENTINEL}"), "--test"],
        ["--crate-name=tests", "--cap-lints=allow"],
        [&argument(root), "-o", BINARY],
    ];
    let made: Vec<&str> = made.iter().map(String::as_str).collect();
    let step = sources.step(StepKind::Compile, command, tests, needs, &made);

    let mut data = sources.files.clone();
    data.retain(|name, _| !name.ends_with(".rs"));
    let start = StartCommand::plain(vec![format!("./{BINARY}")]);
    Ok(sources.recipe(Some(step), data, start))
}

fn with_sentinels(tests: &str) -> String {
    format!(
        "{tests}\nextern crate fairmark_sentinel;\n\
         #[::core::prelude::v1::test] fn {FIRST}() {{ fairmark_sentinel::first() }}\n\
         #[::core::prelude::v1::test] fn {LAST}() {{ fairmark_sentinel::last() }}\n"
    )
}

fn compile_sentinel(sources: &Sources) -> Step {
    let source = "fairmark_sentinel.rs";
    let files = Files::from([(source.into(), Blob::new(include_str!("sentinel.rs")))]);
    let command = words![
        sources.tools.main,
        [
            "--edition=2021",
            "--crate-type=rlib",
            source,
            "-o",
            SENTINEL
        ],
    ];

    let mut step = sources.step(StepKind::Compile, command, files, Vec::new(), &[SENTINEL]);
    step.is_shared = true;
    step.is_ours = true;
    step
}

/// The code under test.
struct Crate<'a> {
    sources: &'a Sources<'a>,
    suite: &'a Suite,
    manifest: Manifest,
    code: Files,
}

impl Crate<'_> {
    fn is_named_in_tests(&self, word: &str) -> Result<bool> {
        let files = self
            .sources
            .reachable_from(&self.suite.roots, |text, name| {
                self.suite.has(name) && refers_to(text, name)
            })?;
        for blob in files.values() {
            if blob.text()?.contains(word) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn library_root(&self) -> Option<&str> {
        let named = self.manifest.lib.path.as_deref().into_iter();
        let mut paths = named.chain(["src/lib.rs", "lib.rs"]);
        let usual = paths.find(|path| self.code.contains_key(*path));

        // A hand-in of one file is the library, whatever it is called.
        let mut all = self.code.keys().filter(|name| name.ends_with(".rs"));
        match (usual, all.next(), all.next()) {
            (None, Some(only), None) if base_name(only) != "main.rs" => Some(only),
            _ => usual,
        }
    }

    fn library_file(&self) -> String {
        format!("lib{}.rlib", crate_name(&self.suite.library))
    }

    fn library(&self) -> Option<Step> {
        let (name, file) = (crate_name(&self.suite.library), self.library_file());
        let command = words![
            self.rustc(&[]),
            ["--crate-type=rlib", "--crate-name", &name],
            [&argument(self.library_root()?), "-o", &file],
        ];
        let code = self.code.clone();
        Some(
            self.sources
                .step(StepKind::Compile, command, code, Vec::new(), &[&file]),
        )
    }

    /// By the name that the tests use, and by the one that the hand-in's own programs do.
    fn naming_the_library(&self) -> Vec<String> {
        if self.library_root().is_none() {
            return Vec::new();
        }
        let mut names = vec![crate_name(&self.suite.library)];
        names.extend(self.manifest.library_name());
        names.dedup();

        let file = self.library_file();
        let flags = names.iter().map(|name| format!("--extern={name}={file}"));
        flags.collect()
    }

    /// The source of each, by its name.
    fn programs(&self) -> BTreeMap<String, String> {
        let mut programs = BTreeMap::new();
        for path in self.code.keys() {
            if path == "src/main.rs" {
                let names = self
                    .manifest
                    .package
                    .name
                    .iter()
                    .chain([&self.suite.library]);
                programs.extend(names.map(|name| (name.clone(), path.clone())));
            } else if let Some(name) = path.strip_prefix("src/bin/") {
                let name = name.strip_suffix("/main.rs").or(name.strip_suffix(".rs"));
                let name = name.filter(|name| !name.contains('/'));
                programs.extend(name.map(|name| (name.to_owned(), path.clone())));
            }
        }
        for target in &self.manifest.bin {
            if let (Some(name), Some(path)) = (&target.name, &target.path) {
                programs.insert(name.clone(), path.clone());
            }
        }

        // The name goes into an argument of `env`.
        programs.retain(|name, _| !name.contains('='));
        programs
    }

    fn program(&self, path: &str, binary: &str) -> Step {
        let command = words![
            self.rustc(&[]),
            self.naming_the_library(),
            ["--crate-name=program", &argument(path), "-o", binary],
        ];
        let (code, needs) = (self.code.clone(), Vec::from_iter(self.library()));
        self.sources
            .step(StepKind::Compile, command, code, needs, &[binary])
    }

    /// The start of each command, with the settings of cargo's profile for tests.
    fn rustc(&self, environment: &[String]) -> Vec<String> {
        let own = &self.sources.program.flags;
        let mut flags = Vec::new();
        if !own.iter().any(|flag| flag.starts_with("--edition")) {
            flags.push(format!("--edition={}", self.manifest.edition()));
        }
        for feature in self.manifest.default_features() {
            flags.push(format!("--cfg=feature={feature:?}"));
        }

        words![
            ["env", "CARGO_MANIFEST_DIR=.", "CARGO_TARGET_TMPDIR=."],
            [format!("CARGO_PKG_NAME={}", self.suite.library)],
            [format!(
                "CARGO_CRATE_NAME={}",
                crate_name(&self.suite.library)
            )],
            PACKAGE_FACTS.map(|fact| format!("CARGO_PKG_{fact}")),
            environment,
            self.sources.tools.main,
            [
                "-Awarnings",
                "-Cdebuginfo=line-tables-only",
                "-Cdebug-assertions"
            ],
            self.sources.tools.library_flags,
            flags,
            own,
        ]
    }
}
