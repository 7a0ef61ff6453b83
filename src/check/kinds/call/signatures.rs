//! Holds a call to the signatures that the course's own code has for it.

use crate::language::calls::{Callable, Types};
use std::cmp::Reverse;

pub struct Signatures {
    /// Each can be called with the case's arguments. There are several if the name is overloaded.
    pub all: Vec<Callable>,
    types: &'static Types,
    /// How many arguments the case gives.
    given: usize,
}

impl Signatures {
    /// `None` if there are none.
    pub fn new(all: Vec<Callable>, types: &'static Types, given: usize) -> Option<Signatures> {
        (!all.is_empty()).then_some(Signatures { all, types, given })
    }

    /// The first whose arguments `callee` can take.
    pub fn met_by(&self, callee: &Callable) -> Option<&Callable> {
        self.all.iter().find(|signature| {
            let count = self.given.max(signature.required);
            let mut pairs = signature
                .parameters
                .iter()
                .zip(&callee.parameters)
                .take(count);
            callee.takes(count) && pairs.all(|(from, to)| self.types.can_pass(from, to))
        })
    }

    /// The overload of `found` that the course's types reach. `None` if none of `namesakes` can take
    /// them, not even a method of another class, which might be inherited.
    pub fn overload_of<'a>(
        &self,
        found: &'a Callable,
        namesakes: &[&'a Callable],
    ) -> Option<&'a Callable> {
        let mut meeting = namesakes.to_vec();
        meeting.retain(|it| self.met_by(it).is_some());
        if meeting.is_empty() {
            return None;
        }

        meeting.retain(|it| it.file == found.file && it.owner == found.owner);
        meeting.sort_by_key(|it| Reverse((self.has_same_types(it), self.floats_for(it).len())));
        Some(meeting.first().unwrap_or(&found))
    }

    fn has_same_types(&self, callee: &Callable) -> bool {
        self.all.iter().any(|signature| {
            let mut pairs = signature.parameters.iter().zip(&callee.parameters);
            pairs.all(|(a, b)| self.types.are_same(a, b))
        })
    }

    /// The places of the arguments whose numbers are floats, though a case may write `3` for one.
    pub fn floats_for(&self, callee: &Callable) -> Vec<usize> {
        let mut places = self.float_places();
        places.retain(|&place| {
            let own = callee.parameters.get(place);
            own.is_some_and(|it| !self.types.has_whole_numbers(it))
        });
        places
    }

    fn float_places(&self) -> Vec<usize> {
        let count = self.all.first().map_or(0, |it| it.parameters.len());
        let mut places = Vec::from_iter(0..count);
        for signature in &self.all {
            places.retain(|&place| {
                let parameter = signature.parameters.get(place);
                parameter.is_some_and(|it| self.types.has_only_floats(it))
            });
        }
        places
    }
}
