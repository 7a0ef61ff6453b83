//! The lines of a test that lead up to a failure.

use crate::support::text;

/// How many lines are shown before a statement, and how many of it.
const MOST_BEFORE: usize = 4;
const MOST_OF_A_STATEMENT: usize = 6;

pub struct Excerpt {
    /// As `file:line`.
    pub place: String,
    pub lines: Vec<String>,
    /// How many of those stand before the statement.
    pub before: usize,
    /// The one that failed, as it is written.
    pub statement: String,
}

impl Excerpt {
    /// `line` is anywhere in the statement. If the framework gives the `statement`, that is all.
    pub fn at(file: &str, source: &str, line: u32, statement: Option<&str>) -> Option<Excerpt> {
        let place = format!("{}:{line}", text::escape(file));
        if let Some(statement) = statement {
            let lines = text::head(statement.as_bytes(), MOST_OF_A_STATEMENT, 160);
            let statement = statement.to_owned();
            return Some(Excerpt {
                place,
                lines,
                before: 0,
                statement,
            });
        }

        let all: Vec<&str> = source.lines().collect();
        let at = (line as usize)
            .checked_sub(1)
            .filter(|at| *at < all.len())?;
        let start = start_of_statement(&all, at);
        let end = end_of_statement(&all, start).max(at);

        let indent = indent_of(all[start]);
        let earlier = all[..start].iter().rev().filter(|it| !it.trim().is_empty());
        let mut shown: Vec<&str> = earlier
            .take_while(|it| indent > 0 && indent_of(it) >= indent && !ends_a_docstring(it))
            .take(MOST_BEFORE)
            .copied()
            .collect();
        shown.reverse();
        let before = shown.len();
        shown.extend(&all[start..=end]);

        let lines = shown.iter().map(|line| {
            let line = line.get(indent.min(indent_of(line))..).unwrap_or(line);
            text::clip(line.trim_end().replace('\t', "    "), 160)
        });
        Some(Excerpt {
            place,
            lines: lines.collect(),
            before,
            statement: all[start..=end].join(" "),
        })
    }

    /// With a mark on the statement, if other lines could be taken for it.
    pub fn marked_lines(&self) -> Vec<String> {
        let mut lines = self.lines.clone();
        if self.before > 0 {
            lines[self.before] += "    ← here";
        }
        lines
    }
}

fn ends_a_docstring(line: &str) -> bool {
    line.trim().starts_with("\"\"\"")
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn start_of_statement(lines: &[&str], at: usize) -> usize {
    let mut start = at;
    while start > 0 && at - start < MOST_OF_A_STATEMENT {
        let goes_on = lines[start - 1]
            .trim_end()
            .ends_with(['(', '[', ',', '=', '+', '\\']);
        if !goes_on && !lines[start].trim_start().starts_with(['.', ')']) {
            break;
        }
        start -= 1;
    }
    start
}

fn end_of_statement(lines: &[&str], start: usize) -> usize {
    let mut depth = 0;
    for (index, line) in lines
        .iter()
        .enumerate()
        .skip(start)
        .take(MOST_OF_A_STATEMENT)
    {
        depth += line.matches(['(', '[']).count() as isize;
        depth -= line.matches([')', ']']).count() as isize;

        let next = lines.get(index + 1).map_or("", |it| it.trim_start());
        if line.trim_end().ends_with(';') || (depth <= 0 && !next.starts_with('.')) {
            return index;
        }
    }
    (start + MOST_OF_A_STATEMENT).min(lines.len()) - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_whole_statement_and_the_lines_of_its_block_before_it() {
        let source = "void other() {}\nvoid t() {\n  int x = f(1);\n\n  check(x)\n    .is(\n      2);\n  g();\n}";
        let excerpt = Excerpt::at("T.java", source, 6, None).unwrap();

        assert_eq!(
            excerpt.marked_lines(),
            ["int x = f(1);", "check(x)    ← here", "  .is(", "    2);"]
        );
        assert!(Excerpt::at("T.java", source, 99, None).is_none());
    }
}
