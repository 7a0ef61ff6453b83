//! Reads the cell of a marking sheet that holds the comments on lines of the code.

use super::record::Field;
use crate::support::text::clip;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\S.*?):([1-9][0-9]{0,6}):(?:\s+(.*))?$").expect("the pattern is well formed")
});

/// Each starts with `FILE:LINE: `, and runs on to the next. The error says what is wrong.
pub fn parse(cell: &str) -> Result<BTreeMap<Field, String>, String> {
    let mut comments: BTreeMap<Field, String> = BTreeMap::new();
    let mut current = None;
    for line in cell.lines() {
        let mut text = line.strip_prefix("  ").unwrap_or(line);
        if let Some(start) = START.captures(line) {
            text = start.get(3).map_or("", |it| it.as_str());
            current = Some(Field::Line {
                file: start[1].to_owned(),
                line: start[2].parse().unwrap_or_default(),
            });
        }

        let Some(field) = &current else {
            return Err(format!(
                "`{}` under `line comments` names no line. Start it as `main.c:12: `",
                clip(line, 40)
            ));
        };
        *comments.entry(field.clone()).or_default() += &format!("{text}\n");
    }

    comments
        .values_mut()
        .for_each(|text| *text = text.trim().to_owned());
    comments.retain(|_, text| !text.is_empty());
    Ok(comments)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::LineComment;

    #[test]
    fn a_comment_comes_back_as_it_was_written() {
        for text in [
            "plain",
            "two\n\nlines",
            "see\nb.c:4: there",
            "a:3: b",
            "x\n    indented",
        ] {
            let (file, line) = ("my dir/a.c".to_owned(), 12);
            let comment = LineComment {
                file: file.clone(),
                line,
                text: text.into(),
                files_changed: false,
            };
            let read = parse(&format!("{comment}\nz.c:1: next")).unwrap();
            assert_eq!(
                (read.len(), read[&Field::Line { file, line }].as_str()),
                (2, text)
            );
        }
        assert!(
            parse("line 4 is wrong")
                .unwrap_err()
                .contains("names no line")
        );
    }
}
