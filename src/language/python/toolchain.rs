//! Building Python: the sources are checked for syntax, and the first is run.

use super::calls::DRIVERS_MODULES;
use super::counting::{self, METER};
use super::grammar::PythonGrammar;
use super::{impostors, warm};
use crate::language::plan::{
    Meter, Recipe, Sources, Step, StepKind, Tampering, Toolchain, Tools, argument, starting_source,
    tools, words,
};
use crate::store::Blob;
use crate::support::error::Result;

use std::path::Path;

/// A line each: the interpreter, where it is installed, and the folders of its library.
const PRINT_PLACES: &str =
    r"import sys; print(sys.executable, sys.base_prefix, *sys.path, sep='\n')";

/// So that a pool of processes has the same size on every machine, from Python 3.13 on.
const CORES: &str = "2";

const CHECK_SYNTAX: &str = "import sys
sys.tracebacklimit = 0
for name in sys.argv[1:]: compile(open(name, 'rb').read(), name, 'exec')";

pub struct Interpreter;

impl Toolchain for Interpreter {
    fn locate(&self) -> Result<Tools> {
        // What is on PATH is often a version manager's shim, which could not read its settings in
        // the sandbox.
        let advice = "Install Python 3: `sudo apt install python3` on Debian, Ubuntu or WSL";
        let on_path = tools::find("python3", advice)?;
        let places = tools::ask(&on_path, &["-I", "-c", PRINT_PLACES])?;
        let mut places = places.lines().map(Path::new);

        let mut tools = Tools::new(places.next().unwrap_or(&on_path), &[], "--version")?;
        tools.add_prefix(places.next().unwrap_or(Path::new("/usr")));
        tools.modules = places.flat_map(modules_in).collect();
        tools.set_env("PYTHON_CPU_COUNT", CORES);
        tools.set_env("PYTHONHASHSEED", "0");
        tools.set_env("PYTHONDONTWRITEBYTECODE", "1");
        tools.set_env("PYTHONUTF8", "1");
        Ok(tools)
    }

    fn leave_out_impostors(&self, sources: &mut Sources) -> Result<()> {
        impostors::leave_out(sources)
    }

    fn meter(&self) -> Option<&'static Meter> {
        Some(&METER)
    }

    fn find_escape(&self, sources: &Sources) -> Result<Option<Tampering>> {
        counting::find_escape(sources)
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        // The course's files are checked apart, so that a fault in one is not taken for the
        // student's.
        let scripts = sources
            .listed
            .iter()
            .filter(|name| name.ends_with(".py"))
            .cloned();
        let (students, courses): (Vec<String>, Vec<String>) =
            scripts.partition(|name| sources.is_students(name));
        let mut needs = vec![check_syntax(sources, &courses, Vec::new())?];
        needs.retain(|step| !step.files.is_empty());
        let step = check_syntax(sources, &students, needs)?;

        let mut files = sources.files.clone();
        if sources.is_probe {
            files.insert("fairmark.py".into(), Blob::new(include_str!("fairmark.py")));
        }

        if sources.is_counted() {
            files.extend([counting::meter_file()]);
        }

        let script = starting_source(sources, &PythonGrammar)?;
        let modules = if sources.program.makes_calls {
            &DRIVERS_MODULES[..]
        } else {
            &[]
        };
        Ok(sources.recipe(
            Some(step),
            files,
            warm::start(sources, &argument(script), modules),
        ))
    }
}

fn check_syntax(sources: &Sources, names: &[String], needs: Vec<Step>) -> Result<Step> {
    let scripts: Vec<String> = names.iter().map(|name| argument(name)).collect();
    let command = words![
        sources.tools.main,
        ["-I", "-S", "-c", CHECK_SYNTAX],
        scripts
    ];
    let files = sources.reachable_from(names, |_, _| false)?;
    Ok(sources.step(StepKind::Compile, command, files, needs, &[]))
}

pub fn modules_in(folder: &Path) -> Vec<String> {
    let mut modules = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let file = entry.file_name().to_string_lossy().into_owned();
        modules.extend(file.split('.').next().map(String::from));
    }
    modules.retain(|name| !name.starts_with("__"));
    modules
}
