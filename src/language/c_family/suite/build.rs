//! Builds one file of C++ tests into a program, with the code under test and a driver. The driver,
//! which may hold all of the framework, is compiled once for a class.

use super::guards::is_frameworks;
use crate::language::c_family::grammar::CGrammar;
use crate::language::c_family::sanitizer::is_code;
use crate::language::c_family::toolchain::{Planner, is_header, link, make_library};
use crate::language::framework::Driver;
use crate::language::plan::{
    BuildMode, Program, Recipe, Sources, StartCommand, Step, Suite, Tools,
};
use crate::language::syntax::Grammar;
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text;
use std::collections::BTreeSet;
use std::sync::Arc;

const DRIVER: &str = "fairmark_driver.cpp";
const BINARY: &str = "fairmark_tests";

/// What differs between frameworks.
pub struct Parts<'a> {
    pub framework: &'a dyn Driver,
    pub driver: String,
    /// The framework's files, if the course has a copy of them.
    pub own_copy: Files,
    pub libraries: Vec<&'a str>,
    /// A `main` among the suite's files takes the place of the driver's.
    pub keeps_suites_main: bool,
}

pub fn is_source(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    is_code(name) && extension.starts_with('c')
}

pub fn plan(sources: &Sources, suite: &Suite, parts: &Parts) -> Result<Recipe> {
    let mut cpp_tools = Tools::clone(&sources.tools);
    cpp_tools.main.clone_from(&sources.tools.test_compiler);
    let plan = Plan {
        sources,
        suite,
        parts,
        cpp_tools: Arc::new(cpp_tools),
    };

    let mut objects = Vec::new();
    let mut libraries = Vec::new();
    for name in plan.to_compile()? {
        let object = plan.compile(name)?;
        if suite.is_lean && !suite.roots.contains(name) && !plan.has_suites_main(name)? {
            libraries.push(make_library(sources, object));
        } else {
            objects.push(object);
        }
    }
    objects.extend(plan.compile_framework()?);

    let mut linking = sources.clone();
    linking.tools = Arc::clone(&plan.cpp_tools);
    let mut flags = Planner::new(sources, None)?.flags;
    flags.retain(|flag| !is_only_for_c(flag));
    flags.extend(sources.tools.library_flags.iter().cloned());
    flags.extend(text::owned(&parts.libraries));
    let step = link(&linking, objects, libraries, &flags, BINARY);

    let mut data = sources.files.clone();
    data.retain(|name, _| !is_code(name));
    let start = StartCommand::plain(vec![format!("./{BINARY}")]);
    Ok(Recipe {
        has_address_sanitizer: sources.is_sanitized(),
        ..sources.recipe(Some(step), data, start)
    })
}

struct Plan<'a> {
    sources: &'a Sources<'a>,
    suite: &'a Suite,
    parts: &'a Parts<'a>,
    cpp_tools: Arc<Tools>,
}

impl Plan<'_> {
    /// The code under test comes first, since its errors are the ones worth reading. Other files of
    /// tests are left out, and so is a source that is included in one of these.
    fn to_compile(&self) -> Result<Vec<&String>> {
        let mut names = Vec::new();
        let mut includes = String::new();
        for (name, blob) in &self.sources.files {
            if !is_code(name) || is_frameworks(name) {
                continue;
            }
            let source = blob.text()?;
            if self.parts.framework.holds_tests(name, &source) && !self.suite.roots.contains(name) {
                continue;
            }
            let directives = source.lines().filter(|it| it.trim_start().starts_with('#'));
            includes.extend(directives);
            if is_source(name) {
                names.push(name);
            }
        }

        names.retain(|name| {
            let [quoted, below] = ['"', '/'].map(|start| format!("{start}{}\"", base_name(name)));
            self.suite.roots.contains(name)
                || !(includes.contains(&quoted) || includes.contains(&below))
        });
        names.sort_by_key(|name| self.suite.has(name));
        Ok(names)
    }

    fn has_suites_main(&self, name: &str) -> Result<bool> {
        if !self.parts.keeps_suites_main || !self.suite.has(name) {
            return Ok(false);
        }
        let parsed = CGrammar::Cpp.parse(self.sources.files[name].text()?);
        Ok(parsed.is_some_and(|parsed| CGrammar::Cpp.has_main(name, &parsed)))
    }

    fn compile(&self, name: &str) -> Result<Step> {
        let mut flags = self.sources.program.flags.clone();
        flags.extend(self.sources.tools.library_flags.iter().cloned());
        flags.extend(self.header_folders());

        // A `main` that a student has left in gets another name, and so needs no `return`.
        if !self.has_suites_main(name)? {
            let own_name = Digest::of(&name).number();
            flags.push(format!("-Dmain=fairmark_main_{own_name:x}"));
            if self.sources.files[name].text()?.contains("main") {
                flags.push("-Wno-error=return-type".into());
            }
        }
        // Where hidden tests are taken out, a helper may be left unused.
        if self.suite.has(name) {
            flags.push("-w".into());
        }
        self.compile_with(name, flags, self.sources.clone())
    }

    fn compile_with(&self, name: &str, mut flags: Vec<String>, sources: Sources) -> Result<Step> {
        let is_cpp = !name.ends_with(".c");
        if is_cpp {
            flags.retain(|flag| !is_only_for_c(flag));
        }
        let program = Program {
            flags,
            ..Program::default()
        };

        let mut sources: Sources = sources;
        sources.program = &program;
        if is_cpp {
            sources.tools = Arc::clone(&self.cpp_tools);
        }
        Planner::new(&sources, None)?.compile(name)
    }

    /// So that a test in a folder of its own finds the headers, as it did under CMake.
    fn header_folders(&self) -> Vec<String> {
        let mut folders = BTreeSet::from(["."]);
        for name in self.sources.files.keys().filter(|it| is_header(it)) {
            folders.extend(name.match_indices('/').map(|(end, _)| &name[..end]));
        }
        // Those in angle brackets are looked for last, so that none can pass for the system's.
        let flags = folders
            .iter()
            .map(|it| [format!("-iquote{it}"), format!("-idirafter{it}")]);
        flags.flatten().collect()
    }

    /// The driver, and any source of the course's copy of the framework. They are never sanitized
    /// or optimised, so that one build serves all checks.
    fn compile_framework(&self) -> Result<Vec<Step>> {
        let mut sources = self.sources.clone();
        sources.mode = BuildMode::Plain;
        sources.students.clear();
        sources.files = self.parts.own_copy.clone();
        sources.files.extend([
            (DRIVER.into(), Blob::new(&self.parts.driver)),
            ("records.hpp".into(), Blob::new(include_str!("records.hpp"))),
        ]);

        let mut flags = self.sources.program.flags.clone();
        flags.retain(|flag| {
            ["-std", "-D", "-I/", "-m"]
                .iter()
                .any(|it| flag.starts_with(it))
        });
        flags.extend(sources.tools.library_flags.iter().cloned());
        flags.push("-DCATCH_AMALGAMATED_CUSTOM_MAIN".into());

        let names = sources.files.keys().filter(|name| is_source(name));
        names
            .map(|name| self.compile_with(name, flags.clone(), sources.clone()))
            .collect()
    }
}

fn is_only_for_c(flag: &str) -> bool {
    flag == "-ansi" || (flag.starts_with("-std=") && !flag.contains("++"))
}
