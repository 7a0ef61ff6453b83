//! Gradescope's export: `submission_metadata.yml`, and a `submission_N` folder for each hand-in.

use super::clues::Clues;
use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;
use crate::results::{Person, PersonId, Received};
use crate::support::decoding::decode_utf8;
use jiff::Timestamp;
use regex::Regex;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

const METADATA: &str = "submission_metadata.yml";
const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 10_000_000;

/// Gradescope writes YAML 1.1, where these three characters end a line, and the library reads YAML
/// 1.2, where they do not. What follows is the next line's indentation, or a top-level line.
static OLD_LINE_BREAKS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\u{85}\u{2028}\u{2029}]+([ \r\n]|submission_|\.\.\.|---|$)")
        .expect("a valid pattern")
});

pub fn read(level: &mut Level, _: &Clues) -> Result<Option<Vec<HandIn>>, String> {
    let Some(bytes) = level.read(METADATA)? else {
        return Ok(None);
    };
    let documents = load(&decode_utf8(&bytes))
        .map_err(|why| format!("{METADATA} cannot be read: {why}. Export it again"))?;
    level.remove(METADATA);

    let mut hand_ins = Vec::new();
    let mut taken_ids = HashSet::new();
    for (folder, entry) in documents.iter().filter_map(Yaml::as_hash).flatten() {
        let folder = scalar(folder).unwrap_or_default();
        let people = submitters(entry);
        let id = match lasting_id(&people) {
            Some(id) if taken_ids.insert(id.clone()) => id,
            _ => folder.clone(),
        };

        let mut hand_in = if level.has(&folder) {
            HandIn::new(&id, level.take(&folder, &folder))
        } else {
            let why = format!("{METADATA} lists this hand-in, but the export has no folder for it");
            HandIn::refused(&id, why)
        };
        hand_in.received = received(entry);
        hand_in.people = people;
        hand_ins.push(hand_in);
    }
    Ok(Some(hand_ins))
}

fn submitters(entry: &Yaml) -> Vec<Person> {
    let mut people = Vec::new();
    for submitter in entry[":submitters"].as_vec().into_iter().flatten() {
        let name = scalar(&submitter[":name"]);
        let ids = [":email", ":sid"]
            .into_iter()
            .filter_map(|key| scalar(&submitter[key]))
            .map(|id| PersonId::parse(&id));
        people.push(Person::new(name.as_deref(), ids));
    }
    people
}

/// The folder's number changes with each new attempt, so a regrade would not find the student by
/// it.
fn lasting_id(people: &[Person]) -> Option<String> {
    people.iter().filter_map(Person::label).min()
}

fn received(entry: &Yaml) -> Option<Received> {
    // Ruby writes a time as `2031-03-04 09:15:00.000000000 -08:00`.
    let written = scalar(&entry[":created_at"])?;
    let standard = written.replacen(' ', "T", 1).replace(' ', "");
    let at: Timestamp = standard.parse().ok()?;
    Some(Received {
        at: Some(at.to_string()),
        late: None,
        ..Received::default()
    })
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) if !text.is_empty() => Some(text.clone()),
        // Ruby leaves an id such as `12e34` without quotes.
        Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

fn load(text: &str) -> Result<Vec<Yaml>, String> {
    let text = OLD_LINE_BREAKS.replace_all(text, "\n$1");
    check_size(&text)?;
    YamlLoader::load_from_str(&text).map_err(|why| why.to_string())
}

/// The loader copies what an alias names and recurses into each level, so both are bounded first.
fn check_size(text: &str) -> Result<(), String> {
    let mut parser = Parser::new_from_str(text);
    let mut values = 0;
    let mut values_by_anchor = HashMap::new();
    // The anchor of each mapping or list that is open, and the count of values before it.
    let mut open = Vec::new();

    loop {
        let (event, _) = parser.next_token().map_err(|why| why.to_string())?;
        match event {
            Event::StreamEnd => return Ok(()),
            Event::MappingStart(anchor, ..) | Event::SequenceStart(anchor, ..) => {
                open.push((anchor, values));
            }
            Event::MappingEnd | Event::SequenceEnd => {
                if let Some((anchor, before)) = open.pop() {
                    values_by_anchor.insert(anchor, values - before);
                }
            }
            Event::Alias(anchor, ..) => values += values_by_anchor.get(&anchor).unwrap_or(&1),
            _ => {}
        }

        values += 1;
        if open.len() > MAX_DEPTH || values > MAX_VALUES {
            let why = "it is nested more than 64 deep, or has more than 10,000,000 values";
            return Err(why.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_separator_ends_a_line_wherever_ruby_puts_one() {
        for output in [
            "|2-\n\u{2028}    x\n    y\n",
            "|\n    x\n\u{2029}\u{2028}    y\n",
            "|\n    x\n    y\u{2028}",
            "'x\u{2028}    y'\n",
            "x\u{2028}y\n",
        ] {
            let text = format!("submission_1:\n  a: {output}  b: {output}submission_2: 2\n");
            let top = load(&text).unwrap().remove(0);
            assert!(top["submission_1"]["b"].as_str().is_some(), "{output:?}");
            assert_eq!(top["submission_2"].as_i64(), Some(2), "{output:?}");
        }
    }
}
