//! Tells the two JUnits apart, finds their jars, and reads their messages.

use super::{build, outline};
use crate::language::framework::{Compared, Driver, Framework, Grouping, lacking};
use crate::language::plan::{Recipe, Sources, Suite, Tools};
use crate::results::Choice;
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub static JUNIT_5: Framework = Framework {
    name: "junit",
    id: "junit5",
    title: "JUnit 5",
    system_packages: &["junit5"],
    companions: &[],
    grouping: Grouping::AllFiles,
    outline: outline::definitions,
    driver: &JUnit::Five,
};

pub static JUNIT_4: Framework = Framework {
    id: "junit4",
    title: "JUnit 4",
    system_packages: &["junit4"],
    driver: &JUnit::Four,
    ..JUNIT_5
};

const DEBIAN_JARS: &str = "/usr/share/java";

/// A class of one of these names would be found before the one that `import org.junit.*` means.
const FRAMEWORK_CLASSES: [&str; 5] = [
    "Assert.java",
    "Assertions.java",
    "Assume.java",
    "Assumptions.java",
    "Test.java",
];

static TEST: LazyLock<Regex> = LazyLock::new(|| {
    let annotation =
        r"@(?:[\w.]+\.)?(?:(?:Parameterized|Repeated)?Test(?:Factory|Template)?|Theory)";
    let heir = r"class\s+\w*Tests?\s+extends|extends\s+(?:junit\.framework\.)?TestCase";
    Regex::new(&format!(r"{annotation}\b|{heir}")).expect("a valid pattern")
});

static EXPECTED_BUT_WAS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(?:(.*?) )?expected: ?<(.*)> but was: ?<(.*)>$").expect("a valid pattern")
});

enum JUnit {
    Four,
    Five,
}

impl Driver for JUnit {
    fn holds_tests(&self, name: &str, text: &str) -> bool {
        name.ends_with(".java") && TEST.is_match(text)
    }

    fn is_called_for(&self, name: &str, text: &str) -> bool {
        let package = match self {
            JUnit::Four => "junit.",
            JUnit::Five => "org.junit.jupiter",
        };
        self.holds_tests(name, text) && text.contains(package)
    }

    fn locate(&self, tools: &mut Tools, course: &Files) -> Result<()> {
        let mut own: Vec<PathBuf> = course.keys().map(PathBuf::from).collect();
        own.extend(tools.library_paths.iter().cloned());

        match self {
            JUnit::Four if has_jar(&own, r"junit(?:-?4.*)?") => Ok(()),
            JUnit::Four => add_installed(tools, &["junit4", "hamcrest"], &JUNIT_4),
            JUnit::Five if has_jar(&own, "junit-platform-(?:launcher|console-standalone).*") => {
                Ok(())
            }
            JUnit::Five if has_jar(&own, "junit-jupiter.*") => {
                let how = "Add org.junit.platform:junit-platform-launcher to the spec's \
                           `dependencies`, in the version that goes with its junit-jupiter";
                Err(lacking("JUnit 5's launcher", how))
            }
            JUnit::Five => {
                // Debian's jars name those that they need.
                let jars = [
                    "junit-jupiter-api",
                    "junit-jupiter-engine",
                    "junit-jupiter-params",
                    "junit-platform-launcher",
                    "junit-vintage-engine",
                ];
                add_installed(tools, &jars, &JUNIT_5)
            }
        }
    }

    fn leave_out_impostors(&self, sources: &mut Sources, _: &Suite) -> Result<()> {
        for file in sources.extras.clone() {
            if FRAMEWORK_CLASSES.contains(&base_name(&file)) {
                let note = Choice::SteersFramework { file: file.clone() };
                sources.leave_out(&file, Some(note));
            }
        }
        Ok(())
    }

    fn plan(&self, sources: &Sources, suite: &Suite) -> Result<Recipe> {
        let driver = match self {
            JUnit::Four => ("JUnit4Driver", include_str!("JUnit4Driver.java")),
            JUnit::Five => ("JUnit5Driver", include_str!("JUnit5Driver.java")),
        };
        build::plan(sources, suite, self, driver)
    }

    fn compared_in(&self, message: &str) -> Option<Compared> {
        let found = EXPECTED_BUT_WAS.captures(message)?;
        Some(Compared {
            is_left_expected: true,
            ..Compared::of(&found[2], &found[3]).with_remark(found.get(1))
        })
    }
}

/// `pattern` is for a jar's name, after any group that Maven has put before it.
fn has_jar(paths: &[PathBuf], pattern: &str) -> bool {
    let name = Regex::new(&format!(r"(?:^|[/.]){pattern}\.jar$")).expect("a valid pattern");
    paths.iter().any(|it| name.is_match(&it.to_string_lossy()))
}

fn add_installed(tools: &mut Tools, names: &[&str], framework: &Framework) -> Result<()> {
    for name in names {
        let jar = Path::new(DEBIAN_JARS).join(format!("{name}.jar"));
        if !jar.exists() {
            let how = format!(
                "Run `sudo apt install {}` on Debian, Ubuntu or WSL, \
                 or list its jars in the spec's `dependencies`",
                framework.system_packages[0]
            );
            return Err(lacking(framework.title, &how));
        }
        tools.library_paths.push(jar);
    }
    Ok(())
}
