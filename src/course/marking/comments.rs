//! Joins the comments that several markers wrote for one student.

/// The comment after a marker has changed `before`, which is what they saw or last wrote, to `new`.
/// All that others have added to the `current` one stays.
pub fn merged(current: &str, before: &str, new: &str) -> String {
    if current == before || new.contains(current) {
        return new.to_owned();
    }
    if has_lines(current, new) && !has_lines(before, new) {
        return current.to_owned();
    }

    if has_lines(current, before) && !before.is_empty() {
        let replaced = framed(current).replacen(&framed(before), &framed(new), 1);
        return replaced.trim().to_owned();
    }

    let added = new
        .strip_prefix(before)
        .filter(|added| added.starts_with(char::is_whitespace));
    format!("{current}\n{}", added.unwrap_or(new).trim())
}

/// What others have added to the `current` comment, if anything, when a marker takes back `own`.
pub fn without(current: &str, own: &str) -> Option<String> {
    let rest = framed(current).replacen(&framed(own), "\n", 1);
    let rest = rest.trim();
    (!rest.is_empty()).then(|| rest.to_owned())
}

fn has_lines(text: &str, lines: &str) -> bool {
    framed(text).contains(&framed(lines))
}

fn framed(text: &str) -> String {
    format!("\n{text}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_changes_their_own_words_and_keeps_the_others() {
        for (current, before, new, expected) in [
            ("old", "old", "new", "new"),
            ("first", "", "second", "first\nsecond"),
            ("first\nsecond", "", "second", "first\nsecond"),
            ("first\nsecond", "first", "mended", "mended\nsecond"),
            (
                "Good. Short.",
                "Good.",
                "Good. Tidy.",
                "Good. Short.\nTidy.",
            ),
            ("name\nsecond", "name", "names", "names\nsecond"),
            ("first", "", "first, and more", "first, and more"),
        ] {
            assert_eq!(merged(current, before, new), expected);
        }
    }
}
