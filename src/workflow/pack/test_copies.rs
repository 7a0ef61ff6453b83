//! Copies of the public suites' files, for students to read and to run with their own tools.

use crate::engine::frozen::Expected;
use crate::intake;
use crate::language::Track;
use crate::spec::Spec;
use crate::store::Files;

/// Nothing in this folder is ever taken for a student's work.
const APART: &str = ".fairmark/tests/";

/// They keep their paths, unless one of them could then be graded as the student's own.
pub fn test_copies(spec: &Spec, public: &Expected, track: &Track) -> Files {
    let mut files = public.public_test_files(&track.language);

    // Those that fairmark has made, as of a docstring, would be of no use.
    files.retain(|name, _| spec.source.folder().join(name).is_file());

    let could_be_work = |name: &String| spec.tracks.iter().any(|it| intake::could_take(it, name));
    if !files.keys().any(could_be_work) {
        return files;
    }
    let each = files.into_iter();
    each.map(|(name, blob)| (format!("{APART}{name}"), blob))
        .collect()
}
