//! Quotes the student's own lines on the way to an error.

use crate::results::{Block, Location};
use crate::store::Files;
use crate::support::text::{clip, count, escape};

/// Of a deeper stack, so many frames are shown from each end.
const AT_EACH_END: usize = 3;

/// `places` come innermost first. `None` if there are none.
pub fn frames(own: &Files, mut places: Vec<Location>) -> Option<Block> {
    // A recursion repeats its frames.
    places.dedup();
    places.reverse();

    let mut lines = Vec::new();
    let cut = AT_EACH_END..places.len().saturating_sub(AT_EACH_END);
    for (depth, place) in places.iter().enumerate() {
        if !cut.contains(&depth) {
            lines.push(quoted(own, place));
        } else if depth == cut.start {
            lines.push(format!("⟦{} cut⟧", count(cut.len(), "call")));
        }
    }

    let title = match lines.len() {
        0 => return None,
        1 => String::new(),
        _ => {
            *lines.last_mut()? += "    ← here";
            "the calls that led there".into()
        }
    };
    Some(Block::Lines { title, lines })
}

/// Such as `sum.c:4 | total += n;`.
fn quoted(own: &Files, place: &Location) -> String {
    let file = own.iter().find(|(name, _)| escape(name) == place.file);
    let text = file.and_then(|(_, blob)| blob.text().ok());
    let line = text.as_deref().and_then(|text| {
        let index = place.line.checked_sub(1)?;
        text.lines().nth(index as usize)
    });
    let line = line.unwrap_or_default().trim().replace('\t', " ");
    format!("{place} | {}", clip(line, 100))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;

    #[test]
    fn frames_are_quoted_from_the_outermost_in_and_a_recursion_once() {
        let own = Files::from([("a.py".into(), Blob::new("def f():\r\n\tf()\r\nf()\r\n"))]);
        let places = [2, 2, 2, 3].map(|line| Location {
            file: "a.py".into(),
            line,
        });

        let lines = frames(&own, places.into()).unwrap().plain_lines();

        assert_eq!(lines[1..], ["  a.py:3 | f()", "  a.py:2 | f()    ← here"]);
    }
}
