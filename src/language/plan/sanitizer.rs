//! What `sanitize = true` means for a toolchain, also where the spec's own command builds.

use super::sources::Sources;
use super::tampering::Tampering;
use super::tools::Tools;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::text;

/// The folder of the scripts that stand in for the compilers.
const SHIMS: &str = ".fairmark-bin";

pub struct Sanitizer {
    /// The names by which a build may call the compiler.
    pub compilers: &'static [&'static str],
    /// The variables that name it to a Makefile.
    pub variables: &'static [&'static str],
    /// They follow the build's own, and so have the last word.
    pub flags: &'static [&'static str],
    /// They come before the build's own, which may overrule them.
    pub first_flags: &'static [&'static str],
    pub has_address_sanitizer: bool,
    /// The first place at which the student's code would turn it off.
    pub find_tampering: fn(&Sources) -> Result<Option<Tampering>>,
}

impl Sanitizer {
    /// The shell's commands and the scripts by which a spec's own `build` gets debugging
    /// information.
    pub fn for_debugging(&self, tools: &Tools) -> (String, Files) {
        let only_g = Sanitizer {
            flags: &["-g"],
            first_flags: &[],
            has_address_sanitizer: false,
            ..*self
        };
        (only_g.prologue(), only_g.shims(tools))
    }

    /// A script for each compiler, which calls the real one with the flags.
    pub(super) fn shims(&self, tools: &Tools) -> Files {
        let (first, last) = (self.first_flags.join(" "), self.flags.join(" "));

        let mut shims = Files::new();
        for name in self.compiler_names(tools) {
            let script =
                format!("#!/bin/sh\nPATH=${{PATH#*{SHIMS}:}}\nexec {name} {first} \"$@\" {last}\n");
            shims.insert(format!("{SHIMS}/{name}"), Blob::new(script));
        }
        shims
    }

    /// The usual names, and those with a version, such as `gcc-12`, that a build can find.
    fn compiler_names(&self, tools: &Tools) -> Vec<String> {
        let mut names = text::owned(self.compilers);
        let environment = tools.environment();
        let path = environment.iter().rfind(|(name, _)| name == "PATH");

        for folder in path.into_iter().flat_map(|(_, value)| value.split(':')) {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if let Some((compiler, version)) = name.rsplit_once('-')
                    && self.compilers.contains(&compiler)
                    && version.chars().all(|c| c.is_ascii_digit() || c == '.')
                {
                    names.push(name);
                }
            }
        }
        names
    }

    /// The shell's commands that send a build to the shims.
    pub(super) fn prologue(&self) -> String {
        let flags = [self.first_flags, self.flags].concat().join(" ");

        let mut prologue = format!("PATH=$PWD/{SHIMS}:$PATH; ");
        if self.has_address_sanitizer {
            // A build may make and run a tool of its own, whose leaks do not matter.
            prologue += "export ASAN_OPTIONS=detect_leaks=0; ";
        }
        for name in self.variables {
            prologue += &format!("[ -z \"${name}\" ] || {name}=\"${name} {flags}\"; ");
        }
        prologue
    }
}
