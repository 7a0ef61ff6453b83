//! Explains why a call could not be made.

use super::bench::Bench;
use super::lookup::Unbound;
use super::workshop::Broken;
use crate::build;
use crate::language::calls::Callable;
use crate::results::{CallFault, Verdict};
use crate::support::text::{self, clip, escape};

impl Bench<'_> {
    fn spelt(&self, written: &str) -> String {
        escape(self.names.get(written).map_or(written, |it| &it.name))
    }

    pub fn unbound(&self, unbound: &Unbound) -> Verdict {
        match unbound {
            Unbound::Missing { written, others } => self.missing(written, others),
            Unbound::Unfit { written, found } => self.unfit(written, found),
            Unbound::NeedsObject { written, found } => {
                let owner = escape(found.owner.as_deref().unwrap_or_default());
                let name = self.spelt(written);
                self.with_headers(
                    Verdict::of(CallFault::NeedsObject { name, owner }),
                    written,
                    Some(found),
                )
            }
            Unbound::Private(found) => {
                let name = escape(&found.name);
                Verdict::of(CallFault::Private { name })
                    .at(self.workshop.place(&found.file, found.line))
            }
        }
    }

    /// A function may be out of sight because its file is, or because that does not parse.
    pub fn missing(&self, written: &str, others: &[String]) -> Verdict {
        let (runner, name) = (self.subject.runner, self.spelt(written));
        let broken = &self.workshop.broken;
        if let Some(broken) = broken.iter().find(|it| it.function == name) {
            return does_not_compile(broken);
        }
        if let Some(file) = runner.track().lacking(runner.files()).next() {
            return build::missing(file);
        }
        if let Some(failure) = self.failure().filter(|it| it.location.is_some()) {
            return *failure;
        }

        let is_asked_for = |other: &&String| self.names.values().any(|it| it.name == **other);
        let similar =
            text::nearest(&name, others.iter().filter(|it| !is_asked_for(it))).map(escape);
        // After a missing brace, a function seems to lie inside the one before it.
        if let (None, Some(outer)) = (
            &similar,
            broken
                .iter()
                .find(|it| it.replaced.contains(&format!("{name}("))),
        ) {
            return outer.verdict.clone();
        }
        self.with_headers(
            Verdict::of(CallFault::Missing { name, similar }),
            written,
            None,
        )
    }

    pub fn unfit(&self, written: &str, found: &Callable) -> Verdict {
        let name = self.spelt(written);
        self.with_headers(Verdict::of(CallFault::Unfit { name }), written, Some(found))
    }

    fn with_headers(&self, verdict: Verdict, written: &str, found: Option<&Callable>) -> Verdict {
        let own = found.map(|it| &it.header).filter(|it| !it.is_empty());
        let courses = self.names.get(written).and_then(|it| it.header.as_ref());
        let courses = courses.filter(|it| own != Some(it));
        let [own, courses] =
            [own, courses].map(|it| Vec::from_iter(it.map(|header| clip(header, 160))));

        verdict
            .at(found.and_then(|it| self.workshop.place(&it.file, it.line)))
            .lines("it is declared as", own)
            .lines("it should be declared as", courses)
    }
}

pub fn does_not_compile(broken: &Broken) -> Verdict {
    let function = escape(&broken.function);
    broken
        .verdict
        .clone()
        .text(format!("So `{function}` cannot be called."))
}
