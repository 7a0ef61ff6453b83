//! Counts what became of a spec's mutants.

use crate::support::text::count;
use std::fmt::{self, Display};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MutantOutcome {
    NotTried,
    DoesNotCompile,
    Killed,
    /// Killed by a CPU limit.
    TooSlow,
    Survived,
    /// It survived, and the manifest says why no test could catch it.
    Harmless,
}

pub struct Tally {
    pub(super) spec: String,
    pub(super) outcomes: Vec<MutantOutcome>,
    /// Each survivor that is not marked harmless, as a diff.
    pub(super) survivors: Vec<String>,
}

impl Tally {
    pub fn has_survivors(&self) -> bool {
        !self.survivors.is_empty()
    }

    fn number(&self, outcome: MutantOutcome) -> usize {
        self.outcomes.iter().filter(|&&own| own == outcome).count()
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diff in &self.survivors {
            writeln!(f, "survived: {diff}")?;
        }

        let slow = self.number(MutantOutcome::TooSlow);
        let killed = self.number(MutantOutcome::Killed) + slow;
        let harmless = self.number(MutantOutcome::Harmless);
        let survived = self.number(MutantOutcome::Survived);
        writeln!(
            f,
            "{}: {}: {killed} killed ({slow} by time), {harmless} harmless, {survived} survived",
            self.spec,
            count(killed + harmless + survived, "mutant")
        )?;

        let unbuilt = self.number(MutantOutcome::DoesNotCompile);
        let untried = self.number(MutantOutcome::NotTried);
        writeln!(
            f,
            "  not counted: {unbuilt} that do not compile, {untried} not tried"
        )?;

        if self.has_survivors() {
            writeln!(
                f,
                "Add a case that tells each survivor from the model, \
                 or mark it [[harmless]] in verify.toml, with the reason."
            )?;
        }
        Ok(())
    }
}
