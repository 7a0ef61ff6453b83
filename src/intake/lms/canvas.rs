//! Canvas's download: a flat list of `NAME[_LATE]_USER_ATTACHMENT_FILE`.

use super::clues::Clues;
use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;
use crate::results::{Note, Person, PersonId, Possible, Received};
use crate::support::text::escape;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

const MAX_WORDS: usize = 64;

/// What stands for the name under anonymous marking, where the user's id need not be a number.
const ANONYMOUS: &str = "anon";

/// An id is taken to have this many digits or more, unless the download has shorter ones.
const USUAL_DIGITS: usize = 3;

/// So many users of one name are groups, such as `team_101`, and not namesakes.
const CROWD: usize = 3;

/// Alone, none of these is a likely name. With a number after it, each is.
const GROUP_WORDS: &str = "team group pair project projectgroup labgroup grp gruppe groupe grupo \
                           gruppo groep equipe équipe equipo";

/// One way to read a file's name.
#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    user: String,
    late: bool,
    /// What was typed into Canvas's own form has none.
    attachment: Option<String>,
    file: String,
}

/// A file of the download. Its name has a second reading if three numbers stand in a row, since
/// a student's name may end in a number and a file's name may start with one.
struct Upload {
    full_name: String,
    first: Entry,
    second: Option<Entry>,
}

/// What speaks for one reading, with the weightiest first.
#[derive(PartialEq, PartialOrd)]
struct Evidence {
    /// Another file, with only one reading, is this student's.
    is_known_student: bool,
    name_is_likely: bool,
    ids_are_long_enough: bool,
    ids_are_like_the_others: bool,
    attachment_is_its_own: bool,
    name_is_no_crowds: bool,
}

pub fn read(level: &mut Level, clues: &Clues) -> Result<Option<Vec<HandIn>>, String> {
    let names = level.names();
    let files = names.iter().filter(|name| level.is_file(name));
    let uploads: Vec<Upload> = files.filter_map(|name| parse(name)).collect();
    if uploads.is_empty() || uploads.len() * 2 < names.len() {
        return Ok(None);
    }

    let download = Download::of(&uploads);
    let mut hand_ins = BTreeMap::new();
    for upload in &uploads {
        let possible = download.possible_owners(upload);
        let entry = match ((clues.ask_roster)(&possible), &upload.second) {
            (Some(0), _) => &upload.first,
            (Some(_), Some(second)) => second,
            _ => download.likelier_reading(upload),
        };

        let hand_in = hand_ins.entry(entry.hand_in_id()).or_insert_with_key(|id| {
            let mut hand_in = empty_hand_in(id, entry);
            hand_in.people[0].possible = possible;
            hand_in
        });
        hand_in.add(level.take(&upload.full_name, &entry.file));
        hand_in.former_ids.extend(all_ids(&upload.full_name));

        let is_guess = upload.second.is_some() && !download.knows(entry);
        if is_guess && hand_in.notes.is_empty() {
            hand_in.notes.push(Note::CanvasUser {
                file: upload.full_name.clone(),
                user: entry.user.clone(),
            });
        }
    }
    Ok(Some(hand_ins.into_values().collect()))
}

/// What all the names of a download show together.
#[derive(Default)]
struct Download<'a> {
    /// This field and the next two come from the names with only one reading.
    students: HashSet<(&'a str, &'a str)>,
    user_lengths: BTreeSet<usize>,
    attachments: BTreeSet<u64>,
    /// How many readings give each user each attachment.
    claims: HashMap<(&'a str, Option<&'a str>), usize>,
    users_by_name: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Download<'a> {
    fn of(uploads: &'a [Upload]) -> Download<'a> {
        let mut download = Download::default();
        for upload in uploads {
            download.count(&upload.first);
            match &upload.second {
                Some(second) => download.count(second),
                None => download.add_certain(&upload.first),
            }
        }
        download
    }

    fn count(&mut self, entry: &'a Entry) {
        *self.claims.entry(entry.ids()).or_default() += 1;
        let users = self.users_by_name.entry(&entry.name).or_default();
        users.insert(&entry.user);
    }

    fn add_certain(&mut self, entry: &'a Entry) {
        self.students.insert((&entry.name, &entry.user));
        self.user_lengths.insert(entry.user.len());
        self.attachments.extend(entry.attachment_number());
    }

    fn knows(&self, entry: &Entry) -> bool {
        self.students.contains(&(&entry.name, &entry.user))
    }

    /// The files of one assignment were uploaded at about the same time, so their ids are near each
    /// other. Accounts differ more in age.
    fn has_ids_like(&self, entry: &Entry) -> bool {
        let Some(longest_user) = self.user_lengths.last() else {
            return false;
        };
        let is_near = entry.attachment_number().is_none_or(|number| {
            let mut near = self
                .attachments
                .range(number / 2..=number.saturating_mul(2));
            near.next().is_some()
        });
        entry.user.len() <= longest_user + 1 && is_near
    }

    /// The first pair of numbers counts, unless more speaks for the second.
    fn likelier_reading(&self, upload: &'a Upload) -> &'a Entry {
        match &upload.second {
            Some(second) if self.evidence(second) > self.evidence(&upload.first) => second,
            _ => &upload.first,
        }
    }

    /// Whose file it may be. The list is empty if there is no doubt.
    fn possible_owners(&self, upload: &'a Upload) -> Vec<Possible> {
        let (first, Some(second)) = (&upload.first, &upload.second) else {
            return Vec::new();
        };
        if self.knows(first) != self.knows(second) {
            return Vec::new();
        }

        let mut possible = Vec::new();
        for (entry, other) in [(first, second), (second, first)] {
            let is_plausible = match (self.has_ids_like(entry), self.has_ids_like(other)) {
                (true, false) => true,
                (false, true) => false,
                _ => !entry.has_odd_name(),
            };
            possible.push(Possible {
                person: entry.person(),
                is_plausible,
            });
        }
        possible
    }

    fn evidence(&self, entry: &'a Entry) -> Evidence {
        let attachment = entry.attachment.as_ref().map(String::len);
        let usual = BTreeSet::from_iter(self.attachments.first().map(|it| it.to_string().len()));
        Evidence {
            is_known_student: self.knows(entry),
            name_is_likely: !is_group_word(&entry.name),
            ids_are_long_enough: is_long_enough(entry.user.len(), &self.user_lengths)
                && attachment.is_none_or(|length| is_long_enough(length, &usual)),
            ids_are_like_the_others: self.has_ids_like(entry),
            attachment_is_its_own: self.claims[&entry.ids()] == 1,
            name_is_no_crowds: self.users_by_name[entry.name.as_str()].len() < CROWD,
        }
    }
}

impl Entry {
    fn ids(&self) -> (&str, Option<&str>) {
        (&self.user, self.attachment.as_deref())
    }

    fn attachment_number(&self) -> Option<u64> {
        self.attachment.as_ref()?.parse().ok()
    }

    fn hand_in_id(&self) -> String {
        format!("{}_{}", self.name, self.user)
    }

    fn person(&self) -> Person {
        Person::new(Some(&self.name), [PersonId::canvas(&self.user)])
    }

    /// A number that is too long to count groups is more likely the user's id.
    fn has_odd_name(&self) -> bool {
        match self.name.rsplit_once('_') {
            Some((start, end)) if is_number(end) => end.len() > 3 && !is_group_word(start),
            _ => is_group_word(&self.name),
        }
    }
}

fn is_group_word(name: &str) -> bool {
    GROUP_WORDS.split(' ').any(|word| word == name)
}

fn is_long_enough(length: usize, seen: &BTreeSet<usize>) -> bool {
    length >= USUAL_DIGITS || seen.first().is_some_and(|shortest| length >= *shortest)
}

fn empty_hand_in(id: &str, entry: &Entry) -> HandIn {
    HandIn {
        people: vec![entry.person()],
        received: Some(Received {
            at: None,
            late: Some(entry.late),
            ..Received::default()
        }),
        ..HandIn::new(id, Vec::new())
    }
}

/// Canvas takes the underscores from around a number in a student's name. So only the last word of
/// the name can be a number, and the ids are the first or the second pair of numbers.
fn parse(full_name: &str) -> Option<Upload> {
    let words: Vec<&str> = full_name.splitn(MAX_WORDS, '_').collect();
    let user_at = (1..words.len()).find(|place| split(&words, *place).is_some())?;
    let first = split(&words, user_at)?;

    // The user's id comes straight after either flag.
    let follows_a_flag = first.late || first.name == ANONYMOUS;
    let second = if follows_a_flag {
        None
    } else {
        split(&words, user_at + 1)
    };

    Some(Upload {
        full_name: full_name.to_owned(),
        first,
        second,
    })
}

/// The id of the hand-in by every pair of numbers in a name. The first release took the last.
fn all_ids(full_name: &str) -> Vec<String> {
    let words: Vec<&str> = full_name.splitn(MAX_WORDS, '_').collect();
    let entries = (1..words.len()).filter_map(|place| split(&words, place));
    entries.map(|entry| escape(entry.hand_in_id())).collect()
}

/// The entry, if the word at `user_at` can be the user's id.
fn split(words: &[&str], user_at: usize) -> Option<Entry> {
    let user = words[user_at];
    let (name, late) = match &words[..user_at] {
        [name @ .., flag] if is_late_flag(flag) && !name.is_empty() => (name, true),
        [flag, name @ ..] if is_late_flag(flag) && name == [ANONYMOUS] => (name, true),
        name => (name, false),
    };
    // An anonymous id need not be a number, and comes straight after the word for it.
    let is_anonymous = name == [ANONYMOUS] && words[user_at - 1] == ANONYMOUS;
    let name = name.join("_");
    if !(is_anonymous || is_number(user)) || name.is_empty() || name != name.to_lowercase() {
        return None;
    }

    let (attachment, file) = match &words[user_at + 1..] {
        [file @ ("text.html" | "link.html")] => (None, file.to_string()),
        [attachment, file @ ..] if is_number(attachment) && !file.is_empty() => {
            (Some(attachment.to_string()), file.join("_"))
        }
        _ => return None,
    };
    Some(Entry {
        name,
        user: user.to_owned(),
        late,
        attachment,
        file,
    })
}

fn is_late_flag(word: &str) -> bool {
    word.eq_ignore_ascii_case("late")
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The first name's student, user id, lateness and file, in a download of all these names.
    fn first_of(names: &[&str]) -> (String, String, bool, String) {
        let uploads: Vec<Upload> = names.iter().map(|name| parse(name).unwrap()).collect();
        let read = Download::of(&uploads).likelier_reading(&uploads[0]);
        entry(&read.name, &read.user, read.late, &read.file)
    }

    fn entry(name: &str, user: &str, late: bool, file: &str) -> (String, String, bool, String) {
        (name.into(), user.into(), late, file.into())
    }

    #[test]
    fn odd_entries_parse() {
        assert_eq!(
            first_of(&["LATE_anon_x7Qp2_88009_12_sum.c"]),
            entry("anon", "x7Qp2", true, "12_sum.c")
        );
        assert_eq!(
            first_of(&["team_1_4103_text.html"]),
            entry("team_1", "4103", false, "text.html")
        );
        assert!(parse("Ada_1_2_final.zip").is_none());
    }

    #[test]
    fn nothing_in_a_files_name_makes_it_another_users() {
        for file in ["301234567_sum.c", "late_4102_88002_sum.c", "4102_9_3_a.c"] {
            let name = format!("pat_4101_88001_{file}");
            assert_eq!(
                first_of(&[&name, "lee_4102_88002_sum.c"]),
                entry("pat", "4101", false, file)
            );
        }
    }

    #[test]
    fn the_rest_of_the_download_shows_that_a_name_ends_in_a_number() {
        let team = "team_101_4101_88001_sum.c";
        let downloads: [&[&str]; 3] = [
            &[team, "lee_4102_88002_sum.c"],
            &[team, "team_101_4101_88002_sum.h"],
            &[team, "team_102_4102_88002_a.c", "team_103_4103_88003_a.c"],
        ];
        for names in downloads {
            assert_eq!(first_of(names), entry("team_101", "4101", false, "sum.c"));
        }
    }

    #[test]
    fn an_upload_with_a_longer_id_than_the_rest_is_not_taken_for_a_user() {
        assert_eq!(
            first_of(&["pat_4101_100001_12345_sum.c", "lee_4102_99999_sum.c"]),
            entry("pat", "4101", false, "12345_sum.c")
        );
    }

    #[test]
    fn a_short_id_counts_where_the_others_are_short() {
        assert_eq!(
            first_of(&["pat_41_901_301234567_sum.c", "lee_42_902_sum.c"]),
            entry("pat", "41", false, "301234567_sum.c")
        );
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn digits_and_underscores_in_names_do_not_move_the_ids(
            name in "[b-dé]{1,4}(_[0-9]{1,2})?",
            late: bool,
            file in "([0-9]{1,9}_)?[a-z_]{1,4}\\.c",
        ) {
            let flag = if late { "_LATE" } else { "" };
            let full_name = format!("{name}{flag}_4101_88001_{file}");
            prop_assert_eq!(first_of(&[&full_name]), entry(&name, "4101", late, &file));
        }
    }
}
