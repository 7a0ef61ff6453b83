//! Finds the submission that a row of a marking sheet is for.

use super::record::Record;
use super::version::{Version, short_hash};
use crate::course::people::{Directory, Listed};
use crate::results::Submission;
use crate::support::text::{clip, escape, nearest};
use std::collections::{BTreeMap, HashMap};

pub struct Students<'a> {
    submissions: &'a [Submission],
    /// Former ids too.
    by_id: HashMap<String, usize>,
    directory: Directory<'a>,
    /// For each person in the directory, the place of their submission.
    places: &'a [usize],
}

impl<'a> Students<'a> {
    pub fn new(
        submissions: &'a [Submission],
        (people, places): &'a (Vec<Listed>, Vec<usize>),
        record: &Record,
    ) -> Students<'a> {
        let ids = submissions.iter().map(|own| own.id.clone());
        let mut by_id: HashMap<String, usize> = ids.zip(0..).collect();
        add_former_ids(&mut by_id, &record.renamed);
        Students {
            submissions,
            by_id,
            directory: Directory::new(people),
            places,
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    /// The error says what is wrong with the row.
    pub fn find(&self, id: &str, version: Option<&Version>) -> Result<&'a Submission, String> {
        let named = self.by_name(id);
        let written_for = version.and_then(|version| self.by_version(id, version));
        let place = match (named, written_for) {
            // A spreadsheet turns 007 into 7, and a long number into 1.2E+15.
            (_, Some((own_id, place))) if is_same_number(own_id, id) => place,
            (Ok(place), Some((own_id, other))) if place != other => {
                return Err(format!(
                    "this row was written for {own_id}, but has the id {}. If only some columns \
                     were sorted, undo that. If the row is a copy, empty its `version`",
                    clip(id, 60)
                ));
            }
            (named, _) => named?,
        };
        Ok(&self.submissions[place])
    }

    fn by_version(&self, id: &str, version: &Version) -> Option<(&str, usize)> {
        let as_written = self.by_id.get_key_value(id);
        let mut known = as_written.into_iter().chain(&self.by_id);
        let found = known.find(|(id, _)| short_hash(id) == version.student);
        found.map(|(id, place)| (id.as_str(), *place))
    }

    fn by_name(&self, id: &str) -> Result<usize, String> {
        if id.is_empty() {
            return Err("it has no id".into());
        }
        if let Some(&place) = self.by_id.get(&escape(id)) {
            return Ok(place);
        }

        let (_, places) = self.directory.submissions_of(id, self.places);
        let shown = clip(id, 60);
        match places[..] {
            [place] => Ok(place),
            [] => {
                let ids = self.submissions.iter().map(|own| &own.id);
                let hint = nearest(id, ids).map(|near| format!(". Did you mean {near}?"));
                Err(format!(
                    "there is no student `{shown}`{}",
                    hint.unwrap_or_default()
                ))
            }
            _ => Err(format!(
                "`{shown}` could be several students. Write the id from marking.csv"
            )),
        }
    }
}

fn add_former_ids(by_id: &mut HashMap<String, usize>, renamed: &BTreeMap<String, String>) {
    for (former, id) in renamed {
        if let Some(&place) = by_id.get(id) {
            by_id.entry(former.clone()).or_insert(place);
        }
    }
}

/// Whether a spreadsheet could have made `cell` of `id`.
fn is_same_number(id: &str, cell: &str) -> bool {
    let (Ok(id), Ok(shown)) = (id.parse::<f64>(), cell.replace(',', ".").parse::<f64>()) else {
        return false;
    };
    let is_rounded = cell.contains(['E', 'e']) || id > 1e15;
    id == shown || (is_rounded && (id - shown).abs() < id.abs() / 100.0)
}
