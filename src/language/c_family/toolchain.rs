//! Building C and C++: an object for each source and set of flags, and then a link.

use super::apart::Clashes;
use super::counting;
use super::examiner::EXAMINER;
use super::grammar::CGrammar;
use super::precompiled;
use super::sanitizer::{self, SANITIZER};
use crate::language::native;
use crate::language::plan::{
    BuildMode, Examiner, Meter, Recipe, Sanitizer, Sources, StartCommand, Step, StepKind,
    Tampering, Toolchain, Tools, argument, tools, words,
};
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use crate::support::files::base_name;

const HELPER_HEADER: &str = "fairmark.h";
const HELPER_SOURCE: &str = "fairmark.c";
const HELPER_OBJECT: &str = "fairmark.o";

pub static CC: Compiler = Compiler {
    variable: "CC",
    grammar: CGrammar::C,
    default: "cc",
    advice: "Install a C compiler: `sudo apt install gcc` on Debian, Ubuntu or WSL; \
             `xcode-select --install` on macOS",
};

pub static CXX: Compiler = Compiler {
    variable: "CXX",
    grammar: CGrammar::Cpp,
    default: "c++",
    advice: "Install a C++ compiler: `sudo apt install g++` on Debian, Ubuntu or WSL; \
             `xcode-select --install` on macOS",
};

pub struct Compiler {
    /// The environment variable that names it.
    variable: &'static str,
    default: &'static str,
    grammar: CGrammar,
    /// How to install it.
    advice: &'static str,
}

impl Toolchain for Compiler {
    fn locate(&self) -> Result<Tools> {
        let given = std::env::var(self.variable).unwrap_or_default();
        let given = shlex::split(&given).unwrap_or_default();
        let (compiler, first_arguments) = match given.split_first() {
            Some((compiler, rest)) => (compiler.as_str(), rest),
            None => (self.default, &[][..]),
        };

        let mut tools = Tools::new(
            &tools::find(compiler, self.advice)?,
            first_arguments,
            "--version",
        )?;
        // A wrapper that is named by its path may call the compiler of the same name.
        if compiler.contains('/') {
            tools.path.clear();
        }
        tools.set_env(self.variable, &tools.main.join(" "));
        Ok(tools)
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        Planner::new(sources, None)?.recipe()
    }

    fn typed_command(&self, tools: &Tools, flags: &[String], file: &str) -> Option<Vec<String>> {
        let (compiler, first_arguments) = tools.main.split_first()?;
        let mut flags = flags.to_vec();
        flags.retain(|flag| !is_linker_flag(flag));
        let rest = ["-c", &argument(file)];
        Some(words![[base_name(compiler)], first_arguments, flags, rest])
    }

    fn plan_apart(&self, sources: &Sources) -> Result<Option<Recipe>> {
        let mut files = sources.reachable_from(&sources.listed, may_include)?;
        if sources.is_probe {
            files.insert(HELPER_HEADER.into(), helper_header());
        }

        match Clashes::among(&files, HELPER_HEADER, sources, &self.grammar)? {
            Some(clashes) => Planner::new(sources, Some(clashes))?.recipe().map(Some),
            None => Ok(None),
        }
    }

    fn sanitizer(&self) -> Option<&'static Sanitizer> {
        Some(&SANITIZER)
    }

    fn examiner(&self) -> Option<&'static Examiner> {
        Some(&EXAMINER)
    }

    fn meter(&self) -> Option<&'static Meter> {
        Some(&native::METER)
    }

    fn find_escape(&self, sources: &Sources) -> Result<Option<Tampering>> {
        sanitizer::find_tampering(sources)
    }
}

/// What all the steps of one program share.
pub struct Planner<'a> {
    sources: &'a Sources<'a>,
    pub flags: Vec<String>,
    /// Whether student code is to be kept from steering the sanitizers.
    guards_sanitizers: bool,
    clashes: Option<Clashes>,
}

impl<'a> Planner<'a> {
    pub fn new(sources: &'a Sources, clashes: Option<Clashes>) -> Result<Planner<'a>> {
        let flags = match sources.mode {
            BuildMode::Plain => sources.program.flags.clone(),
            BuildMode::Sanitized => words![sources.program.flags, SANITIZER.flags],
            BuildMode::Counted => counting::link_flags(sources),
        };

        Ok(Planner {
            sources,
            flags,
            guards_sanitizers: sources.is_sanitized() && !sanitizer::is_steered_by_course(sources)?,
            clashes,
        })
    }

    fn recipe(&self) -> Result<Recipe> {
        let sources = self.sources;

        // The student's files come first: their errors are the ones worth reading.
        let mut names: Vec<&String> = sources.listed.iter().filter(|it| !is_header(it)).collect();
        names.sort_by_key(|name| !sources.is_students(name));

        let mut objects = Vec::new();
        for name in names {
            objects.push(self.compile(name)?);
        }
        if sources.is_probe {
            objects.push(compile_helper(sources));
        }
        if sources.is_counted() {
            objects.push(native::compile_meter(sources, &sources.tools.main)?);
        }

        let mut libraries = Vec::new();
        for name in &sources.archive {
            libraries.push(make_library(sources, self.compile(name)?));
        }

        let binary = sources.binary();
        let link = link(sources, objects, libraries, &self.flags, &binary);
        let start = StartCommand::plain(vec![format!("./{binary}")]);
        Ok(Recipe {
            has_address_sanitizer: sources.is_sanitized(),
            ..sources.recipe(Some(link), Files::new(), start)
        })
    }

    pub fn compile(&self, name: &str) -> Result<Step> {
        let sources = self.sources;
        let files = self.files_of(name)?;
        let is_guarded = self.guards_sanitizers && files.keys().any(|it| sources.is_students(it));

        let mut flags = self.flags.clone();
        flags.retain(|flag| !is_linker_flag(flag));
        if is_guarded || sources.is_counted() {
            flags.extend(sanitizer::flags_against_attributes());
        }
        if is_guarded && !self.flags.iter().any(|flag| may_link_a_caller(flag)) {
            flags.push(sanitizer::KEEP_NAMES_FROM_RUNTIME.into());
        }
        if sources.is_counted() {
            flags.push(counting::compile_flag(sources).into());
        }

        let object = object_name(name);
        let command = words![
            sources.tools.main,
            flags,
            ["-pipe", "-c", &argument(name), "-o", &object]
        ];
        let shortcut = precompiled::shortcut(sources, name, &files, &flags);

        let mut step = sources.step(StepKind::Compile, command, files, Vec::new(), &[&object]);
        step.shortcut = shortcut.map(Box::new);
        if is_guarded {
            step.find_tampering = Some(sanitizer::tampering_symbol);
        } else if sources.is_counted() && sources.is_students(name) {
            step.find_tampering = Some(counting::tampering_symbol);
        }
        Ok(step)
    }

    /// All that the compiler may read for one source.
    fn files_of(&self, source: &str) -> Result<Files> {
        let sources = self.sources;
        let mut files = sources.reachable_from(&[source.to_owned()], may_include)?;
        if sources.is_counted() {
            for (name, blob) in files
                .iter_mut()
                .filter(|(name, _)| sources.is_students(name))
            {
                *blob = counting::levelled(name, blob)?;
            }
        }
        if sources.is_students(source) {
            return Ok(files);
        }

        if sources.is_probe {
            files.insert(HELPER_HEADER.into(), helper_header());
        }
        if let Some(clashes) = &self.clashes {
            for (name, blob) in &mut files {
                if name == HELPER_HEADER || !sources.is_students(name) {
                    *blob = clashes.frame(blob)?;
                }
            }
        }
        Ok(files)
    }
}

fn helper_header() -> Blob {
    Blob::new(include_str!("fairmark.h"))
}

pub fn is_header(name: &str) -> bool {
    [".h", ".hh", ".hpp", ".hxx", ".tpp"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

fn is_linker_flag(flag: &str) -> bool {
    ["-l", "-L", "-Wl,"]
        .iter()
        .any(|start| flag.starts_with(start))
}

/// Whether a flag may bring in a shared library that calls the student's functions by name.
fn may_link_a_caller(flag: &str) -> bool {
    let is_standard = ["-lm", "-lpthread"].contains(&flag);
    (is_linker_flag(flag) && !is_standard) || flag == "-rdynamic" || flag.contains(".so")
}

/// Whether a directive in `text` may name this file. A comment that does costs only some reuse.
fn may_include(text: &str, name: &str) -> bool {
    text.match_indices(base_name(name)).any(|(at, _)| {
        let line_so_far = text[..at].rsplit('\n').next().unwrap_or_default();
        line_so_far.contains(['"', '<'])
    })
}

/// A name that no other source's object has, with no folder, and that no tool takes for an option
/// or a glob.
fn object_name(source: &str) -> String {
    let plain = source.replace(|c: char| !c.is_alphanumeric() && c != '.' && c != '_', "+");
    if plain == source && !source.contains('+') {
        return format!("{source}.o");
    }

    let start: String = plain.chars().take(50).collect();
    let hash = Digest::of_bytes(source.as_bytes()).number();
    format!("{start}+{hash:016x}.o")
}

/// The helper is not instrumented itself. In a sanitized build, it counts allocations through the
/// sanitizer's hooks.
fn compile_helper(sources: &Sources) -> Step {
    let files = Files::from([
        (HELPER_HEADER.into(), helper_header()),
        (HELPER_SOURCE.into(), Blob::new(include_str!("fairmark.c"))),
    ]);
    let mode = match sources.mode {
        BuildMode::Plain => "-DFM_PLAIN",
        BuildMode::Sanitized => "-DFM_SANITIZED",
        BuildMode::Counted => "-DFM_COUNTED",
    };
    let command = words![
        sources.tools.main,
        ["-x", "c", "-O1", "-fno-builtin", mode],
        ["-c", HELPER_SOURCE, "-o", HELPER_OBJECT]
    ];

    let mut step = sources.step(
        StepKind::Compile,
        command,
        files,
        Vec::new(),
        &[HELPER_OBJECT],
    );
    step.is_shared = true;
    step
}

/// A library of one object. If that does not compile, a program that does not use it still links.
pub fn make_library(sources: &Sources, object: Step) -> Step {
    let library = format!("{}.a", object.makes[0]);
    let command = words![["ar", "rcs", &library], object.makes];

    let mut step = sources.step(
        StepKind::Link,
        command,
        Files::new(),
        vec![object],
        &[&library],
    );
    step.is_optional = true;
    step
}

pub fn link(
    sources: &Sources,
    objects: Vec<Step>,
    libraries: Vec<Step>,
    flags: &[String],
    binary: &str,
) -> Step {
    // The libraries are named twice, so that each can use any other.
    let inputs: Vec<&String> = objects
        .iter()
        .chain(&libraries)
        .chain(&libraries)
        .flat_map(|step| &step.makes)
        .collect();
    let first = match sources.mode {
        BuildMode::Plain => &[],
        BuildMode::Sanitized | BuildMode::Counted => sanitizer::LINK_FLAGS,
    };
    let command = words![
        sources.tools.main,
        first,
        inputs,
        flags,
        ["-lm", "-o", binary]
    ];

    let needs = objects.into_iter().chain(libraries).collect();
    sources.step(StepKind::Link, command, Files::new(), needs, &[binary])
}
