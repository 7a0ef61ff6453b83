//! Gives a failing call to a student, to run by themselves.

use super::bench::{Bench, Ran, Trial, Tried};
use super::judge::Calls;
use super::session::Request;
use super::show::Speller;
use super::terms::Term;
use super::workshop::{PROGRAM, Workshop};
use crate::check::run::{Caveat, Failed, Replay, Subject};
use crate::language::calls::Scope;
use crate::language::debugging::CaseCode;
use crate::language::plan::Program;
use crate::results::{Judged, Status};
use crate::store::overlay;
use std::sync::Arc;

pub fn replay(calls: &Calls, subject: &Subject, failed: &Failed) -> Judged<Option<Replay>> {
    let bench = calls.bench(subject)?;
    if failed.verdict.status() == Status::BuildFailed {
        return Ok(Some(of_the_build(&bench)?));
    }

    let trial = Trial {
        group: 0,
        script: &calls.failing_script(&bench, failed.index)?,
        watched: Vec::new(),
    };
    let Some(Some(Tried::Ran(ran))) = bench.try_all(&[trial])?.pop() else {
        return Ok(None);
    };
    let as_code = as_code(calls, &bench, &ran, failed);
    Ok(Some(as_code.unwrap_or_else(|| by_driver(calls, &ran))))
}

/// The student's files without any stub, so that the compiler shows its error.
fn of_the_build(bench: &Bench) -> Judged<Replay> {
    let (hand_in, bare) = (bench.subject.runner, Scope::Bare(Box::new(Scope::All)));
    Ok(Replay {
        runner: Some(Workshop::new(hand_in).runner(hand_in, bench.caller, &bare)?),
        program: PROGRAM.into(),
        ..Replay::default()
    })
}

fn as_code(calls: &Calls, bench: &Bench, ran: &Ran, failed: &Failed) -> Option<Replay> {
    let (subject, track) = (bench.subject, bench.subject.runner.track());
    let speller = Speller::new(&ran.bound, bench.caller).for_compiler();
    let mut statements = speller.statements();

    // Each language has its own escapes for such characters.
    if statements
        .iter()
        .any(|it| it.contains(r"\x") || it.contains(r"\u{"))
    {
        return None;
    }
    let last = speller.last()?;
    let is_void = matches!(last, Term::Call(call) if call.callee.is_void);
    let case = CaseCode {
        callees: ran.bound.calls().into_iter().map(|it| &it.callee).collect(),
        files: overlay([subject.runner.files(), &track.provided]),
        last: statements.pop()?,
        statements,
        result_type: (!is_void).then(|| speller.type_of(last)),
        ..CaseCode::default()
    };

    let base = Program {
        flags: track.flags.clone(),
        tools: track.tools.clone(),
        ..Program::default()
    };
    Replay::as_code(subject, failed, case, &base, &calls.files)
}

fn by_driver(calls: &Calls, ran: &Ran) -> Replay {
    let entries = ran.bound.calls().into_iter().map(|it| &*it.callee.entry);
    let request = Request {
        group: 0,
        line: &ran.steps.request,
        entries: entries.collect(),
    };

    let own = &ran.session.runner;
    Replay {
        runner: Some(own.derive(Arc::new(own.track().clone()), own.files().clone())),
        program: PROGRAM.into(),
        requests: Some(ran.session.script_of(&[&request])),
        files: calls.files.clone(),
        caveat: Some(Caveat::ByDriver),
        ..Replay::default()
    }
}
