//! The built-in toolchains. Each knows how to find its compiler and how to plan a program.

mod c_family;
mod custom;
mod java;
mod preamble;
mod python;
mod rust;
mod start;

pub use custom::add_commands;

use super::recipe::{Recipe, Sources};
use super::tools::Tools;
use crate::support::error::Result;

const ALL: &[&dyn Toolchain] = &[
    &c_family::C,
    &c_family::CPP,
    &rust::Rust,
    &python::Python,
    &java::Java,
];

pub trait Toolchain: Sync {
    fn name(&self) -> &'static str;

    fn locate(&self) -> Result<Tools>;

    fn plan(&self, sources: &Sources) -> Result<Recipe>;

    /// A file's name and text: a right program, which shows that the toolchain works. If the toolchain has a leak
    /// checker, the program leaks when it is given an argument.
    fn canary(&self) -> (&'static str, &'static str);
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|toolchain| toolchain.name())
}

/// The toolchain that builds a source file, by its extension.
pub fn of_file(name: &str) -> Option<&'static str> {
    let extension = |name| std::path::Path::extension(std::path::Path::new(name));
    ALL.iter()
        .find(|toolchain| extension(toolchain.canary().0) == extension(name))
        .map(|toolchain| toolchain.name())
}

pub fn named(name: &str) -> Option<&'static dyn Toolchain> {
    ALL.iter()
        .copied()
        .find(|toolchain| toolchain.name() == name)
}

pub fn plan(language: &str, sources: &Sources) -> Result<Recipe> {
    match named(language).filter(|_| sources.program.build.is_none() && !sources.listed.is_empty())
    {
        Some(toolchain) => toolchain.plan(sources),
        None => Ok(custom::plan(sources)),
    }
}
