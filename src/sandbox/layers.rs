//! The layers of isolation, and what the harness asks of them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    /// A private view of files, processes and network
    Namespaces,
    /// The kernel's rules on which files a program may open
    Landlock,
    /// A filter on system calls
    Seccomp,
    /// A user id of its own for each worker
    Uid,
    /// Following and ending every process that a program starts
    Subreaper,
    /// No address randomisation
    FixedAddresses,
    /// What Landlock gained after Linux 5.18, such as renames between folders
    LandlockRenames,
    /// Every layer, which leaves the limits alone, as on macOS
    All,
}

impl Layer {
    pub const EACH: [Layer; 6] = [
        Layer::Namespaces,
        Layer::Landlock,
        Layer::Seccomp,
        Layer::Uid,
        Layer::Subreaper,
        Layer::FixedAddresses,
    ];
}

impl Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The layers that do not hold, each with the reason.
pub type Gaps = BTreeMap<Layer, String>;

/// Whether any layer that keeps a program from the user's files holds.
pub fn isolates_files(gaps: &Gaps) -> bool {
    [Layer::Namespaces, Layer::Landlock, Layer::Uid]
        .iter()
        .any(|layer| !gaps.contains_key(layer))
}

/// Whether an interpreter that stays alive between runs is out of their reach.
pub fn can_keep_warm(gaps: &Gaps) -> bool {
    let needed = [Layer::Namespaces, Layer::Seccomp, Layer::Subreaper];
    !needed.iter().any(|layer| gaps.contains_key(layer))
}

/// What the user asks of the layers.
#[derive(Clone, Default)]
pub struct Isolation {
    /// Layers to leave off.
    pub without: Vec<Layer>,
    /// Go on without file isolation if the host has none.
    pub may_be_unconfined: bool,
    /// Start each program, and build each source, the plain way.
    pub shuns_shortcuts: bool,
}

impl Isolation {
    pub(super) fn switched_off(&self) -> Gaps {
        let mut gaps = Gaps::new();
        for layer in Layer::EACH {
            if self.without.contains(&layer) || self.without.contains(&Layer::All) {
                gaps.insert(layer, "it is switched off".into());
            }
        }
        gaps
    }
}

/// Why a supervisor could not be set up.
#[derive(Serialize, Deserialize)]
pub enum Refusal {
    /// This layer failed half way. A fresh supervisor can do without it.
    Layer(Layer, String),
    /// The uid is all that protects, and it can reach a secret or cannot reach the toolchain.
    Uid(String),
    Other(String),
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Refusal {
        Refusal::Other(error.to_string())
    }
}
