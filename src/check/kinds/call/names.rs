//! What the course declares for each name in the cases. A handout has this too.

use crate::language::calls::{Callable, Signature};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How the course spells a name of the cases in one language.
#[derive(Clone, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    /// As its reference or its starter has it.
    pub header: Option<String>,
    pub file: Option<String>,
    pub signatures: Vec<Signature>,
}

impl Declared {
    pub fn callables(&self) -> Vec<Callable> {
        let each = self.signatures.iter();
        each.map(|it| it.callable(&self.name)).collect()
    }
}

/// By the name as the cases have it.
pub type Names = BTreeMap<String, Declared>;
