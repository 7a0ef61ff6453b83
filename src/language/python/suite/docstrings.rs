//! Takes the doctests out of the course's copy of a module, so that none of its code goes with them.

use crate::language::python::grammar::PythonGrammar;
use crate::language::syntax::{Grammar, Parsed, children, line};
use crate::store::{Blob, Files};
use tree_sitter::Node;

/// A file `MODULE-NAME.docstring` for each docstring that has an example. It holds the string as
/// the source spells it, on the same line.
pub fn with_examples(name: &str, text: String) -> Option<Files> {
    let module = name.strip_suffix(".py")?;
    let parsed = PythonGrammar.parse(text)?;

    let mut files = Files::new();
    add_docstrings(&parsed, parsed.root(), &format!("{module}-"), &mut files);
    Some(files)
}

fn add_docstrings(parsed: &Parsed, block: Node, path: &str, files: &mut Files) {
    let mut statements = children(block);
    statements.retain(|node| node.kind() != "comment");

    if let Some(string) = statements.first().and_then(|first| first.named_child(0))
        && string.kind() == "string"
        && parsed.text_of(string).contains(">>>")
    {
        let text = "\n".repeat(line(string) as usize - 1) + parsed.text_of(string);
        let name = format!("{}.docstring", path.trim_end_matches('.'));
        files.insert(name, Blob::new(text));
    }

    // doctest does not look inside a function.
    if block
        .parent()
        .is_some_and(|it| it.kind() == "function_definition")
    {
        return;
    }
    for statement in statements {
        let inner = statement.child_by_field_name("definition");
        let inner = inner.unwrap_or(statement);
        if let (Some(name), Some(body)) = (
            parsed.field(inner, "name"),
            inner.child_by_field_name("body"),
        ) {
            add_docstrings(parsed, body, &format!("{path}{name}."), files);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_docstrings_with_examples_are_taken() {
        let source = "'''>>> 1'''\nclass A:\n  'none'\n  @property\n  def f(self):\n    \
                      '''>>> 2'''\n    return 'the solution'\n";
        let files = with_examples("m.py", source.into()).unwrap();

        assert_eq!(
            Vec::from_iter(files.keys()),
            ["m-.docstring", "m-A.f.docstring"]
        );
        assert_eq!(
            files["m-A.f.docstring"].text().unwrap(),
            "\n\n\n\n\n'''>>> 2'''"
        );
    }
}
