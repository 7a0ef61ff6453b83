//! One hand-in, ready to have scripts tried on it.

use super::bind::Binder;
use super::lookup::{Lookup, Unbound};
use super::names::{Declared, Names};
use super::script::{Expr, Script};
use super::session::{Request, Response, Session};
use super::steps::Steps;
use super::terms::Bound;
use super::workshop::{Broken, Workshop, caller_of};
use crate::check::run::Subject;
use crate::language::calls::protocol::Reply;
use crate::language::calls::{Callable, Caller, Order, Role, Scalar, Scope, Value};
use crate::results::{Judged, Status, Verdict};
use crate::store::{Files, overlay};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Bench<'a> {
    pub subject: &'a Subject<'a>,
    pub caller: &'static dyn Caller,
    pub names: &'a Names,
    files: &'a Files,
    /// As the build of all that the student wrote has left it.
    pub workshop: Workshop,
    callables: Vec<Callable>,
    /// What may give the order of a record's fields: the course's constructors and structs, and then
    /// the hand-in's.
    pub makers: Vec<Callable>,
    /// The first is that of [`Scope::All`].
    sessions: RefCell<Vec<(Scope, Judged<Rc<Session<'a>>>)>>,
}

pub struct Trial<'a> {
    /// Once a trial of a group has ended a process, the later ones are not made.
    pub group: usize,
    pub script: &'a Script,
    /// Places among the last call's arguments.
    pub watched: Vec<usize>,
}

/// How far a trial got.
pub enum Tried<'a> {
    Unbound(Unbound),
    /// It calls this function, which does not compile.
    Broken(Box<Broken>),
    NotBuilt(Box<Verdict>),
    Ran(Box<Ran<'a>>),
}

pub struct Ran<'a> {
    pub bound: Bound,
    pub steps: Steps,
    pub response: Response,
    pub session: Rc<Session<'a>>,
}

/// A trial whose calls returned or raised.
pub fn completed<'a, 'b>(tried: &'a Tried<'b>) -> Option<&'a Ran<'b>> {
    match tried {
        Tried::Ran(ran) if matches!(ran.response.reply, Ok(Reply::Shown(_) | Reply::Raised(_))) => {
            Some(ran)
        }
        _ => None,
    }
}

/// A trial that has yet to be run.
struct Planned {
    place: usize,
    bound: Bound,
    steps: Steps,
}

impl<'a> Bench<'a> {
    /// `files` are put in the program's folder.
    pub fn new(subject: &'a Subject, names: &'a Names, files: &'a Files) -> Judged<Bench<'a>> {
        let (runner, track) = (subject.runner, subject.runner.track());
        let caller = caller_of(runner)?;

        let mut workshop = Workshop::new(runner);
        let whole = Bench::session(subject, caller, files, &mut workshop, &Scope::All)?;

        let mut callables = caller.callables(&overlay([&workshop.files, &track.provided]))?;
        let is_extra = |file: &str| !track.lists(file) && !track.starter.contains_key(file);
        callables.sort_by_key(|it| (track.provided.contains_key(&it.file), is_extra(&it.file)));

        let mut makers = Vec::from_iter(names.values().flat_map(Declared::callables));
        makers.extend_from_slice(&callables);
        makers.retain(|it| matches!(it.role, Role::Constructor | Role::Type));
        Ok(Bench {
            subject,
            caller,
            names,
            files,
            workshop,
            callables,
            makers,
            sessions: RefCell::new(vec![(Scope::All, whole)]),
        })
    }

    /// The outer error is the grader's fault, and the inner one is the student's.
    fn session(
        subject: &'a Subject,
        caller: &dyn Caller,
        files: &'a Files,
        workshop: &mut Workshop,
        scope: &Scope,
    ) -> Judged<Judged<Rc<Session<'a>>>> {
        match workshop.build(subject, caller, scope) {
            Err(fault) if fault.status() == Status::GraderError => Err(fault),
            built => {
                Ok(built
                    .map(|runner| Rc::new(Session::new(runner, workshop.clone(), subject, files))))
            }
        }
    }

    /// Why the whole of the hand-in does not build, even with stubs.
    pub fn failure(&self) -> Option<Box<Verdict>> {
        self.sessions.borrow()[0].1.as_ref().err().cloned()
    }

    /// `None` stands for a trial that was not made.
    pub fn try_all(&self, trials: &[Trial]) -> Judged<Vec<Option<Tried<'a>>>> {
        let mut tried = Vec::from_iter(trials.iter().map(|_| None));
        let mut by_scope: Vec<(Scope, Vec<Planned>)> = Vec::new();
        for (place, trial) in trials.iter().enumerate() {
            let bound = match self.bind(trial.script) {
                Ok(bound) => bound,
                Err(obstacle) => {
                    tried[place] = Some(obstacle);
                    continue;
                }
            };
            let scope = self.scope_of(&bound, trial.script);
            let planned = Planned {
                place,
                steps: Steps::of(&bound, &trial.watched),
                bound,
            };
            match by_scope.iter_mut().find(|(known, _)| *known == scope) {
                Some((_, all)) => all.push(planned),
                None => by_scope.push((scope, vec![planned])),
            }
        }

        for (scope, planned) in by_scope {
            match self.session_for(scope)? {
                Ok(session) => run(&session, planned, trials, &mut tried)?,
                Err(failure) => {
                    for Planned { place, .. } in planned {
                        tried[place] = Some(Tried::NotBuilt(failure.clone()));
                    }
                }
            }
        }
        Ok(tried)
    }

    fn bind(&self, script: &Script) -> Result<Bound, Tried<'a>> {
        let lookup = Lookup {
            callables: &self.callables,
            names: self.names,
            traits: self.caller.traits(),
            script,
        };
        let binder = Binder {
            lookup,
            caller: self.caller,
        };
        let bound = binder.bind().map_err(Tried::Unbound)?;

        // The driver of a language with reflection may find another method of the name.
        for call in bound.calls().into_iter().filter(|it| it.object.is_none()) {
            let is_it = |it: &&Broken| {
                it.file == call.callee.file
                    && it.lines.contains(&call.callee.line)
                    && it.function == call.callee.name
            };
            let is_overloaded = self
                .callables
                .iter()
                .filter(|it| it.entry == call.callee.entry)
                .count()
                > 1;
            if let (Some(broken), false) = (self.workshop.broken.iter().find(is_it), is_overloaded)
            {
                return Err(Tried::Broken(Box::new(broken.clone())));
            }
        }
        Ok(bound)
    }

    fn scope_of(&self, bound: &Bound, script: &Script) -> Scope {
        let entries = Vec::from_iter(bound.calls().into_iter().map(|it| &it.callee.entry));
        let mut needed = self.callables.clone();
        needed.retain(|it| entries.contains(&&it.entry));
        // Of two definitions in two files, only the one that was picked can be linked.
        let picked = Vec::from_iter(bound.calls().into_iter().map(|it| &it.callee));
        needed.retain(|it| {
            picked
                .iter()
                .any(|own| own.entry == it.entry && (own.file == it.file || own.owner != it.owner))
        });

        let whole = Order {
            students: &self.workshop.files,
            provided: &self.subject.runner.track().provided,
            scope: &Scope::All,
            has_stubs: false,
        };
        if self.failure().is_none()
            && picked
                .iter()
                .all(|it| it.file.is_empty() || whole.wants(it))
        {
            return Scope::All;
        }

        let values = script.exprs().flat_map(Expr::values);
        let scalars = values.filter_map(|value| match value {
            Value::Float(_) => Some(Scalar::Float),
            Value::Text(_) => Some(Scalar::Text),
            _ => None,
        });
        let has_floats = bound.calls().iter().any(|it| it.has_floats);
        let scalars = scalars.chain(has_floats.then_some(Scalar::Float));
        let is_generic = needed.iter().any(|it| !it.generics.is_empty());
        let scalar = if is_generic { scalars.max() } else { None };
        Scope::Only(needed, scalar.unwrap_or(Scalar::Int))
    }

    fn session_for(&self, scope: Scope) -> Judged<Judged<Rc<Session<'a>>>> {
        if let Some((_, session)) = self
            .sessions
            .borrow()
            .iter()
            .find(|(known, _)| *known == scope)
        {
            return Ok(session.clone());
        }
        tracing::info!("building only what some cases call");
        let mut workshop = self.workshop.clone();
        let session = Bench::session(self.subject, self.caller, self.files, &mut workshop, &scope)?;
        self.sessions.borrow_mut().push((scope, session.clone()));
        Ok(session)
    }
}

fn run<'a>(
    session: &Rc<Session<'a>>,
    planned: Vec<Planned>,
    trials: &[Trial],
    tried: &mut [Option<Tried<'a>>],
) -> Judged<()> {
    let requests = planned.iter().map(|it| Request {
        group: trials[it.place].group,
        line: &it.steps.request,
        entries: Vec::from_iter(
            it.bound
                .calls()
                .into_iter()
                .map(|call| call.callee.entry.as_str()),
        ),
    });
    let responses = session.run(&Vec::from_iter(requests))?;

    for (
        Planned {
            place,
            bound,
            steps,
        },
        response,
    ) in planned.into_iter().zip(responses)
    {
        tried[place] = response.map(|response| {
            let session = Rc::clone(session);
            Tried::Ran(Box::new(Ran {
                bound,
                steps,
                response,
                session,
            }))
        });
    }
    Ok(())
}
