//! Joins the rows of a sheet that list one student again, as for a second section.

use super::names::same_name;
use super::people::{Listed, id_keys};
use crate::results::PersonId;
use std::collections::HashMap;

/// A student as one row or several list them.
pub struct Entry {
    pub listed: Listed,
    /// One for each column of ids, even where the cell is empty.
    pub id_cells: Vec<PersonId>,
    pub rows: Vec<usize>,
}

/// One entry for each student. `cells` are those of the whole sheet.
pub fn join(entries: Vec<Entry>, cells: &[Vec<String>]) -> Vec<Entry> {
    let mut students: Vec<Entry> = Vec::new();
    let mut first_with_key: HashMap<String, usize> = HashMap::new();
    for entry in entries {
        // With no id to go by, only a row that is repeated whole is the same student.
        let mut keys = vec![cells[entry.rows[0]].join("\0")];
        for (column, id) in entry.id_cells.iter().enumerate() {
            if !id.value().is_empty() {
                keys.push(format!("{column}\n{:?}", id_keys(id)));
            }
        }

        let mut earlier = keys.iter().filter_map(|key| first_with_key.get(key));
        let same = earlier.find(|&&place| students[place].agrees_with(&entry));
        let place = same.copied().unwrap_or(students.len());
        match students.get_mut(place) {
            Some(student) => student.absorb(entry),
            None => students.push(entry),
        }

        for key in keys {
            first_with_key.entry(key).or_insert(place);
        }
    }
    students
}

impl Entry {
    /// Whether the two say the same, wherever both say something.
    fn agrees_with(&self, other: &Entry) -> bool {
        for (a, b) in self.id_cells.iter().zip(&other.id_cells) {
            if !a.value().is_empty() && !b.value().is_empty() && id_keys(a) != id_keys(b) {
                return false;
            }
        }
        match (&self.listed.person.name, &other.listed.person.name) {
            (Some(a), Some(b)) => a == b || same_name(a, b),
            _ => true,
        }
    }

    fn absorb(&mut self, other: Entry) {
        let person = &mut self.listed.person;
        for (own, id) in self.id_cells.iter_mut().zip(other.id_cells) {
            if own.value().is_empty() && !id.value().is_empty() {
                person.ids.push(id.clone());
                *own = id;
            }
        }
        person.name = person.name.take().or(other.listed.person.name);

        self.listed.groups.extend(other.listed.groups);
        self.rows.extend(other.rows);
    }
}
