//! Finds the functions of a hand-in that a name in a call may mean.

use super::names::{Declared, Names};
use super::script::{Call, Expr, Script};
use crate::language::calls::{Callable, Role, Traits, snake_case};

/// The usual names in C of what makes a `stack`.
const MAKERS: [&str; 9] = [
    "{}_new",
    "{}_create",
    "{}_make",
    "{}_init",
    "new_{}",
    "create_{}",
    "make_{}",
    "init_{}",
    "{}",
];

/// `written` is a name as the case has it.
pub enum Unbound {
    Missing {
        written: String,
        others: Vec<String>,
    },
    NeedsObject {
        written: String,
        found: Box<Callable>,
    },
    Unfit {
        written: String,
        found: Box<Callable>,
    },
    Private(Box<Callable>),
}

pub struct Lookup<'a> {
    /// The hand-in's own come first.
    pub callables: &'a [Callable],
    pub names: &'a Names,
    pub traits: Traits,
    pub script: &'a Script,
}

impl Lookup<'_> {
    /// All that the course declares by a name of the cases.
    pub fn courses(&self, written: &str) -> Vec<Callable> {
        self.names
            .get(written)
            .map_or(Vec::new(), Declared::callables)
    }

    /// Whether it is no method, or one of the class that the script shows its object to have.
    pub fn is_of_class(&self, callable: &Callable, call: &Call) -> bool {
        callable.role != Role::Method || callable.owner.as_deref() == self.class_of(call)
    }

    /// Whatever their arguments. Those in the file where the course has this name come first.
    pub fn candidates(&self, call: &Call, name: &str) -> Vec<Callable> {
        let class = self.class_of(call);
        let mut names = vec![name.to_owned()];
        if self.traits.is_procedural {
            let prefix = class.or(call.owner.as_deref());
            names.splice(..0, prefix.map(|it| format!("{}_{name}", snake_case(it))));
            if name.starts_with(char::is_uppercase) {
                names.extend(MAKERS.map(|form| form.replace("{}", &snake_case(name))));
            }
        }

        let mut found = Vec::new();
        for name in &names {
            let named = self.callables.iter().filter(|it| it.name == *name);
            found.extend(named.filter(|it| self.is_reached(it, call)).cloned());
        }
        let usual_file = self.names.get(&call.name).and_then(|it| it.file.as_ref());
        found.sort_by_key(|it| {
            (
                it.owner.as_deref() != class,
                it.header.is_empty(),
                Some(&it.file) != usual_file,
            )
        });

        if self.traits.has_reflection {
            found.extend(self.unseen(call, name));
        }
        found
    }

    pub fn is_reached(&self, callable: &Callable, call: &Call) -> bool {
        match (callable.role, &call.object, &call.owner) {
            (Role::Private, ..) => false,
            _ if self.traits.is_procedural => true,
            (role, Some(_), _) => role == Role::Method,
            (Role::Method, None, _) => false,
            (_, None, Some(_)) => callable.owner == call.owner,
            (_, None, None) => callable.owner.is_none() || self.traits.has_only_classes,
        }
    }

    /// What a driver with reflection may find, though no source declares it so.
    fn unseen(&self, call: &Call, name: &str) -> Option<Callable> {
        let (role, entry, file) = match (&call.object, &call.owner) {
            (Some(_), _) => (Role::Method, Callable::entry_of_method(name), String::new()),
            (None, Some(owner)) if !self.traits.is_typed() => {
                let class = self.callables.iter().find(|it| it.name == *owner)?;
                (
                    Role::Function,
                    format!("{}.{name}", class.entry),
                    class.file.clone(),
                )
            }
            _ => return None,
        };
        Some(Callable {
            role,
            entry,
            file,
            name: name.to_owned(),
            owner: call.owner.clone(),
            ..Callable::default()
        })
    }

    /// The name of the constructor that made a call's object, if the script shows it.
    fn class_of<'a>(&'a self, call: &'a Call) -> Option<&'a str> {
        match self.script.origin(call.object.as_ref()?) {
            Expr::Call(call) if call.object.is_none() => {
                Some(call.owner.as_ref().unwrap_or(&call.name))
            }
            _ => None,
        }
    }

    pub fn absent(&self, call: &Call, name: &str) -> Unbound {
        let written = call.name.clone();
        let mut private = self.callables.iter().filter(|it| it.role == Role::Private);
        if let Some(found) = private.find(|it| it.name == name) {
            return Unbound::Private(Box::new(found.clone()));
        }
        let mut methods = self.callables.iter().filter(|it| it.role == Role::Method);
        if call.object.is_none()
            && let Some(found) = methods.find(|it| it.name == name)
        {
            let found = Box::new(found.clone());
            return Unbound::NeedsObject { written, found };
        }

        let others = self.callables.iter().filter(|it| self.is_reached(it, call));
        let others = others.map(|it| it.name.clone()).collect();
        Unbound::Missing { written, others }
    }
}
