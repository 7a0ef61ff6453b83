//! Finds Python's test frameworks, and lays out a run of one of their drivers.

use super::{docstrings, outline};
use crate::language::framework::{
    DRIVER_FOLDER, Driver, Found, Framework, Grouping, OwnRunner, lacking,
};
use crate::language::plan::{Recipe, Sources, Step, Suite, Tools, by_own_commands, tools, words};
use crate::language::python::warm;
use crate::results::Choice;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use regex::Regex;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub static UNITTEST: Framework = Framework {
    name: "unittest",
    id: "unittest",
    title: "unittest",
    system_packages: &[],
    companions: &["__init__.py"],
    grouping: Grouping::AllFiles,
    outline: outline::definitions,
    driver: &Python::Unittest,
};

pub static PYTEST: Framework = Framework {
    name: "pytest",
    id: "pytest",
    title: "pytest",
    system_packages: &["python3-pytest"],
    companions: &[
        "__init__.py",
        "conftest.py",
        "pytest.ini",
        "pytest.toml",
        "pyproject.toml",
        "setup.cfg",
        "tox.ini",
    ],
    driver: &Python::Pytest,
    ..UNITTEST
};

pub static DOCTEST: Framework = Framework {
    name: "doctest",
    id: "doctest",
    title: "doctest",
    driver: &Python::Doctest,
    ..UNITTEST
};

const SHARED_MODULES: [(&str, &str); 4] = [
    ("fairmark_failures.py", include_str!("fairmark_failures.py")),
    ("fairmark_guards.py", include_str!("fairmark_guards.py")),
    ("fairmark_records.py", include_str!("fairmark_records.py")),
    ("fairmark_sources.py", include_str!("fairmark_sources.py")),
];

/// Files that change what Python or pytest does, merely by being there.
const SETTINGS: [&str; 9] = [
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "sitecustomize.py",
    "usercustomize.py",
];

const FRAMEWORK_MODULES: [&str; 6] = [
    "unittest",
    "doctest",
    "pytest",
    "_pytest",
    "pluggy",
    "gradescope_utils",
];

/// Prints the folder that holds the package which it is given, if there is one.
const PRINT_FOLDER: &str = "import importlib.util, os, sys
found = importlib.util.find_spec(sys.argv[1])
print(os.path.dirname(os.path.dirname(found.origin)) if found and found.origin else '')";

/// Debian installs pytest for this interpreter, which need not be the one on PATH.
const SYSTEM_PYTHON: &str = "/usr/bin/python3";

static TEST_FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*(?:async\s+)?def\s+test").expect("a valid pattern"));
static TEST_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^test.*\.py$|_test\.py$").expect("a valid pattern"));
static ONLY_FOR_PYTEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:def test|import pytest|from pytest|class Test\w*(?:\(\))?:)")
        .expect("a valid pattern")
});
static EXAMPLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)(?:^|["'])\s*>>> "#).expect("a valid pattern"));

enum Python {
    Unittest,
    Pytest,
    Doctest,
}

impl Python {
    /// Those that its driver loads first of all.
    fn modules(&self) -> Vec<&'static str> {
        let mut modules = vec!["__future__", "ast", "inspect", "json", "typing", "unittest"];
        match self {
            Python::Unittest => {}
            Python::Pytest => modules.push("pytest"),
            Python::Doctest => modules.push("doctest"),
        }
        modules
    }
}

impl Driver for Python {
    fn holds_tests(&self, name: &str, text: &str) -> bool {
        let base = base_name(name);
        if let Python::Doctest = self {
            return EXAMPLE.is_match(text);
        }
        let is_a_module = base.ends_with(".py") && !PYTEST.companions.contains(&base);
        is_a_module
            && (TEST_FILE.is_match(base)
                || TEST_FUNCTION.is_match(text)
                || text.contains("TestCase"))
    }

    fn is_called_for(&self, name: &str, text: &str) -> bool {
        self.holds_tests(name, text)
            && match self {
                Python::Pytest => ONLY_FOR_PYTEST.is_match(text),
                Python::Unittest => text.contains("TestCase"),
                Python::Doctest => true,
            }
    }

    fn tests_inside(&self, name: &str, text: String) -> Option<Files> {
        match self {
            Python::Doctest => docstrings::with_examples(name, text),
            Python::Unittest | Python::Pytest => None,
        }
    }

    fn locate(&self, tools: &mut Tools, _: &Files) -> Result<()> {
        let is_fetched = tools
            .library_paths
            .iter()
            .any(|it| it.join("pytest").exists());
        if !matches!(self, Python::Pytest) || is_fetched {
            return Ok(());
        }

        let interpreters = [tools.main[0].as_str(), SYSTEM_PYTHON];
        let Some(folder) = interpreters.into_iter().find_map(folder_of_pytest) else {
            let how = "Run `python3 -m pip install pytest` or `sudo apt install python3-pytest`, \
                       or add \"pytest\" to the spec's `dependencies`";
            return Err(lacking(PYTEST.title, how));
        };
        tools.add_installed(&folder);
        tools.library_paths.push(folder);
        Ok(())
    }

    fn leave_out_impostors(&self, sources: &mut Sources, suite: &Suite) -> Result<()> {
        for file in sources.students.clone() {
            let top = file.split(['/', '.']).next().unwrap_or_default();
            let is_impostor =
                SETTINGS.contains(&base_name(&file)) || FRAMEWORK_MODULES.contains(&top);
            if is_impostor && !suite.has(&file) {
                let note = Choice::SteersFramework { file: file.clone() };
                sources.leave_out(&file, Some(note));
            }
        }
        Ok(())
    }

    fn own_runner(&self, recipe: &Recipe, test: &Found) -> Option<OwnRunner> {
        let arguments = match self {
            Python::Unittest => words![[
                "-m",
                "unittest",
                &test.file,
                "-k",
                &format!("*.{}", test.short_name)
            ]],
            Python::Pytest => words![[
                "-m",
                "pytest",
                "-q",
                "-s",
                "-p",
                "no:cacheprovider",
                &test.id
            ]],
            Python::Doctest => return None,
        };

        let modules = recipe
            .files
            .keys()
            .filter(|it| it.ends_with(".py") && !it.starts_with('.'));
        let folders =
            BTreeSet::from_iter(modules.map(|it| it.rsplit_once('/').map_or(".", |it| it.0)));
        let libraries = recipe.tools.library_paths.iter().map(|it| it.display());
        let path = words![["."], Vec::from_iter(folders), Vec::from_iter(libraries)];
        Some(OwnRunner {
            command: words![recipe.tools.main, arguments],
            env: vec![("PYTHONPATH".into(), path.join(":"))],
        })
    }

    fn plan(&self, sources: &Sources, suite: &Suite) -> Result<Recipe> {
        let (name, text) = match self {
            Python::Unittest => ("fairmark_unittest.py", include_str!("fairmark_unittest.py")),
            Python::Pytest => ("fairmark_pytest.py", include_str!("fairmark_pytest.py")),
            Python::Doctest => ("fairmark_doctest.py", include_str!("fairmark_doctest.py")),
        };
        let settings = settings(sources, suite);

        let mut files = sources.files.clone();
        let own = [(name, text), ("suite.json", &settings)];
        for (name, text) in SHARED_MODULES.into_iter().chain(own) {
            files.insert(format!("{DRIVER_FOLDER}/{name}"), Blob::new(text));
        }

        let start = warm::start(sources, &format!("{DRIVER_FOLDER}/{name}"), &self.modules());
        Ok(sources.recipe(own_build(sources, suite), files, start))
    }

    fn can_follow_a_build(&self) -> bool {
        true
    }
}

/// The step of the table's `build` command, which cannot read the tests.
fn own_build(sources: &Sources, suite: &Suite) -> Option<Step> {
    let mut code = sources.clone();
    code.files.retain(|name, _| !suite.has(name));
    by_own_commands(&code, None).step
}

fn folder_of_pytest(interpreter: &str) -> Option<PathBuf> {
    let folder = tools::ask(Path::new(interpreter), &["-c", PRINT_FOLDER, "pytest"]).ok()?;
    (!folder.is_empty()).then(|| folder.into())
}

/// What the driver reads from `suite.json`.
fn settings(sources: &Sources, suite: &Suite) -> String {
    let mut code = Vec::from_iter(sources.files.keys());
    code.retain(|name| !suite.has(name) && name.ends_with(".py"));
    let mut named = code.clone();
    named.retain(|name| !sources.extras.contains(*name));

    let settings = json!({
        "roots": suite.roots,
        "suite": suite.files,
        "code": code,
        "named": named,
        "libraries": Vec::from_iter(sources.tools.library_paths.iter().map(|it| it.to_string_lossy())),
        "disguise": suite.disguise,
    });
    settings.to_string()
}
