//! What `fairmark new` writes in one language.

#[derive(Clone, Copy)]
pub struct SourceFile {
    pub name: &'static str,
    pub text: &'static str,
}

pub struct Example {
    /// A program that prints the largest of some numbers.
    pub solution: SourceFile,
    /// The same as a dialogue, in a file of the same name.
    pub dialogue: &'static str,
    /// Of both of those.
    pub starter: &'static str,
    /// How each solution spells the least number. The faulty sample has 0 there.
    pub least_number: &'static str,
    pub functions: Functions,
}

/// Five functions, and the ways to test them.
pub struct Functions {
    pub solution: SourceFile,
    pub starter: &'static str,
    pub header: Option<SourceFile>,
    pub probe: SourceFile,
    /// The name of the suite's framework in a spec.
    pub framework: &'static str,
    pub suite: SourceFile,
    /// Where the framework wants a project: the solution's name in it, and its manifest.
    pub project: Option<(&'static str, SourceFile)>,
}

/// A [`SourceFile`] from a folder under `templates/new`.
macro_rules! template {
    ($folder:literal, $name:literal) => {
        $crate::language::examples::SourceFile {
            name: $name,
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/templates/new/",
                $folder,
                "/",
                $name
            )),
        }
    };
}
pub(super) use template;
