//! `verify.toml`, beside a spec: its model solutions, what its samples should score, planted faults, harmless mutants.

use crate::intake::{self, HandIn};
use crate::language::Track;
use crate::results::{Points, Status};
use crate::spec::{At, Source, Spec};
use crate::store::{Blob, Files};
use crate::support::error::{Error, Result};
use crate::support::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ManifestTable {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    models: Vec<At<String>>,
    samples: Option<At<String>>,
    explanations: Option<String>,
    #[serde(default)]
    sample: BTreeMap<At<String>, Marks>,
    #[serde(default)]
    fault: Vec<FaultTable>,
    #[serde(default)]
    harmless: Vec<Harmless>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FaultTable {
    name: At<String>,
    file: At<String>,
    replace: At<String>,
    with: String,
    fails: At<Fails>,
}

/// What a hand-in must get. Every test that is not named must pass.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    pub score: Option<Points>,
    pub fails: Option<At<Fails>>,
}

#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "write a list of tests, or a table of tests with their statuses, such as { a = \"wrong\" }"
)]
pub enum Fails {
    Tests(Vec<String>),
    Statuses(BTreeMap<String, Status>),
}

impl Marks {
    /// The tests that must fail, each with its status if that is declared.
    pub fn failing(&self) -> BTreeMap<&str, Option<Status>> {
        match self.fails.as_deref() {
            None => BTreeMap::new(),
            Some(Fails::Tests(names)) => names.iter().map(|name| (name.as_str(), None)).collect(),
            Some(Fails::Statuses(statuses)) => statuses
                .iter()
                .map(|(name, status)| (name.as_str(), Some(*status)))
                .collect(),
        }
    }
}

/// A surviving mutant that behaves as the model does.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Harmless {
    pub file: String,
    /// The line, less its indentation.
    pub was: String,
    /// Each harmless form of that line.
    pub now: Vec<String>,
    pub why: At<String>,
}

/// A full-marks solution.
pub struct Model {
    pub name: String,
    pub language: String,
    pub files: Files,
}

pub struct Manifest {
    pub reference: Option<Model>,
    pub models: Vec<Model>,
    /// `None` stands for marks that are not declared.
    pub samples: Vec<(HandIn, Option<Marks>)>,
    pub faults: Vec<(HandIn, Marks)>,
    pub harmless: Vec<Harmless>,
    /// The folder that holds each sample's report.
    pub explanations: Option<PathBuf>,
    /// The folders of solutions.
    pub secrets: Vec<PathBuf>,
}

impl Model {
    fn load(path: &std::path::Path, languages: &[Track]) -> Result<Model> {
        let hand_in = HandIn::at(path);
        let work = intake::open(&hand_in, languages).map_err(|why| Error::in_file(path, why))?;
        Ok(Model {
            name: hand_in.id,
            language: work.language.language.to_string().clone(),
            files: work.files,
        })
    }
}

impl Manifest {
    /// A spec without the file has only its reference and its starter to verify.
    pub fn load(spec: &Spec) -> Result<Manifest> {
        let path = spec.source.folder().join("verify.toml");
        let source = if path.exists() {
            Source::read(&path)?
        } else {
            Source::new(&path, "format = 1")
        };
        let table: ManifestTable = source.parse(&source.table()?, &[])?;
        let folders: Vec<PathBuf> = table
            .models
            .iter()
            .map(|path| source.existing(path))
            .collect::<Result<_>>()?;
        let samples = table
            .samples
            .as_ref()
            .map(|path| source.existing(path))
            .transpose()?;
        let hand_ins = samples
            .as_deref()
            .map(|path| intake::read_class(path, &spec.languages))
            .transpose()?
            .unwrap_or_default()
            .hand_ins;
        for name in table.sample.keys() {
            source.one_of("sample", name, hand_ins.iter().map(|hand_in| &hand_in.id))?;
        }
        if let Some(bare) = table
            .harmless
            .iter()
            .find(|harmless| harmless.why.trim().is_empty())
        {
            return Err(source.error(
                bare.why.span(),
                "the reason is empty",
                "say why no test could tell this mutant from the model",
            ));
        }
        let mut manifest = Manifest {
            reference: spec
                .reference
                .as_ref()
                .map(|path| Model::load(path, &spec.languages))
                .transpose()?,
            models: folders
                .iter()
                .map(|path| Model::load(path, &spec.languages))
                .collect::<Result<_>>()?,
            samples: Vec::new(),
            faults: Vec::new(),
            harmless: table.harmless,
            explanations: table
                .explanations
                .map(|folder| source.folder().join(folder)),
            secrets: folders.into_iter().chain(samples).collect(),
        };
        for hand_in in hand_ins {
            let marks = table
                .sample
                .iter()
                .find(|(name, _)| ***name == hand_in.id)
                .map(|(_, marks)| marks.clone());
            if marks.is_some() || !manifest.models.iter().any(|model| model.name == hand_in.id) {
                manifest.samples.push((hand_in, marks));
            }
        }
        for fault in &table.fault {
            let planted = manifest.plant(&source, fault)?;
            manifest.faults.push((
                planted,
                Marks {
                    score: None,
                    fails: Some(fault.fails.clone()),
                },
            ));
        }
        let tests = || spec.tests.iter().map(|test| &test.terms.name);
        for marks in table
            .sample
            .values()
            .chain(manifest.faults.iter().map(|(_, marks)| marks))
        {
            if let Some((unknown, fails)) = marks
                .failing()
                .into_keys()
                .find(|name| !tests().any(|test| test == name))
                .zip(marks.fails.as_ref())
            {
                return Err(source.error(
                    fails.span(),
                    format!("there is no test `{unknown}`"),
                    text::suggest(unknown, tests()),
                ));
            }
        }
        Ok(manifest)
    }

    /// The models, and then the reference.
    pub fn solutions(&self) -> impl Iterator<Item = &Model> {
        self.models.iter().chain(&self.reference)
    }

    fn plant(&self, source: &Source, fault: &FaultTable) -> Result<HandIn> {
        if self.faults.iter().any(|(other, _)| other.id == *fault.name) {
            return Err(source.error(
                fault.name.span(),
                "an earlier fault has this name",
                "give each its own",
            ));
        }
        source.one_of(
            "solution's file",
            &fault.file,
            self.solutions().flat_map(|model| model.files.keys()),
        )?;
        let mut files = self
            .solutions()
            .find(|model| model.files.contains_key(&*fault.file))
            .map(|model| model.files.clone())
            .unwrap_or_default();
        let text = files[&*fault.file].text()?;
        let found = text.matches(&*fault.replace).count();
        if found != 1 {
            let problem = format!(
                "this stands {} in {}",
                text::count(found, "time"),
                *fault.file
            );
            return Err(source.error(
                fault.replace.span(),
                problem,
                "quote enough of the solution to mark exactly one place",
            ));
        }
        files.insert(
            fault.file.to_string(),
            Blob::new(text.replace(&*fault.replace, &fault.with)),
        );
        Ok(HandIn::of_files(&fault.name, &files))
    }
}
