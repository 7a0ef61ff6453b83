//! Reads what fairmark needs of a `Cargo.toml`.

use crate::store::Files;
use crate::support::decoding::decode;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Manifest {
    pub package: Package,
    pub lib: Target,
    pub bin: Vec<Target>,
    pub dependencies: toml::Table,
    pub dev_dependencies: toml::Table,
    features: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Package {
    pub name: Option<String>,
    /// It may be a table, in a workspace.
    edition: Option<toml::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Target {
    pub name: Option<String>,
    pub path: Option<String>,
}

impl Manifest {
    /// `None` if the files have none. The error says what is wrong with it.
    pub fn among(files: &Files) -> Option<Result<Manifest, String>> {
        let bytes = files.get(MANIFEST)?.bytes().ok()?;
        let manifest = toml::from_str(&decode(&bytes));
        Some(manifest.map_err(|error: toml::de::Error| error.message().to_owned()))
    }

    pub fn library_name(&self) -> Option<String> {
        let name = self.lib.name.as_ref().or(self.package.name.as_ref());
        name.map(|name| crate_name(name))
    }

    /// Cargo takes a package that names none to be of the first.
    pub fn edition(&self) -> &str {
        match &self.package.edition {
            None if self.package.name.is_some() => "2015",
            edition => edition
                .as_ref()
                .and_then(|it| it.as_str())
                .unwrap_or("2024"),
        }
    }

    pub fn default_features(&self) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        let mut pending = vec!["default"];
        while let Some(name) = pending.pop() {
            if let Some(more) = self.features.get(name)
                && found.insert(name)
            {
                pending.extend(more.iter().map(String::as_str));
            }
        }
        found
    }
}

pub fn crate_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "_")
}
