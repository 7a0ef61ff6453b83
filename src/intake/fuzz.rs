//! The names in archives and downloads, as a target for fuzzing.

use super::listing::Content;
use super::{archive, class, open};

use crate::language::Track;
use crate::store::Blob;
use crate::support::files::stays_inside;

/// Each line is a file's name, and the first file holds all the rest.
pub fn names(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let content = |index| {
        Content::Blob(Blob::new(
            text.split_once('\n')
                .filter(|_| index == 0)
                .map_or("", |(_, rest)| rest),
        ))
    };
    let names = text
        .lines()
        .filter_map(|name| archive::clean(name).ok()?)
        .inspect(|name| assert!(stays_inside(name), "{name:?}"));
    let parts: Vec<(String, Content)> = names
        .enumerate()
        .map(|(index, name)| (name, content(index)))
        .collect();
    let languages = [Track {
        files: vec!["p.c".into()],
        optional: vec!["*.h".into()],
        ..Track::empty(crate::language::Language::named(""))
    }];
    let Ok(class) =
        class::Level::of(&parts).and_then(|level| class::read_level(level, &languages, true, 0))
    else {
        return;
    };
    let ids: std::collections::HashSet<&String> =
        class.hand_ins.iter().map(|hand_in| &hand_in.id).collect();
    assert_eq!(ids.len(), class.hand_ins.len(), "two hand-ins have one id");
    for work in class
        .hand_ins
        .iter()
        .filter_map(|hand_in| open(hand_in, &languages).ok())
    {
        assert!(
            work.files
                .keys()
                .all(|name| stays_inside(name) && languages[0].is_handed_in(name))
        );
    }
}
