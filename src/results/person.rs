//! Who handed in: a name, and the ids that the course and its LMS know them by.

use crate::support::text::escape;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Display};

/// An id, with the system that gave it. Its text is already escaped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PersonId {
    /// A login, an e-mail address or a student number.
    Plain(String),
    /// Canvas's own number for a user or a group.
    Canvas(String),
    /// Moodle's number for a participant in one assignment.
    Moodle(String),
    /// An id with the name of some other system before it, such as `sis:3001`.
    Foreign(String),
}

impl PersonId {
    /// Reads an id as users' files spell it: `ada`, `canvas:4101` or `moodle:3301`.
    pub fn parse(text: &str) -> PersonId {
        PersonId::of_escaped(escape(text))
    }

    fn of_escaped(text: String) -> PersonId {
        match text.split_once(':') {
            Some(("canvas", number)) => PersonId::Canvas(number.into()),
            Some(("moodle", number)) => PersonId::Moodle(number.into()),
            Some(_) => PersonId::Foreign(text),
            None => PersonId::Plain(text),
        }
    }

    pub fn canvas(number: &str) -> PersonId {
        PersonId::Canvas(escape(number))
    }

    pub fn moodle(number: &str) -> PersonId {
        PersonId::Moodle(escape(number))
    }

    /// The id without the name of its LMS.
    pub fn value(&self) -> &str {
        match self {
            PersonId::Plain(id) | PersonId::Foreign(id) => id,
            PersonId::Canvas(number) | PersonId::Moodle(number) => number,
        }
    }
}

impl Display for PersonId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PersonId::Plain(id) | PersonId::Foreign(id) => f.write_str(id),
            PersonId::Canvas(number) => write!(f, "canvas:{number}"),
            PersonId::Moodle(number) => write!(f, "moodle:{number}"),
        }
    }
}

impl Serialize for PersonId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for PersonId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<PersonId, D::Error> {
        String::deserialize(deserializer).map(PersonId::of_escaped)
    }
}

/// A student, or a group that an LMS names as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default)]
    pub ids: Vec<PersonId>,
    /// All who could be meant, if the download leaves a doubt. A list of the class settles it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible: Vec<Possible>,
}

/// Whose a Canvas file is, by one way to read its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Possible {
    pub person: Person,
    /// Nothing in the download speaks against it, so the id may count without the name.
    pub is_plausible: bool,
}

impl Person {
    /// Leaves out a name or an id that is empty.
    pub fn new(name: Option<&str>, ids: impl IntoIterator<Item = PersonId>) -> Person {
        let words: Vec<&str> = name.unwrap_or_default().split_whitespace().collect();
        let name = (!words.is_empty()).then(|| escape(words.join(" ")));
        let ids = ids.into_iter().filter(|id| !id.value().is_empty());
        Person {
            name,
            ids: ids.collect(),
            possible: Vec::new(),
        }
    }

    /// What to call them in a message: their first id, or else their name.
    pub fn label(&self) -> Option<String> {
        match self.ids.first() {
            Some(id) => Some(id.to_string()),
            None => self.name.clone(),
        }
    }

    /// The names of some people, as far as they are known.
    pub fn names(people: &[Person]) -> String {
        let names = people.iter().filter_map(|person| person.name.as_deref());
        names.collect::<Vec<_>>().join(" & ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_keeps_its_system_through_a_results_file() {
        let ids = [
            PersonId::parse("ada"),
            PersonId::parse("x:1"),
            PersonId::canvas("4101"),
            PersonId::moodle("3301"),
        ];
        let json = serde_json::to_string(&ids).unwrap();
        assert_eq!(json, r#"["ada","x:1","canvas:4101","moodle:3301"]"#);
        assert_eq!(serde_json::from_str::<Vec<PersonId>>(&json).unwrap(), ids);
    }

    #[test]
    fn empty_names_and_ids_are_left_out() {
        let nobody = Person::new(Some(" \t"), [PersonId::parse(""), PersonId::canvas("")]);
        assert_eq!(nobody, Person::default());

        let ada = Person::new(Some(" Ada   Byron "), []);
        assert_eq!(ada.label().as_deref(), Some("Ada Byron"));
    }
}
