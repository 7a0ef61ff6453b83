//! What a student is told of their tests' runs on the course's solutions. None of it quotes those.

use super::trial::Sifted;
use crate::check::kinds::suite::Tried;
use crate::language::Track;
use crate::language::framework::words_in;
use crate::results::{Block, BuildFailure, Crash, Reason, Verdict};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::text::{self, clip, count, escape};

const MOST_LINES_OF_ERRORS: usize = 10;

pub fn remark_on_starter(tests: &Files, track: &Track) -> Option<Block> {
    let names = text::list(tests.keys().map(escape));
    let text = format!("There is no test of yours in {names}, but only the starter.");
    track.is_untouched(tests).then_some(Block::Text { text })
}

/// Which tests do not count, and why. A test could put the solution in a message or in a name that
/// it makes up, so only words from the student's own files are shown.
pub fn remarks(sifted: &Sifted, tests: &Files) -> Result<Vec<Block>> {
    let mut written = String::new();
    for blob in tests.values() {
        written += &(blob.text()? + "\n");
    }
    let written = words_in(&written);

    let mut unsound = Vec::new();
    for Tried { test, verdict } in &sifted.unsound {
        let name = test.short_name.split('[').next().unwrap_or_default();
        let is_own = words_in(name).is_subset(&written);
        let name = if is_own {
            clip(name, 60)
        } else {
            "a test".into()
        };
        unsound.push(match &verdict.location {
            Some(place) => format!("{name} ({place})"),
            None => name,
        });
    }
    unsound.dedup();

    let mut remarks = Vec::new();
    if !unsound.is_empty() {
        let names = text::first_few(unsound);
        remarks.push(format!(
            "These do not count, since they do not pass on a right solution: {names}."
        ));
    }
    if sifted.surplus > 0 {
        let surplus = count(sifted.surplus, "test");
        let most = sifted.sound.len() + sifted.unsound.len();
        remarks.push(format!(
            "Only the first {most} tests count, and each round of a parametrised one is a test. \
             That leaves out the last {surplus}."
        ));
    }
    for failure in &sifted.failures {
        let headline = without_the_code(failure, tests).explain().headline();
        remarks.push(format!("Some tests could not be run: {headline}."));
    }
    Ok(remarks
        .into_iter()
        .map(|text| Block::Text { text })
        .collect())
}

/// A failure to build or to load the tests, less all that could quote the solution.
pub fn without_the_code(failure: &Verdict, tests: &Files) -> Verdict {
    let mut shown = failure.clone();
    shown.details.clear();

    match &mut shown.reason {
        Reason::BuildFailed(BuildFailure::DoesNotLoad { message, .. })
        | Reason::Crashed(Crash::Uncaught { message }) => {
            *message = clip(message.split(':').next().unwrap_or_default(), 40);
        }
        Reason::BuildFailed(_) => {
            let lines = about_the_tests(failure.explain().detail_lines(), tests);
            shown = shown.lines("", lines).text(
                "Your tests are built with the course's solution, and not with yours. So they \
                 cannot use a helper that only your solution has.",
            );
        }
        _ => {}
    }
    shown
}

/// A compiler's errors in the tests. The indented lines below one quote that same place, or name
/// what is missing there. Those below any other line may quote the solution.
fn about_the_tests(output: Vec<String>, tests: &Files) -> Vec<String> {
    let mut kept = Vec::new();
    let mut is_in_the_tests = false;
    for line in output {
        if !line.starts_with(' ') {
            is_in_the_tests = tests.keys().any(|it| line.starts_with(&format!("{it}:")));
        }
        if is_in_the_tests || line.starts_with("error") {
            kept.push(line);
        }
    }
    kept.truncate(MOST_LINES_OF_ERRORS);
    kept
}
