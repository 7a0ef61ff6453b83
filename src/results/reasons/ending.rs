//! The ways in which a run goes wrong, whatever it answers: a crash, a memory fault or a limit.

use crate::results::allowance::Allowance;
use crate::results::status::Status;
use crate::support::text::count;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crash {
    /// An exception, a panic or a failed `assert`, with the runtime's message.
    Uncaught {
        message: String,
    },
    /// A call ended with an error. `wanted` follows "should", as in "give 3".
    Raised {
        function: String,
        call: String,
        class: String,
        message: String,
        wanted: Option<String>,
    },
    Signal(i32),
    /// A probe exited before it had answered every request.
    EndedEarly {
        code: i32,
    },
    WroteToAnswers,
    /// The probe refused a request that it does not refuse with the reference.
    Refused {
        message: String,
    },
    /// A segmentation fault, as a sanitizer reports it.
    BadPointer,
    /// An arithmetic fault, as a sanitizer reports it.
    Arithmetic,
    StackOverflow,
}

const UNCAUGHT: &str = "the program stopped with an error";
const ARITHMETIC: &str = "an arithmetic fault (SIGFPE), such as a division by zero";

impl Crash {
    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Crash::Uncaught { message } => {
                let class = message.split(':').next().unwrap_or_default();
                Some(format!(
                    "{UNCAUGHT}: {}{}",
                    without_digits(class),
                    of_what(message)
                ))
            }
            Crash::Raised {
                function,
                class,
                message,
                ..
            } => Some(format!(
                "`{function}` fails with {class}{}",
                of_what(message)
            )),
            Crash::BadPointer | Crash::Arithmetic | Crash::StackOverflow => Some(self.to_string()),
            Crash::Signal(_)
            | Crash::EndedEarly { .. }
            | Crash::WroteToAnswers
            | Crash::Refused { .. } => None,
        }
    }
}

/// Python has one class of error for several quite different mistakes.
fn of_what(message: &str) -> &'static str {
    if message.contains("NoneType") {
        ", on a value that is None"
    } else if message.contains("str")
        && ["'int'", "\"int\"", "'float'", "integer"]
            .iter()
            .any(|it| message.contains(it))
    {
        ", between text and a number"
    } else {
        ""
    }
}

impl Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self {
            Crash::Uncaught { message } => return write!(f, "{UNCAUGHT}: {message}"),
            Crash::Raised {
                call,
                class,
                message,
                wanted,
                ..
            } => {
                write!(f, "{call} fails with {class}")?;
                if !message.is_empty() {
                    write!(f, " ({message})")?;
                }
                return wanted
                    .iter()
                    .try_for_each(|it| write!(f, ", and should {it}"));
            }
            Crash::EndedEarly { code } => {
                return write!(f, "the program ended too soon, with exit code {code}");
            }
            Crash::WroteToAnswers => {
                return f.write_str("the program wrote to descriptor 4, which is the grader's");
            }
            Crash::Refused { message } => {
                let refused = "the probe refused a request, which it does not with right code";
                return write!(f, "{refused}: {message}");
            }
            Crash::Signal(signal) => &signal_in_words(*signal),
            Crash::BadPointer => "a segmentation fault (SIGSEGV). It used a null or bad pointer",
            Crash::Arithmetic => ARITHMETIC,
            Crash::StackOverflow => "the stack overflowed, as in a recursion with no end",
        };
        write!(f, "the program crashed: {how}")
    }
}

fn signal_in_words(signal: i32) -> String {
    let words = match signal {
        libc::SIGSEGV => {
            "a segmentation fault (SIGSEGV). It used a bad pointer or index, or recursed too deeply"
        }
        libc::SIGABRT => {
            "it aborted (SIGABRT), as after abort(), a failed assert or a damaged heap"
        }
        libc::SIGFPE => ARITHMETIC,
        libc::SIGBUS => "a bus error (SIGBUS). It used a bad pointer",
        libc::SIGILL | libc::SIGTRAP => {
            "an illegal instruction (SIGILL or SIGTRAP), as when a function lacks a return"
        }
        libc::SIGPIPE => "it wrote to a closed pipe (SIGPIPE)",
        libc::SIGKILL => "it was killed (SIGKILL)",
        libc::SIGSYS => "it made a system call that is not allowed (SIGSYS)",
        _ => return format!("it was ended by signal {signal}"),
    };
    words.into()
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemoryFault {
    /// LeakSanitizer found one at the program's end.
    Leak,
    /// A probe counted this many blocks that were never freed.
    LeakedBlocks(usize),
    /// `what` is in the sanitizer's words.
    UndefinedBehaviour {
        what: String,
        involves_null: bool,
    },
    NullIndexed,
    DoubleFree,
    UseAfterFree,
    BadFree,
    MismatchedFree,
    UseAfterScope,
    OutOfBounds,
    /// Any other, by the sanitizer's name for it.
    Other {
        kind: String,
    },
}

const LEAKS: &str = "memory leaks";

impl MemoryFault {
    pub(in crate::results) fn cause(&self) -> Option<String> {
        match self {
            MemoryFault::Leak => None,
            MemoryFault::LeakedBlocks(_) => Some(LEAKS.into()),
            _ => Some(without_digits(&self.to_string())),
        }
    }
}

impl Display for MemoryFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leak => write!(f, "{LEAKS}: it is allocated and never freed"),
            Self::LeakedBlocks(blocks) => {
                write!(f, "{LEAKS}: {} never freed", count(*blocks, "block"))
            }
            Self::UndefinedBehaviour { what, .. } => write!(f, "undefined behaviour: {what}"),
            Self::NullIndexed => f.write_str("undefined behaviour: a null pointer is indexed"),
            Self::DoubleFree => f.write_str("the same memory is freed twice"),
            Self::UseAfterFree => f.write_str("memory is used after it was freed"),
            Self::BadFree => f.write_str("a pointer is freed that was never allocated"),
            Self::MismatchedFree => f.write_str(
                "memory is freed in the wrong way: \
                 new goes with delete, new[] with delete[], malloc with free",
            ),
            Self::UseAfterScope => f.write_str("a local variable is used after its end"),
            Self::OutOfBounds => f.write_str("an array is read or written out of bounds"),
            Self::Other { kind } => write!(f, "a memory error: {kind}"),
        }
    }
}

/// How a run went over one of its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overrun {
    /// It used more than this, and was stopped.
    Used(Allowance),
    /// It asked for more at once, and was refused.
    AskedFor(Allowance),
    /// It did little but wait until this ran out.
    Waited(Allowance),
}

impl Overrun {
    pub(super) fn status(self) -> Status {
        let (Self::Used(allowance) | Self::AskedFor(allowance) | Self::Waited(allowance)) = self;
        match allowance {
            Allowance::Cpu(_) => Status::CpuLimit,
            Allowance::Wall(_) => Status::WallLimit,
            Allowance::Memory(_) => Status::MemoryLimit,
            Allowance::Output(_) | Allowance::Stderr(_) => Status::OutputLimit,
            Allowance::Processes(_) => Status::ProcessLimit,
            Allowance::Disk(_) | Allowance::Files(_) => Status::DiskLimit,
        }
    }

    pub(super) fn cause(self) -> Option<String> {
        let printed = self.status() == Status::OutputLimit;
        printed.then(|| "the program printed too much".into())
    }
}

impl Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allowance = match self {
            Overrun::Used(allowance) => allowance,
            Overrun::AskedFor(allowance) => {
                return write!(f, "the program asked for more than its {allowance}");
            }
            Overrun::Waited(allowance) => {
                let waited = "the program waited, and did not compute";
                return write!(f, "{waited}, until its {allowance} ran out");
            }
        };
        let did = match allowance {
            Allowance::Cpu(_) => "used up",
            Allowance::Wall(_) => "was still running after",
            Allowance::Memory(_) => "used more than",
            Allowance::Output(_) | Allowance::Stderr(_) => "printed more than",
            Allowance::Processes(_) => "started more than",
            Allowance::Disk(_) | Allowance::Files(_) => "wrote more than",
        };
        write!(f, "the program {did} its {allowance}")
    }
}
