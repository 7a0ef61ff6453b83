//! What `sanitize = true` means for a toolchain, also where the spec's own command builds.

use super::sources::Sources;
use super::tampering::Tampering;
use crate::store::{Blob, Files};
use crate::support::error::Result;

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
    /// A script for each compiler, which calls the real one with the flags.
    pub(super) fn shims(&self) -> Files {
        let (first, last) = (self.first_flags.join(" "), self.flags.join(" "));

        let mut shims = Files::new();
        for name in self.compilers {
            let script =
                format!("#!/bin/sh\nPATH=${{PATH#*{SHIMS}:}}\nexec {name} {first} \"$@\" {last}\n");
            shims.insert(format!("{SHIMS}/{name}"), Blob::new(script));
        }
        shims
    }

    /// The shell's commands that send a build to the shims.
    pub(super) fn prologue(&self) -> String {
        let flags = [self.first_flags, self.flags].concat().join(" ");

        let mut prologue = format!("PATH=$PWD/{SHIMS}:$PATH; ");
        for name in self.variables {
            prologue += &format!("[ -z \"${name}\" ] || {name}=\"${name} {flags}\"; ");
        }
        prologue
    }
}
