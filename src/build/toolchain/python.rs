//! Python: the sources are checked for syntax, and the first is run.

use super::Toolchain;
use super::start::start;
use crate::build::recipe::{Recipe, Sources, Step, StepKind, argument, words};
use crate::build::tools::{self, Tools};
use crate::store::Blob;
use crate::support::error::Result;
use std::path::Path;

pub struct Python;

const HELPER: &str = include_str!("../helpers/fairmark.py");

const WHERE: &str = "import sys; print(sys.executable); print(sys.base_prefix)";
const CHECK_SYNTAX: &str = "import sys
sys.tracebacklimit = 0
for name in sys.argv[1:]: compile(open(name, 'rb').read(), name, 'exec')";

impl Toolchain for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn locate(&self) -> Result<Tools> {
        // What is on PATH is often a version manager's shim, which could not read its settings in the sandbox.
        let shim = tools::find(
            "python3",
            "Install Python 3: `sudo apt install python3` on Debian, Ubuntu or WSL",
        )?;
        let places = tools::ask(&shim, &["-I", "-c", WHERE])?;
        let (program, base) = places.split_once('\n').unwrap_or((&places, "/usr"));
        let mut tools = Tools::new(Path::new(program), &[], "--version")?;
        tools.add_prefix(Path::new(base));
        let env = [
            ("PYTHONHASHSEED", "0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONUTF8", "1"),
        ];
        tools
            .env
            .extend(env.map(|(name, value)| (name.into(), value.into())));
        Ok(tools)
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        // The course's files apart, so that a fault in one is not taken for the student's.
        let check = |students: bool, needs: Vec<Step>| -> Result<Step> {
            let mut names = sources.listed.clone();
            names.retain(|name| name.ends_with(".py") && sources.is_students(name) == students);
            let scripts: Vec<String> = names.iter().map(|name| argument(name)).collect();
            let command = words![
                sources.tools.main,
                ["-I", "-S", "-c", CHECK_SYNTAX],
                scripts
            ];
            Ok(sources.step(
                StepKind::Compile,
                command,
                sources.closure(&names, |_, _| false)?,
                needs,
                &[],
            ))
        };
        let courses = Some(check(false, Vec::new())?).filter(|step| !step.files.is_empty());
        let step = check(true, Vec::from_iter(courses))?;
        let mut files = sources.pool.clone();
        if sources.is_probe {
            files.insert("fairmark.py".into(), Blob::new(HELPER));
        }
        let is_main = |name: &str| {
            ["main.py", "__main__.py"]
                .iter()
                .any(|main| Path::new(name).ends_with(main))
        };
        let start = start(sources, "python", |name, text| {
            is_main(name) || text.contains("__main__")
        })?;
        let command = words![sources.tools.main, sources.program.flags, [argument(start)]];
        Ok(sources.recipe(Some(step), files, command, false))
    }

    fn canary(&self) -> (&'static str, &'static str) {
        ("canary.py", "pass\n")
    }
}
