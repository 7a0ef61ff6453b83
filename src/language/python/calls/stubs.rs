//! Puts a stub in the place of Python code that has a syntax error.
//!
//! It goes by indentation, since a syntax tree is least to be trusted just there.

use crate::language::calls::Stub;
use crate::support::text::without_lone_crs;

/// The line's function becomes a stub. A statement outside any function is taken out.
pub fn at_line(text: &str, line: u32, exit_code: i32) -> Option<Stub> {
    let text = without_lone_crs(text);
    let mut lines: Vec<&str> = text.split('\n').collect();
    let at = (line as usize).checked_sub(1)?.min(lines.len() - 1);
    let at = empty_block_before(&lines, at).unwrap_or(at);
    let start = start_of_block(&lines, at)?;
    let depth = indentation(lines[start]);

    let is_beyond = |index: &usize| is_code(lines[*index]) && indentation(lines[*index]) <= depth;
    let end = (at + 1..lines.len()).find(is_beyond).unwrap_or(lines.len());

    let function = name_defined(lines[start]).unwrap_or_default().to_owned();
    let margin = &lines[start][..depth];
    let stub = match function.as_str() {
        "" => "pass".to_owned(),
        name => format!("{margin}def {name}(*_, **__): __import__('os')._exit({exit_code})"),
    };
    let replaced = lines[start..end].concat();
    lines[start..end].fill("");
    lines[start] = &stub;

    Some(Stub {
        text: lines.join("\n"),
        function,
        replaced,
        lines: start as u32 + 1..=end as u32,
    })
}

/// Python finds that a block is empty only at the next line of code.
fn empty_block_before(lines: &[&str], at: usize) -> Option<usize> {
    let before = (0..at).rfind(|index| is_code(lines[*index]))?;
    let code = lines[before].split('#').next()?.trim_end();
    let is_outside = is_code(lines[at]) && indentation(lines[at]) <= indentation(lines[before]);
    (code.ends_with(':') && is_outside).then_some(before)
}

/// The outermost `def` around a line, or else the start of a statement that is only test code.
fn start_of_block(lines: &[&str], at: usize) -> Option<usize> {
    let mut function = None;
    let mut depth = usize::MAX;
    for index in (0..=at).rev().filter(|index| is_code(lines[*index])) {
        let line = lines[index];
        // A `return` belongs to the function above it, even where it lacks its indentation.
        if indentation(line) >= depth || line.starts_with("return ") {
            continue;
        }
        depth = indentation(line);

        if name_defined(line).is_some() {
            function = Some(index);
        }
        if depth == 0 {
            let is_test_code = ["print", "assert ", "if __name__"]
                .iter()
                .any(|start| line.starts_with(start));
            return function.or(is_test_code.then_some(index));
        }
    }
    function
}

fn name_defined(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix("def ")?.trim_start();
    let name = rest
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    name.starts_with(|c: char| !c.is_numeric()).then_some(name)
}

/// A closing bracket ends what began on an earlier line.
fn is_code(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && !line.starts_with(['#', ')', ']', '}'])
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_replaced_on_its_own_lines() {
        let text = "class A:\n  def f(self):\n    if x\n\n      y()\n  def g(self): pass\n";
        let stub = at_line(text, 3, 9).unwrap();

        let expected = "class A:\n  def f(*_, **__): __import__('os')._exit(9)\n\n\n\n  \
                        def g(self): pass\n";
        assert_eq!((stub.text.as_str(), stub.lines), (expected, 2..=5));
    }

    #[test]
    fn an_empty_block_is_the_fault_of_its_own_function() {
        for unfinished in ["def f():\n  # to do", "def f():\n  if x:  # to do"] {
            let stub = at_line(&format!("{unfinished}\ndef g(): pass\n"), 3, 9).unwrap();
            assert_eq!((stub.function.as_str(), stub.lines), ("f", 1..=2));
        }
    }

    #[test]
    fn a_return_that_is_not_indented_is_the_fault_of_the_function_above() {
        let stub = at_line("def f():\n  x = 1\nreturn x\ndef g(): pass\n", 3, 9).unwrap();
        assert_eq!((stub.function.as_str(), stub.lines), ("f", 1..=3));
    }

    #[test]
    fn outside_functions_only_test_code_is_taken_out() {
        let stub = at_line("def f(): pass\nprint f()\n", 2, 9).unwrap();
        assert_eq!(stub.text, "def f(): pass\npass\n");
        assert!(at_line("def f(): pass\nLIMIT = = 3\n", 2, 9).is_none());
    }
}
