//! Gradescope's export: `submission_metadata.yml`, and a `submission_N` folder for each hand-in.

use super::{HandIn, Level, Track, index_file};
use crate::results::{Person, Received};
use std::collections::HashSet;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

const METADATA: &str = "submission_metadata.yml";

pub fn read(level: &mut Level, _: &[Track]) -> Result<Option<Vec<HandIn>>, String> {
    let Some(bytes) = index_file(level, METADATA)? else {
        return Ok(None);
    };
    let documents = load(&String::from_utf8_lossy(&bytes))
        .map_err(|why| format!("{METADATA} cannot be read: {why}. Export it again"))?;
    level.0.remove(METADATA);
    let (mut hand_ins, mut taken) = (Vec::new(), HashSet::new());
    for (folder, entry) in documents.iter().filter_map(Yaml::as_hash).flatten() {
        let folder = scalar(folder).unwrap_or_default();
        let person = |who: &Yaml| {
            Person::new(
                scalar(&who[":name"]).as_deref(),
                [":email", ":sid"]
                    .iter()
                    .filter_map(|key| scalar(&who[*key])),
            )
        };
        let people: Vec<Person> = entry[":submitters"]
            .as_vec()
            .into_iter()
            .flatten()
            .map(person)
            .collect();
        // The folder's number changes with each new attempt, so it would not find the student again in a regrade.
        let own = people
            .iter()
            .filter_map(|person| person.ids.first().or(person.name.as_ref()))
            .min()
            .cloned();
        let id = own
            .filter(|id| taken.insert(id.clone()))
            .unwrap_or(folder.clone());
        let mut hand_in = match level.0.contains_key(&folder) {
            true => HandIn::new(&id, level.parts(&folder, &folder)),
            false => HandIn::refused(
                &id,
                format!("{METADATA} lists this hand-in, but the export has no folder for it"),
            ),
        };
        level.0.remove(&folder);
        let written = scalar(&entry[":created_at"]).unwrap_or_default();
        let at = written
            .replacen(' ', "T", 1)
            .replace(' ', "")
            .parse::<jiff::Timestamp>()
            .ok();
        hand_in.received = at.map(|at| Received {
            at: Some(at.to_string()),
            late: None,
        });
        hand_in.people = people;
        hand_ins.push(hand_in);
    }
    Ok(Some(hand_ins))
}

fn scalar(value: &Yaml) -> Option<String> {
    value
        .as_str()
        .map(String::from)
        .or(value.as_i64().map(|number| number.to_string()))
        .filter(|text| !text.is_empty())
}

/// The loader copies what an alias names and recurses into each level, so both are bounded first.
fn load(text: &str) -> Result<Vec<Yaml>, String> {
    let text = text.trim_start_matches('\u{feff}');
    let mut parser = Parser::new_from_str(text);
    let (mut sizes, mut open, mut nodes) = (std::collections::HashMap::new(), Vec::new(), 0usize);
    loop {
        match parser.next_token().map_err(|why| why.to_string())?.0 {
            Event::StreamEnd => {
                return YamlLoader::load_from_str(text).map_err(|why| why.to_string());
            }
            Event::MappingStart(anchor, ..) | Event::SequenceStart(anchor, ..) => {
                open.push((anchor, nodes))
            }
            Event::MappingEnd | Event::SequenceEnd => {
                sizes.extend(open.pop().map(|(anchor, before)| (anchor, nodes - before)))
            }
            Event::Alias(anchor, ..) => nodes += sizes.get(&anchor).unwrap_or(&1),
            _ => {}
        }
        nodes += 1;
        if open.len() > 64 || nodes > 10_000_000 {
            return Err(
                "it is nested more than 64 deep, or has more than 10,000,000 values".into(),
            );
        }
    }
}
