//! The parsers of checks, as targets for fuzzing. Each asserts what must hold for any input.

use super::kinds::graph::{Dump, Graph};
use super::kinds::output::{Comparison, Ignore, Mode, explain};
use super::kinds::source::SourceRules;
use super::run::{Counts, Transcript, parse_report, unescape};
use super::template::Expander;

use crate::results::Verdict;
use crate::store::Blob;
use crate::support::text::is_invisible;

/// Whatever a program printed, its explanation is short and holds nothing that a terminal would obey.
fn assert_safe(verdict: &Verdict) {
    let feedback = verdict.feedback();
    assert!(
        feedback.len() < 20_000 && !feedback.chars().any(|c| c != '\n' && is_invisible(c)),
        "{feedback:?}"
    );
}

pub fn probe(bytes: &[u8]) {
    let _ = Expander::new(None).expand(
        &String::from_utf8_lossy(&bytes[..bytes.len().min(60)]),
        &vec![("n".into(), "3".into())],
        &mut Vec::new(),
    );
    let transcript = Transcript::parse(bytes.to_vec());
    let reference = Dump::parse(b"+a/b x\t1 2 \tt\n+b/b y\t2 \t\n+c\t\tf\n+d\t\t\n");
    for index in 0..transcript.len() {
        assert!(unescape(transcript.answer(index).unwrap_or_default()).len() <= bytes.len());
        let counted = Counts::parse(transcript.answer(index)).within(&[("up".into(), 2)].into());
        let judged = Graph::for_fuzzing().map(|check| {
            check.inspect(
                &Dump::parse(transcript.rows(index)),
                (index % 2 == 0).then_some(&reference),
            )
        });
        judged
            .into_iter()
            .chain([counted, transcript.no_leak(0, index)])
            .filter_map(Result::err)
            .for_each(|verdict| assert_safe(&verdict));
    }
}

pub fn sanitizer(bytes: &[u8]) {
    if let Some(report) = parse_report(&String::from_utf8_lossy(bytes)) {
        assert_safe(&Verdict::new(report.status, report.summary));
    }
}

/// The bytes before the first NUL are what is expected, and the rest what was printed.
pub fn diff(bytes: &[u8]) {
    let (expected, got) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(0));
    let (expected, got) = (
        Blob::new(expected),
        Blob::new(got.get(1..).unwrap_or_default()),
    );
    let lenient = vec![Ignore::Case, Ignore::LineEnds, Ignore::TrailingSpace];
    for (mode, ignore) in [
        (Mode::Exact, Vec::new()),
        (Mode::Exact, lenient),
        (Mode::Tokens, Vec::new()),
    ] {
        let is_strict = mode == Mode::Exact && ignore.is_empty();
        let verdict = explain(
            "it",
            &Comparison {
                mode,
                ignore,
                tolerance: Some(0.1),
            },
            &expected,
            &got,
        )
        .expect("bytes in memory");
        assert!(!is_strict || verdict.is_some() == (expected != got));
        verdict.iter().for_each(assert_safe);
    }
}

pub fn source(bytes: &[u8]) {
    for language in crate::language::BUILT_IN
        .iter()
        .map(|built_in| built_in.grammar)
    {
        let parse = |text: &str| language.parse(text.into());
        if let (Some(own), Some(starter)) = (
            parse(&String::from_utf8_lossy(bytes)),
            parse("class A { public: int f(); };"),
        ) {
            for rules in SourceRules::for_fuzzing() {
                rules
                    .breach(language, &own, Some(&starter), &Default::default())
                    .iter()
                    .for_each(|breach| assert_safe(&breach.verdict));
            }
        }
    }
}
