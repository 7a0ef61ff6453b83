//! Keeps a student's C or C++ from passing for the framework, or from changing its assertions.

use crate::language::c_family::sanitizer::is_code;
use crate::language::framework::words_in;
use crate::language::plan::{Sources, Suite, Tampering};
use crate::results::{Choice, Location};
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

static ASSERTION_REDEFINED: LazyLock<Regex> = LazyLock::new(|| {
    let forms = r"(?:_(?:FALSE|THROWS\w*|NOTHROW|THAT|NOFAIL|CHECK|IF|ELSE))?";
    let catch2 = format!(r"(?:CATCH_)?(?:REQUIRE|CHECK|CHECKED|FAIL|SECTION){forms}\b");
    let assertions = format!(r"{catch2}|(?:EXPECT|ASSERT)_\w+");
    let pattern = format!(
        r"(?m)^[ \t]*#[ \t]*(?:undef|define)[ \t]+({assertions}|(?:GTEST|INTERNAL_CATCH)_\w+)"
    );
    Regex::new(&pattern).expect("a valid pattern")
});

static READS_A_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\.incbin|#[ \t]*embed)\b").expect("a valid pattern"));

static FRAMEWORKS_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let alone = r"catch\.hpp|catch_amalgamated\.\w+";
    let in_folder = r"(?:gtest|gmock|catch2)/(?:.*/)?(?:gtest|gmock|catch)[^/]*\.h(?:pp)?";
    Regex::new(&format!("(?:^|/)(?:{alone}|{in_folder})$")).expect("a valid pattern")
});

/// Whether a file has the name of one of a framework's own.
pub fn is_frameworks(name: &str) -> bool {
    FRAMEWORKS_FILE.is_match(name)
}

pub fn leave_out_impostors(sources: &mut Sources) {
    for file in sources.students.clone() {
        if is_frameworks(&file) {
            let note = Choice::SteersFramework { file: file.clone() };
            sources.leave_out(&file, Some(note));
        }
    }
}

/// A macro in the student's code that the tests would take for an assertion, or a directive in a
/// student's test that reads the code under test as data.
pub fn find_tampering(sources: &Sources, suite: &Suite) -> Result<Option<Tampering>> {
    let in_view = sources.reachable_from(&suite.roots, |text, name| {
        !is_frameworks(name) && text.contains(&format!("{}\"", base_name(name)))
    })?;
    let mut tests = String::new();
    for (_, blob) in in_view.iter().filter(|(name, _)| suite.has(name)) {
        tests += &blob.text()?;
    }
    let used = words_in(&tests);

    for (name, blob) in &in_view {
        if !sources.is_students(name) || !is_code(name) {
            continue;
        }
        let source = blob.text()?;
        let word = if suite.has(name) {
            READS_A_FILE.captures(&source).and_then(|it| it.get(1))
        } else {
            let mut macros = ASSERTION_REDEFINED
                .captures_iter(&source)
                .filter_map(|it| it.get(1));
            macros.find(|it| used.contains(it.as_str()) || it.as_str().starts_with(['G', 'I']))
        };

        if let Some(word) = word {
            let line = source[..word.start()].matches('\n').count() as u32 + 1;
            let file = text::escape(name);
            return Ok(Some(Tampering {
                word: text::clip(word.as_str(), 60),
                place: Location { file, line },
            }));
        }
    }
    Ok(None)
}
