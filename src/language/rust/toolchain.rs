//! Building Rust: one `rustc` run for each program, whose first source is the crate root.

use super::grammar::RustGrammar;
use crate::language::names::refers_to;
use crate::language::native::{self, METER_OBJECT};
use crate::language::plan::{
    Meter, Recipe, Sanitizer, Sources, StartCommand, Step, StepKind, Tampering, Toolchain, Tools,
    argument, find_word, starting_source, tools, words,
};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const HELPER: [(&str, &str); 1] = [("fairmark.rs", include_str!("fairmark.rs"))];
const HELPER_LIBRARY: &str = "libfairmark.rlib";

const DRIVER: [(&str, &str); 2] = [
    ("fairmark_calls.rs", include_str!("calls/fairmark_calls.rs")),
    (
        "fairmark_values.rs",
        include_str!("calls/fairmark_values.rs"),
    ),
];
const DRIVER_LIBRARY: &str = "libfairmark_calls.rlib";

/// It turns the overflow checks on, too.
const CHECKS: &str = "-Cdebug-assertions";

static SANITIZER: Sanitizer = Sanitizer {
    compilers: &["rustc"],
    variables: &[],
    flags: &[CHECKS, "-Coverflow-checks"],
    first_flags: &[],
    has_address_sanitizer: false,
    find_tampering: |_| Ok(None),
};

/// They follow the spec's own, and so have the last word. The meter needs each block's line, and
/// each function's frame.
const COUNTING: [&str; 9] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-trace-pc",
    "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
    "-Cdebuginfo=line-tables-only",
    "-Cforce-frame-pointers",
    "-Cstrip=none",
    "-Clto=off",
    "-Ccodegen-units=1",
];

static METERS_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b__(?:sanitizer|fairmark)_\w+").expect("a valid pattern"));

pub struct Rustc;

impl Toolchain for Rustc {
    fn locate(&self) -> Result<Tools> {
        // What is on PATH is often rustup's shim, which could not read its settings in the sandbox.
        let on_path = tools::find("rustc", "Install Rust with rustup")?;
        let real = Path::new(&tools::ask(&on_path, &["--print", "sysroot"])?).join("bin/rustc");
        let rustc = if real.exists() { real } else { on_path };

        let mut tools = Tools::new(&rustc, &[], "-vV")?;
        tools.add(&tools::find(
            "cc",
            "Rust links through it: install gcc or clang",
        )?);
        tools.set_env("CARGO_NET_OFFLINE", "true");
        Ok(tools)
    }

    /// `mod tick;` is an error where there are both `tick.rs` and `tick/mod.rs`.
    fn leave_out_impostors(&self, sources: &mut Sources) -> Result<()> {
        for courses in Vec::from_iter(sources.course_files().cloned()) {
            let other = match courses.strip_suffix("/mod.rs") {
                Some(module) => format!("{module}.rs"),
                None => format!("{}/mod.rs", courses.trim_end_matches(".rs")),
            };
            if courses.ends_with(".rs") && sources.extras.contains(&other) {
                sources.prefer(&courses, &other);
            }
        }
        Ok(())
    }

    fn builds_every_source(&self) -> bool {
        false
    }

    fn sanitizer(&self) -> Option<&'static Sanitizer> {
        Some(&SANITIZER)
    }

    fn meter(&self) -> Option<&'static Meter> {
        Some(&native::METER)
    }

    fn find_escape(&self, sources: &Sources) -> Result<Option<Tampering>> {
        find_word(
            sources,
            &RustGrammar,
            |name| name.ends_with(".rs"),
            &METERS_NAME,
        )
    }

    fn typed_command(&self, _: &Tools, flags: &[String], file: &str) -> Option<Vec<String>> {
        Some(words![["rustc"], with_edition(flags), [argument(file)]])
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        // A crate is built in one step. So programs of the same probe share that, under one name.
        let name = if sources.is_probe {
            "probe"
        } else {
            sources.name
        };
        let sources = &Sources {
            name,
            ..sources.clone()
        };

        let mut flags = with_edition(&sources.program.flags);
        // Without optimisation these checks are on anyway, and the plain build serves.
        let is_optimised = flags
            .iter()
            .any(|flag| flag == "-O" || flag.contains("opt-level"));
        if sources.is_sanitized() && is_optimised {
            flags.push(CHECKS.into());
        }

        flags.extend(sources.tools.library_flags.iter().cloned());

        let mut needs = Vec::new();
        if sources.is_probe {
            needs.push(compile_helper(sources));
            flags.push(format!("--extern=fairmark={HELPER_LIBRARY}"));
        }

        if sources.program.makes_calls {
            needs.push(compile_library(
                sources,
                &DRIVER,
                "--cfg=plain",
                DRIVER_LIBRARY,
            ));
            flags.push(format!("--extern=fairmark_calls={DRIVER_LIBRARY}"));
        }

        if sources.is_counted() {
            needs.push(native::compile_meter(sources, &["cc".into()])?);
            flags.extend(words![COUNTING, [format!("-Clink-arg={METER_OBJECT}")]]);
        } else {
            flags.push("-Cstrip=symbols".into());
        }

        let root = starting_source(sources, &RustGrammar)?;
        let binary = sources.binary();
        // The last word on a lint wins, so a spec's `-Dwarnings` must follow ours.
        let command = words![
            sources.tools.main,
            ["-Awarnings"],
            flags,
            ["--crate-name=program"],
            [&argument(root), "-o", &binary],
        ];

        let files = sources.reachable_from(&sources.listed, refers_to)?;
        let step = sources.step(StepKind::Compile, command, files, needs, &[&binary]);
        let start = StartCommand::plain(vec![format!("./{binary}")]);
        Ok(sources.recipe(Some(step), Files::new(), start))
    }
}

fn with_edition(flags: &[String]) -> Vec<String> {
    let mut flags = flags.to_vec();
    if !flags.iter().any(|flag| flag.starts_with("--edition")) {
        flags.push("--edition=2024".into());
    }
    flags
}

fn compile_helper(sources: &Sources) -> Step {
    let mode = if sources.is_counted() {
        "--cfg=counted"
    } else {
        "--cfg=plain"
    };
    compile_library(sources, &HELPER, mode, HELPER_LIBRARY)
}

/// Of fairmark's own files, of which the first is the root.
fn compile_library(sources: &Sources, own: &[(&str, &str)], mode: &str, library: &str) -> Step {
    let files = Files::from_iter(
        own.iter()
            .map(|(name, text)| (name.to_string(), Blob::new(*text))),
    );
    let command = words![
        sources.tools.main,
        ["--edition=2021", "--crate-type=rlib", "-Copt-level=1", mode],
        [own[0].0, "-o", library],
    ];

    let mut step = sources.step(StepKind::Compile, command, files, Vec::new(), &[library]);
    step.is_shared = true;
    step.is_ours = true;
    step
}
