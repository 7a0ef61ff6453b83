//! Gives each way in which a run can go wrong its reason.

use super::runner::Finished;
use super::subject::Subject;
use super::{sanitizer, uncaught};
use crate::build::{LeakChecker, may_be_the_machine};
use crate::results::{Allowance, Crash, GraderFault, Judged, Overrun, Status, Verdict};
use crate::sandbox::{End, Limit, Stream};
use crate::support::error::Result;
use crate::support::units::Size;

impl Finished {
    /// The exit code, unless the program went over a limit, crashed or misused memory. An exit of
    /// its own accord, with any code, is left to the check, and so is a leak.
    pub fn survived(&self, subject: &Subject) -> Judged<i32> {
        self.kept_to_its_work(subject)?;
        match self.run.end {
            End::Over(limit) => self.overrun(limit).fail(),
            End::SUCCESS => Ok(0),
            End::Exited(code) => {
                let stderr = self.run.tail(Stream::Stderr)?;
                match self.reported_fault(&stderr, subject) {
                    Some(verdict) => self.noting_doubt(verdict, &stderr)?.fail(),
                    None => Ok(code),
                }
            }
            End::Signalled(signal) => {
                let stderr = self.run.tail(Stream::Stderr)?;
                let reported = self.reported_fault(&stderr, subject);
                let verdict = reported.unwrap_or_else(|| signalled(signal));
                self.noting_doubt(verdict, &stderr)?.fail()
            }
        }
    }

    /// As [`Finished::survived`], for a program of the course's. A failure shows its stderr.
    pub fn survived_or_shown(&self, subject: &Subject) -> Judged<i32> {
        self.survived(subject).or_else(|failure| {
            let mut printed = self.printed()?;
            printed.stdout.clear();
            printed.add_to(*failure).fail()
        })
    }

    /// A crash may not repeat if the program says that something is not installed.
    fn noting_doubt(&self, mut verdict: Verdict, stderr: &str) -> Result<Verdict> {
        if verdict.status() == Status::Crashed {
            let stdout = self.run.tail(Stream::Stdout)?;
            verdict.may_not_repeat |= may_be_the_machine(stderr) || may_be_the_machine(&stdout);
        }
        Ok(verdict)
    }

    /// The leak that LeakSanitizer reported at the program's end, if it did.
    pub fn leak(&self, subject: &Subject) -> Judged<Option<Verdict>> {
        if self.leak_checker.is_none() || self.run.end == End::SUCCESS {
            return Ok(None);
        }
        Ok(sanitizer::leak(&self.run.tail(Stream::Stderr)?, subject))
    }

    pub fn did_not_leak(&self, subject: &Subject) -> Judged<()> {
        self.leak(subject)?.map_or(Ok(()), Verdict::fail)
    }

    /// Without a probe to count allocations, only LeakSanitizer can find a leak. Where it cannot
    /// run, a program cannot be said to pass.
    pub fn leaks_were_checked(&self) -> Judged<()> {
        if self.leak_checker == Some(LeakChecker::Fails) {
            return Verdict::of(GraderFault::NoLeakChecker).fail();
        }
        Ok(())
    }

    /// What a runtime or a sanitizer says went wrong.
    fn reported_fault(&self, stderr: &str, subject: &Subject) -> Option<Verdict> {
        let (end, is_sanitized) = (self.run.end, self.leak_checker.is_some());
        if uncaught::is_out_of_memory(stderr, end, subject)
            || (is_sanitized && sanitizer::is_out_of_memory(stderr))
        {
            let allowance = self.limits.allowance(Limit::Memory);
            return Some(Verdict::of(Overrun::AskedFor(allowance)));
        }
        if is_sanitized && let Some(verdict) = sanitizer::fault(stderr, subject) {
            return Some(verdict);
        }

        uncaught::error(stderr, end, subject)
    }

    fn overrun(&self, limit: Limit) -> Verdict {
        let stderr_cap = self.limits.stderr_cap();
        let allowance = if limit == Limit::Output && self.run.len(Stream::Stderr) >= stderr_cap.0 {
            Allowance::Stderr(stderr_cap)
        } else {
            self.limits.allowance(limit)
        };

        let usage = self.run.usage;
        let used = Verdict::of(Overrun::Used(allowance));
        let mut verdict = match limit {
            Limit::Cpu => used.text("It may loop for ever, or do far more work than it needs to."),
            Limit::Wall if usage.cpu < usage.wall / 2 => Verdict::of(Overrun::Waited(allowance))
                .text("It may sleep, or wait for input or for a process that never ends."),
            Limit::Memory => used.text(format!("Its peak was {}.", Size(usage.memory))),
            Limit::Output => used.text("It may print in a loop that never ends."),
            Limit::Wall | Limit::Processes | Limit::Disk | Limit::Files => used,
        };

        // Time on the clock depends on what else the machine is doing.
        verdict.may_not_repeat = limit == Limit::Wall;
        verdict
    }
}

fn signalled(signal: i32) -> Verdict {
    let mut verdict = Verdict::of(Crash::Signal(signal));

    // A kill may have come from a kernel that ran out of memory.
    verdict.may_not_repeat = signal == libc::SIGKILL;
    verdict
}

#[cfg(test)]
mod tests {
    use super::super::fake::{FakeRun, FakeRunner};
    use super::super::runner::Input;
    use super::*;
    use crate::language::Language;
    use crate::results::{MemoryFault, Reason};
    use crate::sandbox::{Limits, Usage};
    use std::sync::Arc;
    use std::time::Duration;

    fn ending(run: FakeRun) -> Judged<i32> {
        ending_in("c", run)
    }

    fn ending_in(language: &str, run: FakeRun) -> Judged<i32> {
        let mut runner = FakeRunner::new(move |_| run.clone());
        Arc::make_mut(&mut runner.track).language = Language::named(language);
        let subject = Subject::new(&runner, "main", Limits::RUN);
        subject
            .run(&Input::default(), Limits::RUN)?
            .survived(&subject)
    }

    fn failure(run: FakeRun) -> Verdict {
        *ending(run).unwrap_err()
    }

    fn uncaught(message: &str) -> Reason {
        let message = message.into();
        Crash::Uncaught { message }.into()
    }

    #[test]
    fn an_exit_of_its_own_accord_is_left_to_the_check() {
        assert_eq!(ending(FakeRun::exiting(3, "usage: main FILE\n")), Ok(3));
        // A program may print a stack trace, and then go on to end well.
        assert_eq!(ending(FakeRun::exiting(0, "std::bad_alloc")), Ok(0));
    }

    #[test]
    fn a_runtimes_words_are_the_programs_own_unless_it_ends_as_that_runtime_would() {
        for (language, code, stderr) in [
            ("c", 1, "memory allocation of 16 bytes done\n"),
            ("rust", 1, "memory allocation of 16 bytes failed\n"),
            ("make", 1, "memory allocation of 16 bytes done\n"),
            ("cpp", 1, "caught std::bad_alloc\n"),
            ("c", 1, "check: Assertion one failed\n"),
            ("c", 1, "Traceback (most recent call last):\nError\n"),
            ("python", 1, "\nMemoryError is what that would raise\n"),
            ("python", 2, "Traceback (most recent call last):\nError\n"),
            ("java", 1, "no java.lang.OutOfMemoryError today\n"),
            ("rust", 1, "the user panicked at noon:\nbye\n"),
            ("c", 1, "AddressSanitizer: out-of-memory\n"),
        ] {
            let run = FakeRun::exiting(code, stderr);
            assert_eq!(ending_in(language, run), Ok(code), "{language}: {stderr}");
        }
    }

    #[test]
    fn each_limit_has_its_own_status() {
        for (limit, status) in [
            (Limit::Cpu, Status::CpuLimit),
            (Limit::Wall, Status::WallLimit),
            (Limit::Memory, Status::MemoryLimit),
            (Limit::Output, Status::OutputLimit),
            (Limit::Processes, Status::ProcessLimit),
            (Limit::Disk, Status::DiskLimit),
            (Limit::Files, Status::DiskLimit),
        ] {
            let verdict = failure(FakeRun::ending(End::Over(limit), ""));
            assert_eq!(verdict.status(), status);
            assert_eq!(verdict.may_not_repeat, limit == Limit::Wall);
        }
    }

    #[test]
    fn waiting_is_told_from_computing() {
        let allowance = Limits::RUN.allowance(Limit::Wall);
        for (cpu, overrun) in [
            (1, Overrun::Waited(allowance)),
            (9, Overrun::Used(allowance)),
        ] {
            let mut run = FakeRun::ending(End::Over(Limit::Wall), "");
            run.usage = Usage {
                cpu: Duration::from_secs(cpu),
                wall: Duration::from_secs(10),
                ..Usage::default()
            };
            assert_eq!(failure(run).reason, overrun.into());
        }
    }

    #[test]
    fn a_refused_allocation_is_over_the_memory_limit() {
        let stderr = "terminate called after throwing an instance of 'std::bad_alloc'\n";
        let verdict = failure(FakeRun::ending(End::Signalled(libc::SIGABRT), stderr));
        assert_eq!(verdict.status(), Status::MemoryLimit);
    }

    #[test]
    fn an_uncaught_error_is_placed_at_the_innermost_line_of_the_students() {
        let python = "Traceback (most recent call last):\n  File \"own.c\", line 9, in <module>\n  \
                      File \"own.c\", line 4, in f\n  File \"/lib/x.py\", line 1, in g\n\
                      KeyError: 3\n";
        let java = "Exception in thread \"main\" java.lang.Error: no\n\tat x(Lib.java:7)\n\
                    \tat f(own.c:4)\n\tat main(own.c:9)\n";
        let rust = "thread 'main' panicked at own.c:4:5:\nindex out of bounds\n";
        let assertion = "main: own.c:4: f: Assertion `n > 0' failed.\n";

        for (language, end, stderr, message) in [
            ("python", End::Exited(1), python, "KeyError: 3"),
            ("java", End::Exited(1), java, "java.lang.Error: no"),
            ("rust", End::Exited(101), rust, "index out of bounds"),
            (
                "c",
                End::Signalled(6),
                assertion,
                "Assertion `n > 0' failed",
            ),
            ("make", End::Exited(2), rust, "index out of bounds"),
        ] {
            let verdict = ending_in(language, FakeRun::ending(end, stderr)).unwrap_err();
            assert_eq!(verdict.reason, uncaught(message));
            assert_eq!(verdict.location.unwrap().to_string(), "own.c:4");
        }
    }

    #[test]
    fn a_cpp_exception_is_named_with_its_what() {
        let stderr = "terminate called after throwing an instance of 'std::out_of_range'\n  \
                      what():  no such cell\n";
        let verdict = failure(FakeRun::ending(End::Signalled(libc::SIGABRT), stderr));
        assert_eq!(verdict.reason, uncaught("std::out_of_range: no such cell"));
    }

    #[test]
    fn a_crash_that_the_machine_may_have_caused_may_not_repeat() {
        let no_module = "Traceback (most recent call last):\nImportError: No module named 'x'\n";
        let verdict = ending_in("python", FakeRun::exiting(1, no_module)).unwrap_err();
        assert!(verdict.may_not_repeat);
        assert!(failure(FakeRun::ending(End::Signalled(libc::SIGKILL), "")).may_not_repeat);

        let mut crash = FakeRun::ending(End::Signalled(libc::SIGSEGV), "");
        assert!(!failure(crash.clone()).may_not_repeat);
        crash.stdout = "libgmp.so: No such file or directory\n".into();
        assert!(failure(crash).may_not_repeat);
    }

    #[test]
    fn only_a_sanitized_program_can_give_a_sanitizers_report() {
        let report = "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x6\n\
                      #0 0x1 in f /work/own.c:7\nfreed by thread T0 here:\n#0 0x2 in g own.c:3:1\n";
        let mut run = FakeRun::exiting(1, report);
        assert_eq!(ending(run.clone()), Ok(1));

        run.leak_checker = Some(LeakChecker::Works);
        let verdict = failure(run);
        assert_eq!(verdict.reason, MemoryFault::UseAfterFree.into());
        assert_eq!(verdict.location.as_ref().unwrap().line, 7);
        assert_eq!(
            verdict.explain().detail_lines(),
            ["own.c:7 | ", "freed before at own.c:3"]
        );
    }
}
