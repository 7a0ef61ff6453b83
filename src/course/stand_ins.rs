//! Keeps the files of a student who was graded alone, when the whole class is graded again.
//!
//! They stand in for those that they replaced. Once the class has any other files for that
//! student, those are newer, and count.

use super::files::Course;
use super::places::absolute;
use super::renames::{self, Renames};
use super::{places, unknown_origins};
use crate::intake::{self, HandIn};
use crate::language::Track;
use crate::results::{Note, Results, StandIn, Submission};
use crate::store::Digest;
use crate::support::files::folder_of;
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
    /// The hashes of the files that the class has for those who are `followed`.
    class_files: BTreeMap<String, Option<String>>,
    class: Option<PathBuf>,
    renames: Renames,
    /// See [`StandIn::takes`].
    takes: String,
}

impl Origins {
    /// `class` is the path that `--class` gave.
    pub fn new(class: Option<&Path>, tracks: &[Arc<Track>]) -> Origins {
        let patterns: Vec<&String> = tracks.iter().flat_map(|track| track.patterns()).collect();
        Origins {
            class: class.map(Path::to_owned),
            takes: Digest::of(&patterns).to_string(),
            ..Origins::default()
        }
    }

    pub fn of_shards<'a>(parts: impl Iterator<Item = &'a Results>) -> Origins {
        let mut origins = Origins::default();
        for shard in parts.filter_map(|part| part.shard.as_ref()) {
            origins.fixed.extend(shard.fixed.clone());
            origins.renames.extend(shard.renamed.clone());
        }
        origins
    }

    /// The hand-in at a path that the command names, under the id that the `earlier` results have
    /// for that student.
    pub fn name(&mut self, path: &Path, course: &Course, earlier: Option<&Results>) -> HandIn {
        let mut hand_in = HandIn::at(path);
        if let (Some(roster), Some(earlier)) = (course.roster(), earlier)
            && let Some(id) = renames::earlier_id(roster, earlier, &hand_in)
        {
            hand_in.id = id;
        }
        self.named
            .insert(hand_in.id.clone(), absolute(path.to_owned()));
        hand_in
    }

    /// Finds the other ids that the `earlier` results may have for `hand_ins`.
    pub fn find_renames(
        &mut self,
        hand_ins: &[HandIn],
        course: &Course,
        earlier: Option<&Results>,
    ) {
        self.renames = renames::of_former_ids(hand_ins);
        if let (Some(roster), Some(earlier)) = (course.roster(), earlier) {
            self.renames
                .extend(renames::of_stand_ins(roster, earlier, hand_ins));
        }
    }

    pub fn renames(&self) -> &Renames {
        &self.renames
    }

    /// Gives the entries of `earlier` the ids that this run has `graded` them under.
    pub fn rename<'a>(&self, earlier: &mut Results, graded: impl Iterator<Item = &'a String>) {
        renames::apply(&self.renames, earlier, &graded.collect());
    }

    /// `hand_ins` have had their fixes.
    pub fn note_fixes(&mut self, hand_ins: &[HandIn]) {
        for hand_in in hand_ins {
            if hand_in.notes().contains(&Note::ReplacedByStaff) {
                self.fixed.insert(hand_in.id.clone());
            }
        }
    }

    /// Whether these files are the class's own, which were once named by their path.
    fn is_in_class(&self, stand_in: &StandIn) -> bool {
        let class = self.class.as_deref();
        class.is_some_and(|class| places::is_same(class, folder_of(&stand_in.path)))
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
            if self.named.contains_key(&id)
                || self.fixed.contains(&id)
                || self.is_in_class(stand_in)
            {
                continue;
            }

            // If the spec takes other files now, the hashes cannot show that the class has changed.
            let work = intake::open(hand_in, tracks).ok();
            let files = work.map(|work| Digest::of(&work.files).to_string());
            let has_changed = files != stand_in.replaced && self.takes == stand_in.takes;
            if has_changed && !stand_in.is_before_class {
                continue;
            }

            if let Some(path) = places::find(&stand_in.path, Some(&stand_in.from_here), folder) {
                hand_in.take_files_of(HandIn::at(&path));
                self.class_files.insert(id.clone(), files);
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
        let is_before_class = self.class.is_none() && old.is_none_or(has_only_stand_ins);

        let mut outdated = BTreeSet::new();
        for fresh in &new.submissions {
            let id = &fresh.id;
            if self.fixed.contains(id) {
                continue;
            }
            let before = files_before.remove(id).flatten();
            let mut stand_in = stand_ins.remove(id).filter(|own| !self.is_in_class(own));
            if let Some(stand_in) = &mut stand_in
                && stand_in.is_before_class
                && !self.named.contains_key(id)
            {
                warnings.push(self.meet_class(stand_in, fresh));
            }

            if let Some(path) = self.named.get(id).or(self.followed.get(id)) {
                let (replaced, takes, is_before_class) = match stand_in {
                    Some(own) => (own.replaced, own.takes, own.is_before_class),
                    None => (before, self.takes.clone(), is_before_class),
                };
                if fresh.files.is_none() || fresh.files != replaced {
                    let stand_in = StandIn {
                        path: path.clone(),
                        from_here: places::way_to(path, folder).unwrap_or(path.clone()),
                        replaced,
                        takes,
                        is_before_class,
                    };
                    stand_ins.insert(id.clone(), stand_in);
                }
            } else if let Some(stand_in) = stand_in
                && fresh.files != before
                && still_counts(&stand_in, fresh, warnings)
            {
                outdated.insert(id.clone());
                stand_ins.insert(id.clone(), stand_in);
            }
        }

        // The class has been graded, so any files that it has for the others later are newer.
        if new
            .submissions
            .iter()
            .any(|own| !self.named.contains_key(&own.id))
        {
            stand_ins
                .values_mut()
                .for_each(|own| own.is_before_class = false);
        }

        new.submissions.retain(|own| !outdated.contains(&own.id));
        new.stand_ins = stand_ins;
        let is_from_class = |id: &String| !self.named.contains_key(id) && !self.fixed.contains(id);
        unknown_origins::settle(old, new, is_from_class, warnings);
    }

    /// Records which files of the class a stand-in replaces, now that they are known. Gives the
    /// warning.
    fn meet_class(&self, stand_in: &mut StandIn, fresh: &Submission) -> String {
        let id = &fresh.id;
        stand_in.replaced = self.class_files.get(id).unwrap_or(&fresh.files).clone();
        stand_in.is_before_class = false;
        format!(
            "{id} was graded from {} before the class was, and those files count in place of the \
             class's. To use others, name them",
            stand_in.path.display()
        )
    }
}

/// Whether the class has never been graded into these results.
fn has_only_stand_ins(results: &Results) -> bool {
    results.submissions.iter().all(|own| {
        let stand_in = results.stand_ins.get(&own.id);
        own.is_absent() || stand_in.is_some_and(|it| it.is_before_class)
    })
}

/// Whether a stand-in that was not read counts before the `fresh` mark for the class's files.
fn still_counts(stand_in: &StandIn, fresh: &Submission, warnings: &mut Vec<String>) -> bool {
    let (id, path) = (&fresh.id, stand_in.path.display());
    let counts = fresh.files == stand_in.replaced || fresh.files.is_none();
    warnings.push(if counts {
        format!(
            "{id} keeps the mark for {path}, which this run did not read. \
             To grade {id} again, name the files that should count"
        )
    } else {
        format!(
            "{id} was last graded from {path}, but the class has new files, which now count. \
             To go back, name {path} again"
        )
    });
    counts
}
