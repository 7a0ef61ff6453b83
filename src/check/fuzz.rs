//! The parsers of checks, as targets for fuzzing. Each asserts what must hold for any input.

use super::kinds::call;
use super::kinds::graph::Graph;
use super::kinds::output::{Comparison, Ignore, Mode, explain};
use super::kinds::source::{Covered, SourceRules};
use super::run::{Bounds, Counts, Dump, Report, Transcript, unescape};
use super::template::{Expander, Variables};
use crate::language::BUILT_IN;
use crate::language::calls::protocol::Reply;
use crate::language::calls::{Order, Scope, Suspect};
use crate::language::syntax::OwnCode;
use crate::results::{Judged, Target, Verdict};
use crate::store::{Blob, Files};
use crate::support::text::is_invisible;

pub use super::kinds::suite::fuzz::reports;

/// Whatever a program printed, its explanation is short and holds nothing that a terminal would
/// obey.
fn assert_safe(verdict: &Verdict) {
    let feedback = verdict.explain().feedback();
    assert!(feedback.len() < 20_000, "{feedback:?}");
    assert!(
        !feedback.contains(|c| c != '\n' && is_invisible(c)),
        "{feedback:?}"
    );
}

fn assert_safe_failure(judged: Judged<()>) {
    if let Err(verdict) = judged {
        assert_safe(&verdict);
    }
}

/// The bytes are a transcript, and their start is a template too.
pub fn probe(bytes: &[u8]) {
    let template = String::from_utf8_lossy(&bytes[..bytes.len().min(60)]);
    let variables = Variables::default().with("n", "3".into());
    let mut lines = Vec::new();
    if Expander::default()
        .expand(&template, &variables, &mut lines)
        .is_ok()
    {
        assert!(!lines.iter().any(|line| line.contains('\n')));
    }

    let transcript = Transcript::parse(bytes.to_vec());
    let reference = Dump::parse(b"+a/b x\t1 2 \tt\n+b/b y\t2 \t\n+c\t\tf\n+d\t\t\n");
    let bounds = Bounds::from([("up".into(), 2)]);
    for index in 0..transcript.len() {
        let answer = transcript.answer(index);
        assert!(unescape(answer.unwrap_or_default()).len() <= bytes.len());
        assert_safe_failure(Counts::parse(answer).within(&bounds));
        assert_safe_failure(transcript.no_leak(0, index));

        let graph = Dump::parse(transcript.rows(index));
        for case in Graph::for_fuzzing() {
            assert_safe_failure(case.inspect(&graph, Some(&reference)));
            assert_safe_failure(case.inspect(&graph, None));
        }
    }
}

pub fn sanitizer(bytes: &[u8]) {
    if let Some(report) = Report::parse(&String::from_utf8_lossy(bytes)) {
        assert_safe(&Verdict::of(report.reason));
    }
}

/// The bytes before the first NUL are what is expected, and the rest are what was printed.
pub fn diff(bytes: &[u8]) {
    let mut halves = bytes.splitn(2, |&byte| byte == 0);
    let expected = Blob::new(halves.next().unwrap_or_default());
    let got = Blob::new(halves.next().unwrap_or_default());

    let lenient = vec![Ignore::Case, Ignore::LineEnds, Ignore::TrailingSpace];
    for (mode, ignore) in [
        (Mode::Exact, vec![]),
        (Mode::Exact, lenient),
        (Mode::Tokens, vec![]),
    ] {
        let is_strict = mode == Mode::Exact && ignore.is_empty();
        let comparison = Comparison {
            mode,
            ignore,
            tolerance: Some(0.1),
            ..Comparison::default()
        };
        let verdict = explain(&Target::Stdout, &comparison, &expected, &got).expect("no I/O");
        if is_strict {
            assert_eq!(verdict.is_some(), expected != got);
        }
        verdict.iter().for_each(assert_safe);
    }
}

pub fn source(bytes: &[u8]) {
    for built_in in BUILT_IN {
        let grammar = built_in.grammar;
        let Some(own) = grammar.parse(String::from_utf8_lossy(bytes).into_owned()) else {
            continue;
        };
        let starter = grammar.parse("class A { public: int f(); };".into());

        let code = OwnCode::default();
        let covered = Covered::of(grammar, &code, [&own]);

        for rules in each_rule_alone() {
            for breach in rules.breaches(&covered, &own, starter.as_ref()) {
                assert_safe(&breach.verdict);
            }
        }
    }
}

/// So that no rule hides another. The last has only the starter's interface.
fn each_rule_alone() -> [SourceRules; 4] {
    let mut rules: [SourceRules; 4] = Default::default();
    rules[0].imports = Some(Vec::new());
    rules[1].types = Some(Vec::new());
    rules[2].forbid = ["goto", "f", "std::sort"].map(String::from).into();
    rules
}

/// The bytes are a case, a driver's reply, and a hand-in in each language.
pub fn calls(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Err(flaw) = call::parse(&text, &Default::default()) {
        assert!(text.get(flaw.span).is_some(), "{}", flaw.problem);
    }
    let _ = Reply::parse(bytes);

    for language in BUILT_IN {
        let name = format!("a.{}", language.extensions[0]);
        let students = Files::from([(name, Blob::new(bytes))]);
        let order = Order {
            students: &students,
            provided: &Files::new(),
            scope: &Scope::All,
            has_stubs: false,
        };
        assert!(
            language.caller.callables(&students).is_ok() && language.caller.program(&order).is_ok()
        );

        if let Some(stub) = language.caller.stub(
            &text,
            Suspect::At {
                line: 1,
                column: Some(9),
            },
            170,
        ) {
            assert_eq!(stub.text.matches('\n').count(), text.matches('\n').count());
        }
    }
}
