//! Starts each debugger so that it stops in the student's own code.

use super::plan::{Plan, Runnable};
use crate::language::debugging::Debugger;
use crate::results::Status;
use crate::store::Blob;
use crate::support::text::{shell_word, shell_words};

const GDB_SCRIPT: &str = "gdb.txt";
const PDB_SCRIPT: &str = "debugger.py";
/// jdb reads it by itself.
const JDB_SCRIPT: &str = ".jdbrc";

/// A line end within single quotes, where a command must stay on one line. The Makefile sets it.
pub const LINE_END: &str = "'\"$LINE_END\"'";

/// An IDE can attach to this too.
const JVM_ADDRESS: &str = "localhost:5005";

const HAS_ENDED: &str =
    "The program has ended, so there is nothing to debug. \"make run\" says how it goes now.";

/// A sanitizer's finding stops the program as a crash does. Its leak checker cannot run in gdb.
const SANITIZERS_IN_GDB: &str = "set environment ASAN_OPTIONS abort_on_error=1:detect_leaks=0
set environment UBSAN_OPTIONS abort_on_error=1";

/// The name of the Makefile's target, and its command.
pub fn target(plan: &Plan, program: &Runnable) -> Option<(&'static str, String)> {
    let (first, rest) = program.command.split_first()?;
    let (first, streams) = (shell_word(first), program.probes_streams());
    Some(match program.debugger? {
        Debugger::Gdb => ("gdb", format!("gdb -q -x {GDB_SCRIPT} {first}")),
        Debugger::Pdb(_) => {
            let input = shell_word(program.input.as_deref().unwrap_or("/dev/null"));
            let own = if stops_by_itself(plan) && !program.catches_errors {
                String::new()
            } else {
                program.own.join(",")
            };
            let start = rest.iter().position(|it| it == "-m" || it.ends_with(".py"));
            let (options, script) = rest.split_at(start.unwrap_or(0));
            let [options, own, script] = [options, &[own], script].map(shell_words);
            let last_step = program.code.as_ref().and_then(|(_, line)| *line);
            let from_line = match plan.status {
                Status::CpuLimit => "loop".into(),
                _ => last_step.unwrap_or(0).to_string(),
            };
            let python = [first, options].join(" ");
            (
                "pdb",
                format!(
                    "{} {PDB_SCRIPT} {input} {own} {from_line} {script}{streams}",
                    python.trim()
                ),
            )
        }
        Debugger::Jdb => {
            let (suspend, seconds) = match plan.status {
                Status::CpuLimit => ('n', 3),
                _ => ('y', 1),
            };
            let agent = format!(
                "-agentlib:jdwp=transport=dt_socket,server=y,suspend={suspend},address={JVM_ADDRESS}"
            );
            let (rest, streams) = (shell_words(rest), program.streams());
            let start = format!("{{ {first} {agent} {rest}{streams} & }}");
            // A JVM that lived on would keep the port, and the next jdb would attach to old code.
            let end = "trap 'kill -9 $! 2> /dev/null' EXIT; trap exit INT TERM HUP";
            let attach = format!(
                "sleep {seconds}; if kill -0 $! 2> /dev/null; then jdb -attach {JVM_ADDRESS}; \
                 else echo '{HAS_ENDED}'; fi"
            );
            ("jdb", format!("{start}; {end}; {attach}"))
        }
    })
}

/// The file that the target needs.
pub fn own_file(plan: &Plan, program: &Runnable) -> Option<(String, Blob)> {
    match program.debugger? {
        Debugger::Gdb => Some((GDB_SCRIPT.into(), Blob::new(gdb_script(plan, program)))),
        Debugger::Pdb(script) => Some((PDB_SCRIPT.into(), Blob::new(script))),
        Debugger::Jdb => Some((JDB_SCRIPT.into(), Blob::new(jdb_script(plan, program)))),
    }
}

/// jdb stops at an uncaught exception by itself. Otherwise it stops in each of the student's
/// methods.
fn jdb_script(plan: &Plan, program: &Runnable) -> String {
    // The program is in its loop by now. A step of one instruction leads out of any method of the
    // library's, and also ends in a loop of one line.
    if plan.status == Status::CpuLimit {
        return "suspend\nthread 1\nstepi\n".into();
    }

    let mut lines = Vec::new();
    if !stops_by_itself(plan) || program.catches_errors {
        for (name, _) in &program.functions {
            let is_constructor = name
                .split_once('.')
                .is_some_and(|(owner, own)| owner == own);
            if !is_constructor {
                lines.push(format!("stop in *{name}\n"));
            }
        }
    }
    lines.concat() + "cont\n"
}

/// A crash stops a debugger where it happens. A wrong answer needs a breakpoint.
fn stops_by_itself(plan: &Plan) -> bool {
    matches!(plan.status, Status::Crashed | Status::MemoryError) && !plan.ends_well
}

fn gdb_script(plan: &Plan, program: &Runnable) -> String {
    let mut lines =
        vec!["set confirm off\nset pagination off\nset breakpoint pending on".to_owned()];
    if program.plain_build.is_some() {
        lines.push(SANITIZERS_IN_GDB.into());
    }
    let arguments = shell_words(&program.command[1..]) + &program.streams();
    let arguments = arguments.replace('\n', LINE_END);
    lines.push(format!("set args {}", arguments.trim()));

    if matches!(
        plan.status,
        Status::CpuLimit | Status::OutputLimit | Status::WorkLimit
    ) {
        lines.push("# After a second or two, the program is stopped wherever it is.".into());
        lines.push(r#"set exec-wrapper sh -c 'ulimit -S -t 2; exec "$0" "$@"'"#.into());
        lines.push(format!("run {} > /dev/null", arguments.trim()));
    } else if stops_by_itself(plan) {
        lines.extend(stop_at_errors(program));
        lines.push("run".into());
    } else {
        lines.extend(to_own_code(program));
    }
    lines.push("backtrace 30\n".into());
    lines.join("\n")
}

/// A panic ends a program without a signal, and so does an exception that a framework catches.
fn stop_at_errors(program: &Runnable) -> Option<String> {
    if program.own.iter().any(|it| it.ends_with(".rs")) {
        return Some("break rust_panic".into());
    }
    let is_c = program.own.iter().any(|it| it.ends_with(".c"));
    (program.catches_errors && !is_c).then(|| "catch throw".into())
}

/// Runs up to the line that is blamed, or else into the student's code from the case's last step.
fn to_own_code(program: &Runnable) -> Vec<String> {
    let last_step = program
        .code
        .as_ref()
        .and_then(|(file, line)| Some((file, (*line)?)));
    let blamed = program.place.as_ref().map(|it| (&it.file, it.line));
    let mut lines = match if program.is_whole_program {
        blamed
    } else {
        last_step
    } {
        Some((file, line)) => vec![format!("tbreak '{file}':{line}\nrun")],
        None => vec!["start".into()],
    };
    if program.is_whole_program {
        return lines;
    }

    lines.push("define break-in-my-functions".into());
    let starts = program.functions.iter();
    lines.extend(starts.map(|(_, it)| format!("  break '{}':{}", it.file, it.line)));
    lines.push("end\npipe break-in-my-functions | cat > /dev/null\ncontinue\ndelete".into());
    lines
}
