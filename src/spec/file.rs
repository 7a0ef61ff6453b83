//! The top level of a spec.

use super::at::At;
use super::check::COMMON_KEYS;
use super::grid::Grid;
use super::language::LanguageTable;
use super::limits::LimitsTable;
use super::source::Source;
use super::table::Table;
use super::test::{TestSpec, TestTable};
use super::tokens::Tokens;
use super::wording::Wording;
use crate::language::Track;
use crate::results::Terms;
use crate::sandbox::Limits;
use crate::store::{Blob, Files};
use crate::support::error::{Error, Result};
use crate::support::files::{base_name, stays_inside};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DEFAULT_HANDOUT: &str = "handout.md";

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
    /// The folder of a full-marks solution, which answers for the checks that give no answer
    /// themselves.
    reference: Option<At<String>>,
    /// The files that tell students what to do. The default is handout.md, if there is one.
    handout: Option<Vec<At<String>>>,
    /// Where and how students hand in, as plain text for the handout's README.txt.
    hand_in: Option<At<String>>,
    /// Where students get fairmark, as plain text for the handout's README.txt.
    get_fairmark: Option<At<String>>,
    /// The seed of all generated cases. Hidden ones also depend on the reference, unless this has
    /// 15 digits or more.
    #[serde(default)]
    seed: u64,
    /// The languages that a student may use: c, cpp, rust, python, java, or any with its own
    /// commands.
    language: At<BTreeMap<At<String>, LanguageTable>>,
    /// Limits on each run. A test or a check can override them.
    #[serde(default)]
    limits: LimitsTable,
    /// Limits on each step of a build.
    build_limits: Option<At<LimitsTable>>,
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
    pub hand_in: Option<String>,
    pub get_fairmark: Option<String>,
    pub tokens: Tokens,
    pub seed: u64,
    /// One for each language, in the file's order.
    pub tracks: Vec<Arc<Track>>,
    pub build_limits: Limits,
    pub grids: BTreeMap<String, Grid>,
    pub wording: Wording,
    pub tests: Vec<TestSpec>,
}

impl Spec {
    /// Loads the file at `path`, or the `spec.toml` in it if it is a folder.
    pub fn load(path: &Path) -> Result<Spec> {
        Spec::from_source(Spec::source_at(path)?)
    }

    pub(super) fn source_at(path: &Path) -> Result<Source> {
        let file = if path.is_dir() {
            &path.join("spec.toml")
        } else {
            path
        };
        if !file.exists() {
            let problem = "there is no such file. Name a spec.toml, or the folder that holds one";
            return Err(Error::in_file(file, problem));
        }
        Source::read(file)
    }

    pub fn from_source(source: Source) -> Result<Spec> {
        let table = source.table()?;
        let top: SpecTable = source.parse(&table, &[])?;
        source.check_name(&top.name)?;
        top.check_not_empty(&source)?;

        let tracks = load_tracks(&source, &top.language)?;
        let mut tests = Vec::new();
        let mut names = BTreeMap::new();
        for (test, table) in top.test.iter().zip(table.into_array("test")) {
            let test = test.load(&source, table, top.limits, &tracks, &names)?;
            names.insert(
                test.terms.name.clone(),
                !test.is_practice && !test.terms.manual,
            );
            tests.push(test);
        }

        let reference = top.reference.as_ref().map(|path| source.existing(path));
        Ok(Spec {
            name: top.name.to_string(),
            reference: reference.transpose()?,
            handout: load_handout(&source, top.handout.as_deref())?,
            hand_in: free_text(&source, top.hand_in.as_ref())?,
            get_fairmark: free_text(&source, top.get_fairmark.as_ref())?,
            tokens: top.release,
            seed: top.seed,
            tracks,
            build_limits: top.build_limits(&source)?,
            grids: top.grid,
            wording: top.wording,
            tests,
            source,
        })
    }

    /// The names of the tests that make the mark.
    pub fn marked_tests(&self) -> impl Iterator<Item = &str> {
        let marked = self.tests.iter().filter(|test| !test.is_practice);
        marked.map(|test| test.terms.name.as_str())
    }

    /// The terms of those tests.
    pub fn terms(&self) -> Vec<Terms> {
        let marked = self.tests.iter().filter(|test| !test.is_practice);
        marked.map(|test| test.terms.clone()).collect()
    }

    pub fn without_manual_tests(mut self) -> Spec {
        self.tests.retain(|test| !test.terms.manual);
        self
    }

    /// For each check of each test in turn, the keys that belong to its kind.
    pub fn kind_tables(&self) -> Result<Vec<Table<'_>>> {
        let tests = self.source.table()?.into_array("test").into_iter();
        let checks = tests.flat_map(|test| test.into_array("check"));
        Ok(checks.map(|check| check.split(COMMON_KEYS).1).collect())
    }
}

impl SpecTable {
    fn check_not_empty(&self, source: &Source) -> Result<()> {
        let span = if self.test.is_empty() {
            self.test.span()
        } else if self.language.is_empty() {
            self.language.span()
        } else {
            return Ok(());
        };
        let help = "a spec needs a [language.NAME] table and a [[test]]";
        Err(source.error(span, "this is empty", help))
    }

    fn build_limits(&self, source: &Source) -> Result<Limits> {
        let Some(table) = &self.build_limits else {
            return Ok(Limits::BUILD);
        };
        if table.work.is_some() {
            let problem = "the work of a build cannot be counted";
            return Err(source.error(table.span(), problem, "move `work` to [limits]"));
        }
        Ok(table.or(Limits::BUILD))
    }
}

/// In the file's order.
pub(super) fn load_tracks(
    source: &Source,
    languages: &BTreeMap<At<String>, LanguageTable>,
) -> Result<Vec<Arc<Track>>> {
    let mut tables: Vec<_> = languages.iter().collect();
    tables.sort_by_key(|(name, _)| name.span().start);

    let mut tracks = Vec::new();
    for (name, table) in tables {
        tracks.push(Arc::new(table.load(source, name)?));
    }
    Ok(tracks)
}

fn free_text(source: &Source, text: Option<&At<String>>) -> Result<Option<String>> {
    match text {
        Some(text) if text.trim().is_empty() => {
            let help = "write what students should read, or leave the key out";
            Err(source.error(text.span(), "this is empty", help))
        }
        _ => Ok(text.map(|text| text.to_string())),
    }
}

fn load_handout(source: &Source, names: Option<&[At<String>]>) -> Result<Files> {
    let mut files = Files::new();
    let Some(names) = names else {
        if let Ok(text) = Blob::from_file(&source.folder().join(DEFAULT_HANDOUT)) {
            files.insert(DEFAULT_HANDOUT.into(), text);
        }
        return Ok(files);
    };

    for name in names {
        let path = source.existing(name)?;
        let blob =
            Blob::from_file(&path).map_err(|cause| source.unreadable(name.span(), &path, cause))?;
        // A file from outside the spec's folder goes at the top of the handout.
        let place = if stays_inside(name) {
            name
        } else {
            base_name(name)
        };
        files.insert(place.to_owned(), blob);
    }
    Ok(files)
}
