//! A hand-in's code on its page, with the failures and the staff's comments at their lines.

use super::card::Card;
use crate::results::{Explanation, Location, ShownFile};
use askama::filters::{Html, escape};
use std::collections::HashMap;

/// No line has more failures written under it.
const MOST_MARKS: usize = 3;

#[derive(Default)]
pub struct Listing<'a> {
    pub files: &'a [ShownFile],
    pub is_kept: bool,
    /// By the numbers of the file and of the line, each from 1.
    marks: HashMap<(usize, usize), Vec<Mark<'a>>>,
    comments: HashMap<(usize, usize), &'a str>,
}

pub struct Mark<'a> {
    pub test: &'a str,
    pub test_number: usize,
    pub headline: String,
    cause: &'a str,
}

impl<'a> Listing<'a> {
    pub fn of(files: Option<&'a [ShownFile]>, card: &'a Card) -> Listing<'a> {
        let mut listing = Listing {
            files: files.unwrap_or_default(),
            is_kept: files.is_some(),
            ..Listing::default()
        };
        for comment in &card.line_comments {
            if let Some(place) = listing.find(&comment.file, comment.line as usize) {
                listing.comments.insert(place, &comment.text);
            }
        }
        for (test, test_number) in card.tests.iter().zip(1..) {
            for failure in &test.failures {
                listing.mark(&test.terms.name, test_number, &failure.explanation);
            }
        }
        listing
    }

    fn mark(&mut self, test: &'a str, test_number: usize, explanation: &'a Explanation) {
        let place = place_of(explanation).and_then(|it| self.find(&it.file, it.line as usize));
        let Some(place) = place else { return };

        let (marks, cause) = (self.marks.entry(place).or_default(), explanation.group());
        if marks.len() < MOST_MARKS && marks.iter().all(|it| it.cause != cause) {
            marks.push(Mark {
                test,
                test_number,
                headline: explanation.headline(),
                cause,
            });
        }
    }

    fn find(&self, name: &str, line: usize) -> Option<(usize, usize)> {
        let index = self.files.iter().position(|file| file.name == name)?;
        let length = self.files[index].lines.as_ref()?.len();
        // A compiler may speak of the line after the last.
        (length > 0 && line <= length + 1).then(|| (index + 1, line.clamp(1, length)))
    }

    pub fn marks_at(&self, file: &usize, line: &usize) -> &[Mark<'a>] {
        self.marks.get(&(*file, *line)).map_or(&[], Vec::as_slice)
    }

    pub fn comment_at(&self, file: &usize, line: &usize) -> Option<&'a str> {
        self.comments.get(&(*file, *line)).copied()
    }

    pub fn anchor(file: &usize, line: &usize) -> String {
        format!("file-{file}-line-{line}")
    }

    /// The anchor of a failure's line, and that line.
    pub fn link_of<'b>(&self, explanation: &'b Explanation) -> Option<(String, &'b Location)> {
        let place = place_of(explanation)?;
        let (file, line) = self.find(&place.file, place.line as usize)?;
        Some((Listing::anchor(&file, &line), place))
    }

    /// Text as HTML, in which each `FILE:LINE` of the hand-in's is a link.
    pub fn linked(&self, text: &str) -> String {
        let mut html = String::new();
        for word in text.split_inclusive([' ', '\n', '(']) {
            let Some((mention, (file, line))) = self.mention_in(word) else {
                html += &as_html(word);
                continue;
            };
            let (anchor, rest) = (Listing::anchor(&file, &line), &word[mention.len()..]);
            html += &format!(
                "<a href=\"#{anchor}\">{}</a>{}",
                as_html(mention),
                as_html(rest)
            );
        }
        html
    }

    fn mention_in<'b>(&self, word: &'b str) -> Option<(&'b str, (usize, usize))> {
        let (name, rest) = word.split_once(':')?;
        let number = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        let place = self.find(name, number.parse().ok()?)?;
        Some((&word[..name.len() + 1 + number.len()], place))
    }
}

/// Where it went wrong, or else the function that gave the wrong answer.
fn place_of(explanation: &Explanation) -> Option<&Location> {
    explanation
        .location
        .as_ref()
        .or(explanation.called.as_ref())
}

fn as_html(text: &str) -> String {
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_that_the_hand_in_has_is_linked_and_all_else_stays_text() {
        let files = [ShownFile {
            name: "<a>.c".into(),
            lines: Some(vec![Vec::new(); 3]),
        }];
        let listing = Listing {
            files: &files,
            ..Listing::default()
        };
        assert_eq!(
            listing.linked("<a>.c:2:<b> <a>.c:9 b.c:1"),
            "<a href=\"#file-1-line-2\">&#60;a&#62;.c:2</a>:&#60;b&#62; &#60;a&#62;.c:9 b.c:1"
        );
    }
}
