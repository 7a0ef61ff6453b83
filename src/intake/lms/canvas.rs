//! Canvas's download: a flat list of `NAME[_LATE]_USER_ATTACHMENT_FILE`.

use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;
use crate::language::Track;
use crate::results::{Person, PersonId, Received};
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_WORDS: usize = 64;

/// What stands for the name under anonymous marking, where the user's id need not be a number.
const ANONYMOUS: &str = "anon";

#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    user: String,
    late: bool,
    file: String,
}

/// What speaks for one way to split an entry, with the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    file_is_expected: bool,
    follows_a_flag: bool,
    /// Counted up to three, since Canvas's ids have three digits or more.
    digits_in_ids: usize,
}

pub fn read(level: &mut Level, tracks: &[Arc<Track>]) -> Result<Option<Vec<HandIn>>, String> {
    let names = level.names();
    let mut entries = Vec::new();
    for full_name in &names {
        if level.is_file(full_name)
            && let Some(entry) = parse(full_name, tracks)
        {
            entries.push((full_name, entry));
        }
    }
    if entries.is_empty() || entries.len() * 2 < names.len() {
        return Ok(None);
    }

    let mut hand_ins = BTreeMap::new();
    for (full_name, entry) in entries {
        let id = format!("{}_{}", entry.name, entry.user);
        let hand_in = hand_ins
            .entry(id)
            .or_insert_with_key(|id| empty_hand_in(id, &entry));
        hand_in.add(level.take(full_name, &entry.file));
    }
    Ok(Some(hand_ins.into_values().collect()))
}

fn empty_hand_in(id: &str, entry: &Entry) -> HandIn {
    let person = Person::new(Some(&entry.name), [PersonId::canvas(&entry.user)]);
    HandIn {
        people: vec![person],
        received: Some(Received {
            at: None,
            late: Some(entry.late),
        }),
        ..HandIn::new(id, Vec::new())
    }
}

/// A student's name and a file's name may both hold digits and underscores, so every split is
/// weighed. Of equal ones the first wins, as a file's name often starts with a number.
fn parse(full_name: &str, tracks: &[Arc<Track>]) -> Option<Entry> {
    let words: Vec<&str> = full_name.splitn(MAX_WORDS, '_').collect();
    let (_, entry) = (1..words.len())
        .rev()
        .filter_map(|user_at| split(&words, user_at, tracks))
        .max_by_key(|(evidence, _)| *evidence)?;
    Some(entry)
}

/// The entry, if the word at `user_at` can be the user's id.
fn split(words: &[&str], user_at: usize, tracks: &[Arc<Track>]) -> Option<(Evidence, Entry)> {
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

    // What was typed into Canvas's own form has no attachment's id.
    let (attachment, file) = match &words[user_at + 1..] {
        [file @ ("text.html" | "link.html")] => (user, file.to_string()),
        [attachment, file @ ..] if is_number(attachment) && !file.is_empty() => {
            (*attachment, file.join("_"))
        }
        _ => return None,
    };

    let evidence = Evidence {
        file_is_expected: tracks.iter().any(|track| track.lists(&file)),
        follows_a_flag: late || is_anonymous,
        digits_in_ids: user.len().min(attachment.len()).min(3),
    };
    let entry = Entry {
        name,
        user: user.to_owned(),
        late,
        file,
    };
    Some((evidence, entry))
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

    fn entry(name: &str, user: &str, late: bool, file: &str) -> Option<Entry> {
        Some(Entry {
            name: name.into(),
            user: user.into(),
            late,
            file: file.into(),
        })
    }

    #[test]
    fn odd_entries_parse() {
        assert_eq!(
            parse("LATE_anon_x7Qp2_88009_sum.c", &[]),
            entry("anon", "x7Qp2", true, "sum.c")
        );
        assert_eq!(
            parse("demokim_4103_text.html", &[]),
            entry("demokim", "4103", false, "text.html")
        );
        assert_eq!(parse("Ada_1_2_final.zip", &[]), None);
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
            prop_assert_eq!(parse(&full_name, &[]), entry(&name, "4101", late, &file));
        }
    }
}
