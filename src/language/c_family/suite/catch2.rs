//! Catch2, installed or as a copy among the course's files.

use super::build::{self, Parts};
use super::{guards, installed, outline};
use crate::language::framework::{
    Compared, Driver, Found, Framework, Grouping, OwnRunner, Value, lacking,
};
use crate::language::plan::{Recipe, Sources, Suite, Tampering, Tools};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use regex::Regex;
use std::sync::LazyLock;

pub static CATCH2_3: Framework = Framework {
    name: "catch2",
    id: "catch2-3",
    title: "Catch2 3",
    system_packages: &["catch2"],
    companions: &[],
    grouping: Grouping::OneFile,
    outline: outline::definitions,
    driver: &Catch2::Three,
};

pub static CATCH2_2: Framework = Framework {
    id: "catch2-2",
    title: "Catch2 2",
    driver: &Catch2::Two,
    ..CATCH2_3
};

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(?:\w*TEST_CASE\w*|(?:CATCH_)?SCENARIO\w*)\s*\(").expect("a valid pattern")
});

static HEADER_OF_3: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"#\s*include\s*[<"][^\n]*catch_(?:test_macros|all|amalgamated|template)"#)
        .expect("a valid pattern")
});

/// It would compile all of Catch2 again, for each student.
static ASKS_FOR_MAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"#[ \t]*define[ \t]+CATCH_CONFIG_(?:MAIN|RUNNER)\b[^\n]*").expect("a valid pattern")
});

enum Catch2 {
    Two,
    Three,
}

impl Catch2 {
    /// The one header that has it all: in a course's own copy, and where it is installed.
    fn headers(&self) -> (&'static str, &'static str) {
        match self {
            Catch2::Two => ("catch.hpp", "catch2/catch.hpp"),
            Catch2::Three => ("catch_amalgamated.hpp", "catch2/catch_all.hpp"),
        }
    }

    fn own_copy<'a>(&self, mut names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
        names.find(|name| base_name(name) == self.headers().0)
    }
}

impl Driver for Catch2 {
    fn holds_tests(&self, name: &str, text: &str) -> bool {
        build::is_source(name) && !guards::is_frameworks(name) && TEST.is_match(text)
    }

    fn is_called_for(&self, name: &str, text: &str) -> bool {
        match self {
            Catch2::Two => self.holds_tests(name, text),
            Catch2::Three => HEADER_OF_3.is_match(text),
        }
    }

    fn locate(&self, tools: &mut Tools, course: &Files) -> Result<()> {
        installed::add_cpp_compiler(tools)?;
        let has_own_copy = self.own_copy(course.keys()).is_some();
        if has_own_copy || installed::add_prefix_with(self.headers().1, tools) {
            return Ok(());
        }

        Err(match self {
            Catch2::Two => lacking(
                CATCH2_2.title,
                "Run `sudo apt install catch2` on Debian 12 or Ubuntu 22.04, \
                 or put its catch.hpp among the suite's `sources`",
            ),
            Catch2::Three => lacking(
                CATCH2_3.title,
                "Run `sudo apt install catch2` on Debian 13 or Ubuntu 24.04, name its folder in \
                 CMAKE_PREFIX_PATH, or put catch_amalgamated.hpp and .cpp among the suite's \
                 `sources`",
            ),
        })
    }

    fn leave_out_impostors(&self, sources: &mut Sources, _: &Suite) -> Result<()> {
        guards::leave_out_impostors(sources);
        Ok(())
    }

    fn find_tampering(&self, sources: &Sources, suite: &Suite) -> Result<Option<Tampering>> {
        guards::find_tampering(sources, suite)
    }

    fn own_runner(&self, recipe: &Recipe, test: &Found) -> Option<OwnRunner> {
        let mut name = test.name.clone();
        for special in ['\\', ',', '[', ']', '*', '~', '"'] {
            name = name.replace(special, &format!("\\{special}"));
        }
        Some(OwnRunner::of_program(recipe, &[&name]))
    }

    fn plan(&self, sources: &Sources, suite: &Suite) -> Result<Recipe> {
        let mut sources = sources.clone();
        for (name, blob) in &mut sources.files {
            if build::is_source(name) && !guards::is_frameworks(name) {
                let text = blob.text()?;
                if ASKS_FOR_MAIN.is_match(&text) {
                    *blob = Blob::new(without_runner(name, &text));
                }
            }
        }

        let mut own_copy = sources.files.clone();
        own_copy.retain(|name, _| guards::is_frameworks(name));
        let (header, libraries) = match (self.own_copy(own_copy.keys()), self) {
            (Some(own), _) => (format!("\"{own}\""), vec![]),
            (None, Catch2::Two) => (format!("<{}>", self.headers().1), vec![]),
            (None, Catch2::Three) => (format!("<{}>", self.headers().1), vec!["-lCatch2"]),
        };

        let parts = Parts {
            framework: self,
            driver: include_str!("catch2_driver.cpp").replace("<catch2/catch.hpp>", &header),
            own_copy,
            libraries,
            keeps_suites_main: false,
        };
        build::plan(&sources, suite, &parts)
    }

    /// Catch2 puts the sign on a line of its own where a value is long. It escapes nothing.
    fn compared_in(&self, message: &str) -> Option<Compared> {
        let sign = if message.contains('\n') {
            "\n==\n"
        } else {
            " == "
        };
        let [left, right] = Vec::from_iter(message.split(sign)).try_into().ok()?;
        if left.starts_with("!(") || message.contains("{?}") {
            return None;
        }
        Some(Compared {
            left: value_of(left),
            right: value_of(right),
            is_left_expected: false,
            remark: None,
        })
    }
}

/// A `main` of the suite's own goes too, since it cannot compile without Catch2's runner.
fn without_runner(name: &str, text: &str) -> String {
    let mut text = ASKS_FOR_MAIN.replace_all(text, "").into_owned();
    let definitions = outline::definitions(name, &text).unwrap_or_default();
    if let Some(main) = definitions.iter().find(|it| it.name() == "main") {
        let line_ends = "\n".repeat(text[main.bytes.clone()].matches('\n').count());
        text.replace_range(main.bytes.clone(), &line_ends);
    }
    text
}

fn value_of(shown: &str) -> Value {
    let text = shown.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    Value {
        shown: shown.to_owned(),
        text: text.map(String::from),
    }
}
