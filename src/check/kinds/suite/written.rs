//! A test as it is written, with its set-up.

use super::excerpt::Excerpt;
use crate::language::framework::{Definition, Found, Framework, definitions_at, words_in};
use crate::store::Files;
use crate::support::text;

const MOST_LINES: usize = 10;

pub struct Written {
    file: String,
    text: String,
    definitions: Vec<Definition>,
    /// The test's place among those.
    test: usize,
}

impl Written {
    /// `None` if the test is no definition of its own in one of the `files`.
    pub fn of(test: &Found, files: &Files, framework: &Framework) -> Option<Written> {
        let place = test.places.last()?;
        let text = files.get(&place.file)?.text().ok()?;
        let definitions = (framework.outline)(&place.file, &text)?;
        Some(Written {
            file: place.file.clone(),
            test: definitions_at(&definitions, &text, place).pop()?,
            definitions,
            text,
        })
    }

    pub fn whole_test(&self) -> Excerpt {
        let test = &self.definitions[self.test];
        let line = self.text[..test.bytes.start].matches('\n').count() + 1;
        Excerpt {
            place: format!("{}:{line}", text::escape(&self.file)),
            lines: shortened(self.lines_of(test)),
            before: 0,
            statement: String::new(),
        }
    }

    /// The set-up methods of the classes around the test, and the fields and fixtures that it names.
    pub fn set_up(&self) -> Vec<String> {
        let test = &self.definitions[self.test];
        let named = words_in(&self.text[test.bytes.clone()]);

        let mut lines = Vec::new();
        for other in self.definitions.iter().filter(|it| it.is_set_up) {
            let is_in_reach = test
                .names
                .starts_with(&other.names[..other.names.len() - 1]);
            if is_in_reach && (other.is_used_unnamed || named.contains(other.name())) {
                lines.extend(self.lines_of(other));
            }
        }
        shortened(lines)
    }

    /// Without blank lines, and without the indent of the first.
    fn lines_of(&self, definition: &Definition) -> Vec<String> {
        let before = &self.text[..definition.bytes.start];
        let indent = before.rsplit('\n').next().unwrap_or_default();

        let mut lines = Vec::new();
        for line in self.text[definition.bytes.clone()].lines() {
            let line = line.strip_prefix(indent).unwrap_or(line).trim_end();
            if !line.is_empty() {
                lines.push(text::clip(line.replace('\t', "    "), 160));
            }
        }
        lines
    }
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES - 1);
        lines.push("…".into());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::language::framework::Place;
    use crate::store::Blob;

    const TESTS: &str = "class T {
  int used = 1;
  int unused = 2;
  @BeforeEach void fill() {
    ring.add(3);
  }
  @Test void one() {
    check(used);
  }
  class Other { @BeforeEach void drain() {} }
}";

    #[test]
    fn the_set_up_is_what_runs_before_the_test_and_the_fields_that_it_names() {
        let place = Place {
            file: "T.java".into(),
            names: text::owned(["T", "one"]),
            line: None,
        };
        let test = Found {
            places: vec![place],
            ..Found::default()
        };
        let files = Files::from([("T.java".into(), Blob::new(TESTS))]);
        let framework = Language::named("java").framework("junit5").unwrap();
        let written = Written::of(&test, &files, framework).unwrap();

        let set_up = [
            "int used = 1;",
            "@BeforeEach void fill() {",
            "  ring.add(3);",
            "}",
        ];
        assert_eq!(written.set_up(), set_up);
        let whole = written.whole_test();
        assert_eq!(whole.place, "T.java:7");
        assert_eq!(whole.lines, ["@Test void one() {", "  check(used);", "}"]);
    }
}
