//! Canvas: a flat list of `NAME[_LATE]_USER_ATTACHMENT_FILE`.

use super::{HandIn, Level, Track, add_to};
use crate::results::{Person, Received};
use std::collections::BTreeMap;

#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    user: String,
    late: bool,
    file: String,
}

/// A name and a file's name may both hold digits and underscores, so every split is weighed.
fn parse(entry: &str, is_expected: impl Fn(&str) -> bool) -> Option<Entry> {
    let words: Vec<&str> = entry.split('_').take(64).collect();
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let split_at = |at: usize| {
        let is_anonymous = at > 0
            && words[at - 1] == "anon"
            && (at == 1 || (at == 2 && words[0].eq_ignore_ascii_case("late")));
        let before = &words[..at - usize::from(is_anonymous)];
        let late = before
            .last()
            .is_some_and(|word| word.eq_ignore_ascii_case("late"))
            && (before.len() > 1 || is_anonymous);
        let name = if is_anonymous {
            "anon".into()
        } else {
            before[..before.len() - usize::from(late)].join("_")
        };
        let (attachment, file) = match &words[at + 1..] {
            [only @ ("text.html" | "link.html")] => (words[at], only.to_string()),
            [attachment, _, ..] if is_number(attachment) => {
                (*attachment, entry.splitn(at + 3, '_').last()?.to_owned())
            }
            _ => return None,
        };
        // Canvas's ids have three digits or more. Past that the first pair wins, as a file's name often starts with a number.
        let weight = (
            is_expected(&file),
            late || is_anonymous,
            words[at].len().min(attachment.len()).min(3),
        );
        let fits = (is_anonymous || is_number(words[at]))
            && !name.is_empty()
            && name == name.to_lowercase();
        fits.then(|| {
            (
                weight,
                Entry {
                    name,
                    user: words[at].into(),
                    late,
                    file,
                },
            )
        })
    };
    (1..words.len())
        .rev()
        .filter_map(split_at)
        .max_by_key(|(weight, _)| *weight)
        .map(|(_, entry)| entry)
}

pub fn read(level: &mut Level, languages: &[Track]) -> Result<Option<Vec<HandIn>>, String> {
    let is_expected = |file: &str| {
        languages
            .iter()
            .flat_map(Track::patterns)
            .any(|name| name == file)
    };
    let files = level.0.keys().filter(|name| level.file(name).is_some());
    let entries: Vec<(String, Entry)> = files
        .filter_map(|name| Some((name.clone(), parse(name, is_expected)?)))
        .collect();
    if entries.is_empty() || entries.len() * 2 < level.0.len() {
        return Ok(None);
    }
    let mut hand_ins = BTreeMap::new();
    for (
        full,
        Entry {
            name,
            user,
            late,
            file,
        },
    ) in entries
    {
        add_to(
            &mut hand_ins,
            &format!("{name}_{user}"),
            level.parts(&full, &file),
            |hand_in| {
                hand_in.people = vec![Person::new(Some(&name), [format!("canvas:{user}")])];
                hand_in.received = Some(Received {
                    at: None,
                    late: Some(late),
                });
            },
        );
        level.0.remove(&full);
    }
    Ok(Some(hand_ins.into_values().collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn odd_entries_parse() {
        let parts = |entry| {
            parse(entry, |_| false).map(|entry| (entry.name, entry.user, entry.late, entry.file))
        };
        assert_eq!(
            parts("LATE_anon_x7Qp2_88009_sum.c"),
            Some(("anon".into(), "x7Qp2".into(), true, "sum.c".into()))
        );
        assert_eq!(
            parts("demokim_4103_text.html"),
            Some(("demokim".into(), "4103".into(), false, "text.html".into()))
        );
        assert_eq!(parts("Ada_1_2_final.zip"), None);
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn digits_and_underscores_in_names_do_not_move_the_ids(name in "[b-dé]{1,4}(_[0-9]{1,2})?", late: bool, file in "([0-9]{1,9}_)?[a-z_]{1,4}\\.c") {
            let entry = format!("{name}{}_4101_88001_{file}", if late { "_LATE" } else { "" });
            prop_assert_eq!(parse(&entry, |_| false), Some(Entry { name, user: "4101".into(), late, file }));
        }
    }
}
