//! C and C++: an object per source and set of flags, then a link.

use super::{Toolchain, preamble};
use crate::build::recipe::{Recipe, Shortcut, Sources, Step, StepKind, argument, words};
use crate::build::tools::{self, Tools};
use crate::store::{Blob, Files};
use crate::support::error::Result;

pub struct CFamily {
    name: &'static str,
    /// The variable that names the compiler, and the compiler when it is not set.
    variable: &'static str,
    compiler: &'static str,
    canary: &'static str,
    install: &'static str,
}

pub const C: CFamily = CFamily {
    name: "c",
    variable: "CC",
    compiler: "cc",
    canary: "canary.c",
    install: "Install a C compiler: `sudo apt install gcc` on Debian, Ubuntu or WSL; `xcode-select --install` on macOS",
};

pub const CPP: CFamily = CFamily {
    name: "cpp",
    variable: "CXX",
    compiler: "c++",
    canary: "canary.cpp",
    install: "Install a C++ compiler: `sudo apt install g++` on Debian, Ubuntu or WSL; `xcode-select --install` on macOS",
};

const HEADER: (&str, &str) = ("fairmark.h", include_str!("../helpers/fairmark.h"));
const HELPER: (&str, &str) = ("fairmark.c", include_str!("../helpers/fairmark.c"));

const SANITIZE: &[&str] = &[
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
];

const CANARY: &str = "#include <stdlib.h>
static void *volatile block;
int main(int argc, char **argv) {
  int i;
  (void)argv;
  for (i = 0; i < 64; i++) {
    block = malloc(64);
    if (argc < 2) free(block);
  }
  return 0;
}
";

impl Toolchain for CFamily {
    fn name(&self) -> &'static str {
        self.name
    }

    fn locate(&self) -> Result<Tools> {
        let given = std::env::var(self.variable)
            .ok()
            .and_then(|value| shlex::split(&value))
            .unwrap_or_default();
        let (compiler, first) = given
            .split_first()
            .map_or((self.compiler, &[][..]), |(name, rest)| (name, rest));
        let mut tools = Tools::new(&tools::find(compiler, self.install)?, first, "--version")?;
        // A wrapper that is named by its path may call the compiler of the same name.
        if compiler.contains('/') {
            tools.path.clear();
        }
        tools.env.push((self.variable.into(), tools.main.join(" ")));
        Ok(tools)
    }

    fn plan(&self, sources: &Sources) -> Result<Recipe> {
        let flags = words![
            sources.program.flags,
            if sources.sanitize { SANITIZE } else { &[] }
        ];
        let mut names: Vec<&String> = sources
            .listed
            .iter()
            .filter(|name| !is_header(name))
            .collect();
        // The student's files first: their errors are the ones worth reading.
        names.sort_by_key(|name| !sources.is_students(name));
        let mut needs = names
            .iter()
            .map(|name| compile(sources, name, &flags))
            .collect::<Result<Vec<Step>>>()?;
        if sources.is_probe {
            needs.push(helper(sources));
        }
        let mut inputs: Vec<String> = needs.iter().map(|step| step.makes[0].clone()).collect();
        for name in &sources.archive {
            let object = compile(sources, name, &flags)?;
            let library = format!("{}.a", object.makes[0]);
            let command = words![["ar", "rcs", &library], object.makes];
            needs.push(Step {
                optional: true,
                ..sources.step(
                    StepKind::Link,
                    command,
                    Files::new(),
                    vec![object],
                    &[&library],
                )
            });
            inputs.push(library);
        }
        // A second pass lets one archive use another.
        inputs.extend_from_within(inputs.len() - sources.archive.len()..);
        let binary = sources.binary();
        let command = words![sources.tools.main, inputs, flags, ["-lm", "-o", &binary]];
        let link = sources.step(StepKind::Link, command, Files::new(), needs, &[&binary]);
        Ok(sources.recipe(
            Some(link),
            Files::new(),
            vec![format!("./{binary}")],
            sources.sanitize,
        ))
    }

    fn canary(&self) -> (&'static str, &'static str) {
        (self.canary, CANARY)
    }
}

fn is_header(name: &str) -> bool {
    [".h", ".hh", ".hpp", ".hxx", ".tpp"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Whether a directive in `text` may name this file. A comment that does costs only some reuse.
fn includes(text: &str, name: &str) -> bool {
    let base = name.rsplit('/').next().unwrap_or(name);
    text.match_indices(base).any(|(at, _)| {
        let before = text[..at].trim_end_matches(|c: char| c != '"' && c != '<' && c != '\n');
        before.ends_with(['"', '<'])
    })
}

fn compile(sources: &Sources, name: &str, flags: &[String]) -> Result<Step> {
    let mut files = sources.closure(&[name.to_owned()], includes)?;
    if sources.is_probe && !sources.is_students(name) {
        files.insert(HEADER.0.into(), Blob::new(HEADER.1));
    }
    let safe: String = name
        .chars()
        .map(|c| {
            if c.is_alphanumeric() || c == '.' || c == '_' {
                c
            } else {
                '+'
            }
        })
        .collect();
    let object = format!("{safe}.o");
    let flags: Vec<&String> = flags
        .iter()
        .filter(|flag| !["-l", "-L", "-Wl,"].iter().any(|p| flag.starts_with(p)))
        .collect();
    let command = words![
        sources.tools.main,
        flags,
        ["-pipe", "-c", &argument(name), "-o", &object]
    ];
    let shortcut = precompiled_header(sources, name, &files, &flags).map(Box::new);
    Ok(Step {
        shortcut,
        ..sources.step(StepKind::Compile, command, files, Vec::new(), &[&object])
    })
}

/// Only for g++, whose precompiled headers can be moved, and only where no flag can change what an include means.
fn precompiled_header(
    sources: &Sources,
    name: &str,
    files: &Files,
    flags: &[&String],
) -> Option<Shortcut> {
    const NAME: &str = ".fairmark-preamble.hpp";
    let is_plain = |flag: &&String| {
        ["-std=", "-O", "-W", "-g", "-f", "-pedantic", "-pthread"]
            .iter()
            .any(|start| flag.starts_with(start))
            && !flag.starts_with("-Wp,")
    };
    let is_gcc = sources.tools.identity.contains("Free Software Foundation")
        && sources.tools.main.len() == 1;
    if !is_gcc || !name.ends_with(".cpp") || !flags.iter().all(is_plain) {
        return None;
    }
    let headers = preamble::leading_includes(name, |name| files.get(name)?.text().ok());
    // The C headers are too quick to read for it to pay.
    headers.iter().find(|header| {
        !header.contains('.') && !header.starts_with('c') || header.starts_with("bits/")
    })?;
    let text: String = headers
        .iter()
        .map(|header| format!("#include <{header}>\n"))
        .collect();
    let command = words![sources.tools.main, flags, ["-x", "c++-header", NAME]];
    let preparation = sources.step(
        StepKind::Compile,
        command,
        [(NAME.into(), Blob::new(text))].into(),
        Vec::new(),
        &[NAME, &format!("{NAME}.gch")],
    );
    Some(Shortcut {
        preparation,
        arguments: words![["-include", NAME]],
    })
}

/// The helper is not instrumented itself. In a sanitized build, it counts allocations through the sanitizer's hooks.
fn helper(sources: &Sources) -> Step {
    let files = [HEADER, HELPER]
        .map(|(name, text)| (name.to_owned(), Blob::new(text)))
        .into();
    let mode = if sources.sanitize {
        "-DFM_SANITIZED"
    } else {
        "-UFM_SANITIZED"
    };
    let command = words![
        sources.tools.main,
        ["-x", "c", "-O1", mode, "-c", HELPER.0, "-o", "fairmark.o"]
    ];
    Step {
        shared: true,
        ..sources.step(
            StepKind::Compile,
            command,
            files,
            Vec::new(),
            &["fairmark.o"],
        )
    }
}
