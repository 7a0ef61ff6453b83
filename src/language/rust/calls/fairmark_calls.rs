//! Makes the calls that fairmark asks for, and says what came of them. It holds no expected value.
//!
//! It is compiled once, and linked with the adapters that fairmark writes for a hand-in.

#[path = "fairmark_values.rs"]
mod values;

use std::any::Any;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
pub use values::{Read, Show, Value};

const MARK: &[u8] = b"\x1e\x1f\x1e\n";

static LAST_PANIC: Mutex<Option<Raised>> = Mutex::new(None);

/// A function's entry, the number of its arguments, and what calls it.
pub type Adapter = (&'static str, usize, fn(&mut [Slot]) -> Option<Outcome>);

pub type Outcome = Result<Slot, Raised>;

pub struct Raised {
    classes: Vec<String>,
    message: String,
    place: Option<(String, u32)>,
}

trait Object {
    fn value(&self) -> Value;
    fn as_any(&mut self) -> &mut dyn Any;
    fn into_any(self: Box<Self>) -> Box<dyn Any>;
}

impl<T: Show + 'static> Object for T {
    fn value(&self) -> Value {
        self.show()
    }

    fn as_any(&mut self) -> &mut dyn Any {
        self
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

/// What a step gave. It has no type until a call takes it.
#[derive(Default)]
pub struct Slot {
    value: Value,
    object: Option<Box<dyn Object>>,
}

impl Slot {
    pub fn owning<T: Show + 'static>(object: T) -> Slot {
        Slot {
            value: Value::Null,
            object: Some(Box::new(object)),
        }
    }

    /// For a result that borrows from the arguments.
    pub fn showing(object: impl Show) -> Slot {
        Slot::of(object.show())
    }

    fn of(value: Value) -> Slot {
        Slot {
            value,
            object: None,
        }
    }

    fn value(&self) -> Value {
        match &self.object {
            Some(object) => object.value(),
            None => self.value.clone(),
        }
    }

    /// `None` if it cannot be of this type.
    pub fn lend<T: Read + Show + 'static>(&mut self) -> Option<&mut T> {
        if !self.object.as_mut().is_some_and(|it| it.as_any().is::<T>()) {
            self.object = Some(Box::new(T::read(&self.value())?));
        }
        self.object.as_mut()?.as_any().downcast_mut()
    }

    pub fn give<T: Read + Show + 'static>(&mut self) -> Option<T> {
        self.value = self.lend::<T>()?.show();
        Some(*self.object.take()?.into_any().downcast().ok()?)
    }
}

/// The error of a `Result`. A call of `(&Failure(error)).raised()` finds its text if it has one.
pub struct Failure<E>(pub E);

pub trait WithText {
    fn raised(&self) -> Raised;
}

pub trait WithoutText {
    fn raised(&self) -> Raised;
}

impl<E: Debug> WithText for Failure<E> {
    fn raised(&self) -> Raised {
        let message = format!("{:?}", self.0);
        let variant = message.split(|c: char| !c.is_alphanumeric()).next();
        Raised {
            classes: vec!["Err".into(), variant.unwrap_or_default().into()],
            message,
            place: None,
        }
    }
}

impl<E> WithoutText for &Failure<E> {
    fn raised(&self) -> Raised {
        Raised {
            classes: vec!["Err".into()],
            message: String::new(),
            place: None,
        }
    }
}

pub fn serve(adapters: &[Adapter]) -> io::Result<()> {
    let requests = fs::read_to_string("/dev/fd/3")?;
    let mut answers = File::options().append(true).open("/dev/fd/4")?;
    panic::set_hook(Box::new(note_panic));

    answers.write_all(line("started", Vec::new()).as_bytes())?;
    reply(&mut answers, &line("ready", Vec::new()))?;
    for request in requests.lines().skip(1) {
        let steps = Value::parse(&mut request.split(' ')).unwrap_or_default();
        reply(&mut answers, &perform(steps.items(), adapters))?;
    }
    Ok(())
}

fn note_panic(info: &panic::PanicHookInfo) {
    let payload = info.payload();
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let message = text.or(payload.downcast_ref::<&str>().copied());
    let message = message.unwrap_or_default().to_owned();

    let mut classes = vec!["panic".to_owned()];
    if message.starts_with("not yet implemented") || message.starts_with("not implemented") {
        classes.push("todo".into());
    }
    let place = info.location().map(|it| (it.file().into(), it.line()));
    if let Ok(mut last) = LAST_PANIC.lock() {
        *last = Some(Raised {
            classes,
            message,
            place,
        });
    }
}

fn perform(steps: &[Value], adapters: &[Adapter]) -> String {
    let mut slots: Vec<Slot> = Vec::new();
    let mut shown = Vec::new();
    for step in steps {
        let number = slots.len().show();
        let slot = match step.items() {
            [_, value] => Slot::of(value.filled(&|number| slots[number].value())),
            [_, slot, _] => {
                shown.extend(usize::read(slot).map(|number| slots[number].value()));
                Slot::default()
            }
            [_, entry, numbers, _] => match call(adapters, entry, numbers, &mut slots) {
                Some(Ok(slot)) => slot,
                Some(Err(error)) => {
                    let places = Vec::from_iter(error.place).show();
                    let details = vec![number, error.classes.show(), error.message.show(), places];
                    return line("raised", details);
                }
                None => return line("unfit", vec![number]),
            },
            _ => Slot::default(),
        };
        slots.push(slot);
    }
    line("shown", shown)
}

/// `None` if no function of the entry takes these arguments.
fn call(
    adapters: &[Adapter],
    entry: &Value,
    numbers: &Value,
    slots: &mut [Slot],
) -> Option<Outcome> {
    let (entry, numbers) = (String::read(entry)?, Vec::<usize>::read(numbers)?);
    let mut arguments: Vec<Slot> = Vec::new();
    for (place, number) in numbers.iter().enumerate() {
        // A slot that is passed twice is copied.
        arguments.push(match numbers[..place].iter().position(|it| it == number) {
            Some(earlier) => Slot::of(arguments[earlier].value()),
            None => std::mem::take(&mut slots[*number]),
        });
    }

    let mut fitting = adapters
        .iter()
        .filter(|it| it.0 == entry && it.1 == numbers.len());
    let attempt = AssertUnwindSafe(|| fitting.find_map(|it| it.2(&mut arguments)));
    let outcome =
        panic::catch_unwind(attempt).unwrap_or_else(|_| LAST_PANIC.lock().ok()?.take().map(Err));

    for (number, slot) in numbers.into_iter().zip(arguments).rev() {
        slots[number] = slot;
    }
    outcome
}

fn line(word: &str, mut details: Vec<Value>) -> String {
    details.insert(0, word.show());
    format!("{}\n", Value::Group('l', details))
}

fn reply(answers: &mut File, line: &str) -> io::Result<()> {
    io::stdout().write_all(MARK)?;
    io::stdout().flush()?;
    io::stderr().write_all(MARK)?;
    answers.write_all(line.as_bytes())
}
