//! `spec.toml` → a validated model that remembers source positions. Each check kind reads its own keys later.

mod grid;
mod language;
mod limits;
mod source;
mod test;
mod tokens;
mod wording;

pub use grid::{Grid, draw};
pub use source::{At, Source, Span, plain};
pub use test::{COMMON_KEYS, Check, CheckTable, Test};

pub use tokens::Tokens;
pub use wording::Wording;

use crate::language::Track;
use crate::sandbox::Limits;
use crate::store::{Blob, Files};
use crate::support::error::{Error, Result};
use language::LanguageTable;
use limits::LimitsTable;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use test::TestTable;

/// One assignment, as its instructor describes it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "fairmark spec")]
pub struct SpecTable {
    /// The version of this file's format: 1.
    #[serde(rename = "format")]
    _format: u32,
    /// A short name for the assignment.
    name: At<String>,
    /// The folder of a full-marks solution, which answers for the checks that give no answer themselves.
    reference: Option<At<String>>,
    /// The files that tell students what to do. The default is handout.md, if there is one.
    handout: Option<Vec<At<String>>>,
    /// The seed of all generated cases.
    #[serde(default)]
    seed: u64,
    /// The languages that a student may use: c, cpp, rust, python, java, or any with its own commands.
    language: At<BTreeMap<At<String>, LanguageTable>>,
    /// Limits on each run. A test or a check can override them.
    #[serde(default)]
    limits: LimitsTable,
    /// Limits on each step of a build.
    #[serde(default)]
    build_limits: LimitsTable,
    /// Ways of drawing values, by name.
    #[serde(default)]
    grid: BTreeMap<String, Grid>,
    /// The assignment's own words for the faults of a graph.
    #[serde(default)]
    wording: Wording,
    /// The terms of release tokens.
    #[serde(default)]
    release: Tokens,
    /// The tests, in the order in which they are reported.
    test: At<Vec<At<TestTable>>>,
}

pub struct Spec {
    pub source: Source,
    pub name: String,
    pub reference: Option<PathBuf>,
    pub handout: Files,
    pub tokens: Tokens,
    pub seed: u64,
    pub languages: Vec<Track>,
    pub build_limits: Limits,
    pub grids: BTreeMap<String, Grid>,
    pub wording: Wording,
    pub tests: Vec<Test>,
}

impl Spec {
    /// Loads the file at `path`, or the `spec.toml` in it if it is a folder.
    pub fn load(path: &Path) -> Result<Spec> {
        let file = if path.is_dir() {
            path.join("spec.toml")
        } else {
            path.to_owned()
        };
        if !file.exists() {
            return Err(Error::in_file(
                &file,
                "there is no such file. Name a spec.toml, or the folder that holds one",
            ));
        }
        Spec::from_source(Source::read(&file)?)
    }

    /// The places that hold the spec's answers, which student code must not reach.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let folder = self.source.folder();
        let names_file =
            |key: &str| key.ends_with("file") || ["files", "pairs", "checker"].contains(&key);
        let named = self
            .tests
            .iter()
            .flat_map(|test| &test.checks)
            .flat_map(|check| check.body.strings(names_file));
        let outside = named.filter(|name| !crate::support::files::stays_inside(name));
        let before_glob = |name: String| {
            Path::new(&name)
                .iter()
                .take_while(|part| !part.to_string_lossy().contains(['*', '?', '[']))
                .collect::<PathBuf>()
        };
        let own = [self.source.path.clone(), folder.to_owned()];
        // A folder that everybody shares, such as /tmp, is not the spec's to close.
        let is_own = |path: &PathBuf| {
            path.metadata()
                .is_ok_and(|found| found.mode() & 0o1000 == 0)
                && path
                    .canonicalize()
                    .is_ok_and(|path| path.parent().is_some())
        };
        own.into_iter()
            .chain(self.reference.clone())
            .chain(outside.map(|name| folder.join(before_glob(name))))
            .filter(is_own)
            .collect()
    }

    pub fn from_source(source: Source) -> Result<Spec> {
        let table = source.table()?;
        let top: SpecTable = source.parse(&table, &[])?;
        check_name(&source, &top.name)?;
        if top.language.is_empty() || top.test.is_empty() {
            let span = if top.test.is_empty() {
                top.test.span()
            } else {
                top.language.span()
            };
            return Err(source.error(
                span,
                "this is empty",
                "a spec needs a [language.NAME] table and a [[test]]",
            ));
        }
        let mut tables: Vec<_> = top.language.iter().collect();
        tables.sort_by_key(|(name, _)| name.span().start);
        let languages: Vec<Track> = tables
            .iter()
            .map(|(name, table)| table.load(&source, name))
            .collect::<Result<_>>()?;
        let mut tests = Vec::new();
        for (test, raw) in top.test.iter().zip(table.array("test")) {
            tests.push(test.load(&source, &raw, top.limits, &languages, &tests)?);
        }
        Ok(Spec {
            name: top.name.to_string(),
            reference: top
                .reference
                .as_ref()
                .map(|path| source.existing(path))
                .transpose()?,
            handout: handout(&source, top.handout.as_deref())?,
            tokens: top.release,
            seed: top.seed,
            languages,
            build_limits: top.build_limits.or(Limits::BUILD),
            grids: top.grid,
            wording: top.wording,
            tests,
            source,
        })
    }
}

fn handout(source: &Source, names: Option<&[At<String>]>) -> Result<Files> {
    let Some(names) = names else {
        return Ok(Blob::from_file(&source.folder().join("handout.md"))
            .map(|text| ("handout.md".into(), text))
            .into_iter()
            .collect());
    };
    let read = |name: &At<String>| {
        let path = source.existing(name)?;
        let blob =
            Blob::from_file(&path).map_err(|cause| source.unreadable(name.span(), &path, cause))?;
        Ok((
            if crate::support::files::stays_inside(name) {
                name.to_string()
            } else {
                path.file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into()
            },
            blob,
        ))
    };
    names.iter().map(read).collect()
}

fn check_name(source: &Source, name: &At<String>) -> Result<()> {
    if name.trim().is_empty()
        || name.chars().count() > 100
        || name.chars().any(crate::support::text::is_invisible)
    {
        return Err(source.error(
            name.span(),
            "this is not a usable name",
            "use 1 to 100 visible characters",
        ));
    }
    Ok(())
}
