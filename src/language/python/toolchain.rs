//! Building Python: the sources are checked for syntax, and the first is run.

use super::grammar::PythonGrammar;
use crate::language::plan::{
    Recipe, Sources, StartCommand, Step, StepKind, Toolchain, Tools, argument, starting_source,
    tools, words,
};
use crate::store::Blob;
use crate::support::error::Result;
use crate::support::files::base_name;
use std::path::Path;

const PRINT_PLACES: &str = "import sys; print(sys.executable); print(sys.base_prefix)";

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
        let (program, base_prefix) = places.split_once('\n').unwrap_or((&places, "/usr"));

        let mut tools = Tools::new(Path::new(program), &[], "--version")?;
        tools.add_prefix(Path::new(base_prefix));
        tools.set_env("PYTHONHASHSEED", "0");
        tools.set_env("PYTHONDONTWRITEBYTECODE", "1");
        tools.set_env("PYTHONUTF8", "1");
        Ok(tools)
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

        let script = starting_source(sources, &PythonGrammar, has_main)?;
        let command = words![
            sources.tools.main,
            sources.program.flags,
            [argument(script)]
        ];
        Ok(sources.recipe(Some(step), files, StartCommand::plain(command)))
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

fn has_main(name: &str, text: &str) -> bool {
    matches!(base_name(name), "main.py" | "__main__.py") || text.contains("__main__")
}
