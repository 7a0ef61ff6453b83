//! Reads `verify.toml`, beside a spec: its model solutions, what its samples should score, planted
//! faults and harmless mutants.

use super::marks::{Fails, Marks};
use crate::intake::{self, HandIn};
use crate::language::Track;
use crate::spec::{At, Source, Spec};
use crate::store::{Blob, Files};
use crate::support::error::{Error, Result};
use crate::support::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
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
#[derive(Clone)]
pub struct Model {
    pub name: String,
    pub track: Arc<Track>,
    pub files: Files,
}

#[derive(Clone)]
pub struct Sample {
    pub hand_in: HandIn,
    /// `None` if they are not declared.
    pub marks: Option<Marks>,
}

/// A solution with one slip planted in it.
#[derive(Clone)]
pub struct Fault {
    pub hand_in: HandIn,
    pub marks: Marks,
}

pub struct Manifest {
    pub spec: Arc<Spec>,
    pub(super) reference: Option<Model>,
    pub(super) models: Vec<Model>,
    pub(super) samples: Vec<Sample>,
    pub(super) faults: Vec<Fault>,
    pub(super) harmless: Vec<Harmless>,
    /// The folder that holds each sample's report.
    pub(super) explanations: Option<PathBuf>,
    /// Those of the models and of the samples.
    pub(super) solution_folders: Vec<PathBuf>,
}

impl Model {
    fn load(path: &Path, spec: &Spec) -> Result<Model> {
        let hand_in = HandIn::at(path);
        let work = intake::open(&hand_in, &spec.tracks).map_err(|why| Error::in_file(path, why))?;
        Ok(Model {
            name: hand_in.id,
            track: work.track,
            files: work.files,
        })
    }
}

impl Manifest {
    /// Reads a spec and its manifest. With none, it has only its reference and its starter to
    /// verify.
    pub fn load(spec: &Path) -> Result<Manifest> {
        let spec = Arc::new(Spec::load(spec)?.without_manual_tests());
        let path = spec.source.folder().join("verify.toml");
        let source = &if path.exists() {
            Source::read(&path)?
        } else {
            Source::new(&path, "format = 1")
        };
        let table: ManifestTable = source.parse(&source.table()?, &[])?;
        check_reasons(source, &table.harmless)?;

        let mut manifest = Manifest {
            reference: None,
            models: Vec::new(),
            samples: Vec::new(),
            faults: Vec::new(),
            harmless: table.harmless,
            explanations: table.explanations.map(|name| source.folder().join(name)),
            solution_folders: Vec::new(),
            spec,
        };
        manifest.add_solutions(source, &table.models)?;
        manifest.add_samples(source, table.samples.as_ref(), &table.sample)?;
        for fault in &table.fault {
            manifest.add_fault(source, fault)?;
        }
        Ok(manifest)
    }

    /// The models, and then the reference.
    pub(super) fn solutions(&self) -> impl Iterator<Item = &Model> {
        self.models.iter().chain(&self.reference)
    }

    fn add_solutions(&mut self, source: &Source, models: &[At<String>]) -> Result<()> {
        if let Some(path) = &self.spec.reference {
            self.reference = Some(Model::load(path, &self.spec)?);
        }
        for name in models {
            let folder = source.existing(name)?;
            self.models.push(Model::load(&folder, &self.spec)?);
            self.solution_folders.push(folder);
        }
        Ok(())
    }

    fn add_samples(
        &mut self,
        source: &Source,
        folder: Option<&At<String>>,
        declared: &BTreeMap<At<String>, Marks>,
    ) -> Result<()> {
        let mut hand_ins = Vec::new();
        if let Some(name) = folder {
            let folder = source.existing(name)?;
            hand_ins = intake::read_class(&folder, &self.spec.tracks)?.hand_ins;
            self.solution_folders.push(folder);
        }

        let mut marks_by_id = BTreeMap::new();
        for (id, marks) in declared {
            source.one_of("sample", id, hand_ins.iter().map(|hand_in| &hand_in.id))?;
            self.check_test_names(source, marks)?;
            marks_by_id.insert(id.as_str(), marks.clone());
        }

        // A model may be kept among the samples, and then needs no marks of its own.
        for hand_in in hand_ins {
            let marks = marks_by_id.remove(hand_in.id.as_str());
            let is_model = self.models.iter().any(|model| model.name == hand_in.id);
            if marks.is_some() || !is_model {
                self.samples.push(Sample { hand_in, marks });
            }
        }
        Ok(())
    }

    fn add_fault(&mut self, source: &Source, fault: &FaultTable) -> Result<()> {
        if self
            .faults
            .iter()
            .any(|other| other.hand_in.id == *fault.name)
        {
            let problem = "an earlier fault has this name";
            return Err(source.error(fault.name.span(), problem, "give each its own"));
        }

        let hand_in = HandIn::of_files(&fault.name, &self.plant(source, fault)?);
        let marks = Marks {
            score: None,
            fails: Some(fault.fails.clone()),
        };
        self.check_test_names(source, &marks)?;

        self.faults.push(Fault { hand_in, marks });
        Ok(())
    }

    /// The files of the first solution that has the fault's file, with the fault in them.
    fn plant(&self, source: &Source, fault: &FaultTable) -> Result<Files> {
        let name = fault.file.as_str();
        let Some(model) = self
            .solutions()
            .find(|model| model.files.contains_key(name))
        else {
            let names = self.solutions().flat_map(|model| model.files.keys());
            return Err(source.unknown("solution's file", &fault.file, names.collect()));
        };

        let text = model.files[name].text()?;
        let found = text.matches(fault.replace.as_str()).count();
        if found != 1 {
            let problem = format!("this stands {} in {name}", text::count(found, "time"));
            let help = "quote enough of the solution to mark exactly one place";
            return Err(source.error(fault.replace.span(), problem, help));
        }

        let mut files = model.files.clone();
        files.insert(
            name.into(),
            Blob::new(text.replace(fault.replace.as_str(), &fault.with)),
        );
        Ok(files)
    }

    fn check_test_names(&self, source: &Source, marks: &Marks) -> Result<()> {
        let Some(fails) = &marks.fails else {
            return Ok(());
        };
        let tests: Vec<&str> = self.spec.marked_tests().collect();

        for name in marks.failing().into_keys() {
            if !tests.contains(&name) {
                let problem = format!("there is no test `{name}`");
                return Err(source.error(fails.span(), problem, text::suggest(name, tests)));
            }
        }
        Ok(())
    }
}

fn check_reasons(source: &Source, entries: &[Harmless]) -> Result<()> {
    for entry in entries {
        if entry.why.trim().is_empty() {
            let help = "say why no test could tell this mutant from the model";
            return Err(source.error(entry.why.span(), "the reason is empty", help));
        }
    }
    Ok(())
}
