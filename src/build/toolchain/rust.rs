//! Rust: one `rustc` run per program, whose first source is the crate root.

use super::Toolchain;
use super::start::start;
use crate::build::recipe::{Recipe, Sources, Step, StepKind, argument, words};
use crate::build::refers_to;
use crate::build::tools::{self, Tools};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use std::path::Path;

pub struct Rust;

const HELPER: &str = include_str!("../helpers/fairmark.rs");
const LIBRARY: &str = "libfairmark.rlib";

impl Toolchain for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn locate(&self) -> Result<Tools> {
        // What is on PATH is often rustup's shim, which could not read its settings in the sandbox.
        let shim = tools::find("rustc", "Install Rust with rustup")?;
        let real = Path::new(&tools::ask(&shim, &["--print", "sysroot"])?).join("bin/rustc");
        let mut tools = Tools::new(if real.exists() { &real } else { &shim }, &[], "-vV")?;
        tools.add(&tools::find(
            "cc",
            "Rust links through it: install gcc or clang",
        )?);
        tools.env.push(("CARGO_NET_OFFLINE".into(), "true".into()));
        Ok(tools)
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        let mut flags = sources.program.flags.clone();
        if !flags.iter().any(|flag| flag.starts_with("--edition")) {
            flags.push("--edition=2024".into());
        }
        // Without optimisation these checks are on anyway, and the plain build serves.
        if sources.sanitize
            && flags
                .iter()
                .any(|flag| flag == "-O" || flag.contains("opt-level"))
        {
            flags.push("-Cdebug-assertions".into());
        }
        let needs = Vec::from_iter(sources.is_probe.then(|| helper(sources)));
        flags.extend(needs.iter().map(|_| format!("--extern=fairmark={LIBRARY}")));
        let (root, binary) = (
            argument(start(sources, "rust", |_, text| text.contains("fn main"))?),
            sources.binary(),
        );
        let own = [
            "-Cstrip=symbols",
            "--crate-name=program",
            &root,
            "-o",
            &binary,
        ];
        let files = sources.closure(&sources.listed, refers_to)?;
        // The last word on a lint wins, so a spec's `-Dwarnings` must follow.
        let command = words![sources.tools.main, ["-Awarnings"], flags, own];
        let step = sources.step(StepKind::Compile, command, files, needs, &[&binary]);
        Ok(sources.recipe(Some(step), Files::new(), vec![format!("./{binary}")], false))
    }

    fn canary(&self) -> (&'static str, &'static str) {
        ("canary.rs", "fn main() {}\n")
    }
}

fn helper(sources: &Sources) -> Step {
    let files = Files::from([("fairmark.rs".into(), Blob::new(HELPER))]);
    let command = words![
        sources.tools.main,
        [
            "--edition=2021",
            "--crate-type=rlib",
            "-Copt-level=1",
            "fairmark.rs",
            "-o",
            LIBRARY
        ]
    ];
    Step {
        shared: true,
        ..sources.step(StepKind::Compile, command, files, Vec::new(), &[LIBRARY])
    }
}
