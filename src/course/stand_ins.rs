//! Keeps the files of a student who was graded alone, when the whole class is graded again.
//!
//! They stand in for those that they replaced. Once the class has any other files for that
//! student, those are newer, and count.

use super::files::absolute;
use super::places;
use crate::intake::{self, HandIn};
use crate::language::Track;
use crate::results::{Note, Results, StandIn};
use crate::store::Digest;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a run's hand-ins are from, by their ids. All others are the class's own.
#[derive(Default)]
pub struct Origins {
    /// Those that the command names one by one.
    named: BTreeMap<String, PathBuf>,
    /// Those that an earlier command named.
    followed: BTreeMap<String, PathBuf>,
    /// Those that staff have put in `fixed/`.
    fixed: BTreeSet<String>,
    /// See [`StandIn::takes`].
    takes: String,
}

impl Origins {
    /// `hand_ins` have had their fixes.
    pub fn new(hand_ins: &[HandIn], named: &[PathBuf], tracks: &[Arc<Track>]) -> Origins {
        let patterns: Vec<&String> = tracks.iter().flat_map(|track| track.patterns()).collect();
        let mut origins = Origins {
            takes: Digest::of(&patterns).to_string(),
            ..Origins::default()
        };

        for hand_in in hand_ins {
            if hand_in.notes().contains(&Note::ReplacedByStaff) {
                origins.fixed.insert(hand_in.id.clone());
            }
        }
        for path in named {
            let id = HandIn::at(path).id;
            origins.named.insert(id, absolute(path.clone()));
        }
        origins
    }

    pub fn of_shards<'a>(parts: impl Iterator<Item = &'a Results>) -> Origins {
        let shards = parts.filter_map(|part| part.shard.as_ref());
        Origins {
            fixed: shards.flat_map(|shard| shard.fixed.clone()).collect(),
            ..Origins::default()
        }
    }

    pub fn fixed(&self) -> &BTreeSet<String> {
        &self.fixed
    }

    pub fn followed(&self) -> &BTreeMap<String, PathBuf> {
        &self.followed
    }

    /// The named hand-ins that are not graded, since a fix takes their place.
    pub fn overruled(&self) -> impl Iterator<Item = &String> {
        self.named.keys().filter(|id| self.fixed.contains(*id))
    }

    /// Puts each stand-in of the `earlier` results in `folder` in the place of the files that it
    /// replaced.
    pub fn follow(
        &mut self,
        earlier: &Results,
        folder: &Path,
        hand_ins: &mut [HandIn],
        tracks: &[Arc<Track>],
    ) {
        for hand_in in hand_ins {
            let id = hand_in.id.clone();
            let Some(stand_in) = earlier.stand_ins.get(&id) else {
                continue;
            };
            if self.named.contains_key(&id) || self.fixed.contains(&id) {
                continue;
            }

            // If the spec takes other files now, the hashes cannot show that the class has changed.
            let work = intake::open(hand_in, tracks).ok();
            let files = work.map(|work| Digest::of(&work.files).to_string());
            if files != stand_in.replaced && self.takes == stand_in.takes {
                continue;
            }

            if let Some(path) = places::find(&stand_in.path, Some(&stand_in.from_here), folder) {
                *hand_in = HandIn::at(&path);
                hand_in.id.clone_from(&id);
                self.followed.insert(id, path);
            }
        }
    }

    /// Brings the stand-ins of `old` up to date in `new`, which is about to be saved in `folder`.
    /// A mark for files that were replaced is taken out of `new`, so that the earlier one stays.
    pub(super) fn settle(
        &self,
        old: Option<&Results>,
        new: &mut Results,
        folder: &Path,
        warnings: &mut Vec<String>,
    ) {
        let mut stand_ins = old.map(|old| old.stand_ins.clone()).unwrap_or_default();
        let mut files_before = BTreeMap::new();
        for earlier in old.iter().flat_map(|old| &old.submissions) {
            files_before.insert(&earlier.id, earlier.files.clone());
        }

        let mut outdated = BTreeSet::new();
        for fresh in &new.submissions {
            let id = &fresh.id;
            if self.fixed.contains(id) {
                continue;
            }
            let before = files_before.remove(id).flatten();
            let stand_in = stand_ins.remove(id);

            if let Some(path) = self.named.get(id).or(self.followed.get(id)) {
                let (replaced, takes) = match stand_in {
                    Some(stand_in) => (stand_in.replaced, stand_in.takes),
                    None => (before, self.takes.clone()),
                };
                if fresh.files.is_none() || fresh.files != replaced {
                    let stand_in = StandIn {
                        path: path.clone(),
                        from_here: places::way_to(path, folder).unwrap_or(path.clone()),
                        replaced,
                        takes,
                    };
                    stand_ins.insert(id.clone(), stand_in);
                }
            } else if let Some(stand_in) = stand_in.filter(|_| fresh.files != before) {
                let path = stand_in.path.display();
                if fresh.files == stand_in.replaced || fresh.files.is_none() {
                    warnings.push(format!(
                        "{id} keeps the mark for {path}, which this run did not read. \
                         To grade {id} again, name the files that should count"
                    ));
                    outdated.insert(id.clone());
                    stand_ins.insert(id.clone(), stand_in);
                } else {
                    warnings.push(format!(
                        "{id} was last graded from {path}, but the class has new files, which now \
                         count. To go back, name {path} again"
                    ));
                }
            }
        }

        new.submissions.retain(|own| !outdated.contains(&own.id));
        new.stand_ins = stand_ins;
    }
}
