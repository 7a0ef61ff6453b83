//! Takes the comments out of a source, since they are no evidence of what its code needs.

const SLASH_LANGUAGES: &str = "c cc cpp cxx h hh hpp hxx inc java rs js ts go kt cs scala swift";

/// In a language that is not known, a line that starts so is a comment.
const USUAL_STARTS: [&str; 5] = ["//", "/*", "# ", "* ", "-- "];

/// What opens each kind of comment, and what closes it.
type Marks = &'static [(&'static str, &'static str)];

/// A string in triple quotes is nearly always documentation.
const PYTHON: Marks = &[("#", "\n"), ("\"\"\"", "\"\"\""), ("\'\'\'", "\'\'\'")];
const SLASHES: Marks = &[("//", "\n"), ("/*", "*/")];
const OTHER: Marks = &[(" # ", "\n")];

pub fn without_comments(extension: &str, text: &str) -> String {
    if extension == "py" {
        return strip(text, PYTHON);
    }
    if SLASH_LANGUAGES.split(' ').any(|known| known == extension) {
        return strip(text, SLASHES);
    }

    let mut lines: Vec<&str> = text.lines().map(str::trim_start).collect();
    lines.retain(|line| !is_usual_comment(line));
    strip(&lines.join("\n"), OTHER)
}

fn is_usual_comment(line: &str) -> bool {
    USUAL_STARTS.iter().any(|start| line.starts_with(start)) && !line.starts_with("# include")
}

fn strip(text: &str, marks: Marks) -> String {
    let mut code = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = marks.iter().find(|(open, _)| rest.starts_with(open)) {
            let after = rest[open.len()..].split_once(close);
            rest = after.map_or("", |(_, after)| after);
            code.push(if *close == "\n" { '\n' } else { ' ' });
            continue;
        }

        let length = quoted_length(rest, first).unwrap_or(first.len_utf8());
        code += &rest[..length];
        rest = &rest[length..];
    }
    code
}

/// That of the string which `text` starts with, if it is closed on its line.
fn quoted_length(text: &str, quote: char) -> Option<usize> {
    /// This bounds the time that a long line of unclosed quotes takes.
    const LONGEST: usize = 500;
    if quote != '"' && quote != '\'' {
        return None;
    }

    let mut chars = text.char_indices().skip(1).take(LONGEST);
    loop {
        match chars.next()? {
            (_, '\n') => return None,
            (_, '\\') => _ = chars.next(),
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_strings_stay() {
        for (extension, text, code) in [
            ("py", "a = '#' // 2 # b\nc", "a = '#' // 2 \nc"),
            ("py", "\"\"\"\nimport a\n\"\"\"b", " b"),
            (
                "c",
                "#include \"a//b\" // c\n/* d\ne */f",
                "#include \"a//b\" \n f",
            ),
            ("", "# a\nb: src/*.c # c", "b: src/*.c\n"),
        ] {
            assert_eq!(without_comments(extension, text), code);
        }
    }
}
