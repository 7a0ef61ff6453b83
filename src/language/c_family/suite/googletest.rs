//! GoogleTest, with GoogleMock.

use super::build::{self, Parts};
use super::{guards, installed, outline};
use crate::language::framework::{
    Compared, Driver, Found, Framework, Grouping, OwnRunner, Request, lacking,
};
use crate::language::plan::{Recipe, Sources, Suite, Tampering, Tools};
use crate::store::Files;
use crate::support::error::Result;
use regex::Regex;
use std::sync::LazyLock;

pub static GOOGLETEST: Framework = Framework {
    name: "googletest",
    id: "googletest",
    title: "GoogleTest",
    system_packages: &["libgtest-dev", "libgmock-dev"],
    companions: &[],
    grouping: Grouping::OneFile,
    outline: outline::definitions,
    driver: &GoogleTest,
};

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(?:TYPED_)?TEST(?:_F|_P)?\s*\(").expect("a valid pattern")
});

/// Each side is an expression, and then its value unless that reads the same. The test's own
/// words may follow.
static EQUALITY: LazyLock<Regex> = LazyLock::new(|| {
    let side = r"\n  (.*)(?:\n    Which is: (.*))?";
    Regex::new(&format!(
        r"^Expected equality of these values:{side}{side}(?:\nWith diff|\n(\S(?s:.*))|\s*$)"
    ))
    .expect("a valid pattern")
});

struct GoogleTest;

impl Driver for GoogleTest {
    fn holds_tests(&self, name: &str, text: &str) -> bool {
        build::is_source(name) && TEST.is_match(text)
    }

    fn locate(&self, tools: &mut Tools, _: &Files) -> Result<()> {
        installed::add_cpp_compiler(tools)?;
        if !installed::add_prefix_with("gtest/gtest.h", tools) {
            let how = "Run `sudo apt install libgtest-dev libgmock-dev` on Debian, Ubuntu or WSL, \
                       or name its folder in CMAKE_PREFIX_PATH";
            return Err(lacking(GOOGLETEST.title, how));
        }
        Ok(())
    }

    fn leave_out_impostors(&self, sources: &mut Sources, _: &Suite) -> Result<()> {
        guards::leave_out_impostors(sources);
        Ok(())
    }

    fn find_tampering(&self, sources: &Sources, suite: &Suite) -> Result<Option<Tampering>> {
        guards::find_tampering(sources, suite)
    }

    fn own_runner(&self, recipe: &Recipe, test: &Found) -> Option<OwnRunner> {
        let filter = format!("--gtest_filter={}", test.id);
        Some(OwnRunner::of_program(
            recipe,
            &[&filter, "--gtest_also_run_disabled_tests"],
        ))
    }

    fn plan(&self, sources: &Sources, suite: &Suite) -> Result<Recipe> {
        let mut libraries = vec!["-lgtest", "-pthread"];
        for name in &suite.files {
            if sources.files[name].text()?.contains("gmock/") && libraries[0] != "-lgmock" {
                libraries.insert(0, "-lgmock");
            }
        }

        let parts = Parts {
            framework: self,
            driver: include_str!("googletest_driver.cpp").into(),
            own_copy: Files::new(),
            libraries,
            keeps_suites_main: true,
        };
        build::plan(sources, suite, &parts)
    }

    fn arguments(&self, request: &Request) -> Vec<String> {
        if request.is_for_a_list() {
            return Vec::new();
        }
        // A name has no character that a filter would give a meaning.
        let mut arguments = vec![format!("--gtest_filter={}", request.ids.join(":"))];
        if request.runs_disabled {
            arguments.push("--gtest_also_run_disabled_tests".into());
        }
        arguments
    }

    fn compared_in(&self, message: &str) -> Option<Compared> {
        let found = EQUALITY.captures(message)?;
        let left = found.get(2).or(found.get(1))?;
        let right = found.get(4).or(found.get(3))?;
        Some(Compared::of(left.as_str(), right.as_str()).with_remark(found.get(5)))
    }
}
