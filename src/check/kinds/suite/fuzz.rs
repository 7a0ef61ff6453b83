//! What a framework reports, and its files of tests, as a target for fuzzing.

use super::sides;
use crate::language::BUILT_IN;
use crate::language::framework::{Event, Framework, Output, Request};

/// The bytes are a driver's records, what a test printed, an assertion's message and a file.
pub fn reports(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for language in BUILT_IN {
        for framework in language.frameworks {
            read_report(framework, &text);
        }

        let name = format!("a.{}", language.extensions[0]);
        let outline = language
            .frameworks
            .first()
            .and_then(|it| (it.outline)(&name, &text));
        for definition in outline.unwrap_or_default() {
            assert!(
                text.get(definition.comments_from..definition.bytes.end)
                    .is_some()
            );
            assert!(text.get(definition.bytes).is_some());
        }
    }
}

fn read_report(framework: &Framework, text: &str) {
    let driver = framework.driver;
    let output = Output {
        records: text.lines().collect(),
        stdout: text,
        exit_code: Some(101),
    };
    assert!(driver.without_own_words(text).len() <= text.len());

    let mut messages = vec![text.to_owned()];
    for ids in [vec![], vec!["a"]] {
        let request = Request::new(ids, false);
        assert!(
            request.records(text).is_empty(),
            "a line counts without the secret"
        );
        for event in driver.events(&request, &output) {
            if let Event::Failed { failure, .. } = event {
                messages.push(failure.message);
            }
        }
    }
    for compared in messages.iter().filter_map(|it| driver.compared_in(it)) {
        sides::expected_and_actual(&compared, text);
    }
}
