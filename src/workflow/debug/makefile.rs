//! Writes the Makefile of a folder for debugging.

use super::commands::{Build, Rule};
use super::debuggers::{self, LINE_END};
use super::plan::{GIVEN, Plan, Runnable};
use crate::check::Caveat;
use crate::language::debugging::Debugger;
use crate::results::Status;
use crate::support::text::{shell_word, shell_words};
use std::path::Path;

type Targets = Vec<(&'static str, &'static str)>;

/// Its text, and its targets with what each does. `handout` is the way there from the folder.
pub fn makefile(plan: &Plan, handout: &Path) -> (String, Targets) {
    let mut targets = vec![(
        "run",
        "builds your code, runs the case, and says how it went",
    )];
    let fairmark = std::env::current_exe().map_or("fairmark".into(), |it| it.display().to_string());
    let judge = shell_words(&[
        handout.display().to_string(),
        format!("--test={}", plan.check),
    ]);
    let judge = format!("\t@echo; $(FAIRMARK) check {}\n", for_make(&judge));

    let mut text = format!(
        "FAIRMARK = {}\n",
        for_make(&shell_word(&fairmark)).replace('#', "\\#")
    );
    match &plan.program {
        Some(program) => text += &rules(plan, program, &judge, &mut targets),
        None => text += &format!("\nrun:\n{judge}"),
    }

    let mut heading = format!(
        "# The check {}: {}\n#\n",
        plan.check,
        plan.summary.trim_end_matches('\\')
    );
    for (name, does) in &targets {
        heading += &format!("#   make {name:9} {does}\n");
    }
    heading += "#\n# `fairmark debug` writes this folder anew. Your own files in it are links, \
        so edits to them count.\n";
    (format!("{heading}\n{text}"), targets)
}

fn rules(plan: &Plan, program: &Runnable, judge: &str, targets: &mut Targets) -> String {
    let line = |command: &str| format!("\t{}\n", in_folder(program, &for_make(command)));
    let mut set_up = match &program.requests {
        Some(name) => line(&format!("cp {} .requests", shell_word(name))),
        None => String::new(),
    };
    if program.has_given_files {
        set_up += &line(&format!("cp -R {GIVEN}/. ."));
    }

    let mut text = "DEBUG = -g\n".to_owned();
    for (name, value) in &program.env {
        text += &format!("export {name} = {}\n", for_make(value).replace('#', "\\#"));
    }
    if program.command.iter().any(|word| word.contains('\n')) {
        text += "define LINE_END\n\n\nendef\nexport LINE_END\n";
    }
    let run = line(&bounded(plan, program)).replacen('\t', "\t-", 1);
    text += &format!("\nrun: build\n{set_up}{run}{judge}");

    if let Some((name, command)) = debuggers::target(plan, program) {
        targets.push((name, "runs it in the debugger"));
        text += &format!("\n{name}: build\n{set_up}{}", line(&command));
    }
    if program.debugger == Some(Debugger::Gdb) {
        targets.push(("valgrind", "looks for memory errors and leaks"));
        let command = shell_words(&program.command) + &program.streams();
        let valgrind = line(&format!(
            "valgrind -q --leak-check=full --track-origins=yes {command}"
        ));
        text += &match &program.plain_build {
            None => format!("\nvalgrind: build\n{set_up}{valgrind}"),
            Some(plain) => format!(
                "\n# It cannot run with the sanitizers, so it has a build of its own.\nvalgrind:\n\
                 {}{set_up}\t-{}\t@touch Makefile\n",
                in_order(program, plain),
                &valgrind[1..]
            ),
        };
    }

    let names = Vec::from_iter(targets.iter().map(|(name, _)| *name));
    text += &format!("\n.PHONY: build {}\n.SUFFIXES:\n", names.join(" "));
    text + &build_rules(program)
}

/// The case's command, with a bound on whatever it ran out of.
fn bounded(plan: &Plan, program: &Runnable) -> String {
    let command = shell_words(&program.command) + &program.streams();
    let (cpu, wall) = (
        plan.limits.cpu.0.as_secs() + 1,
        plan.limits.wall.0.as_secs() + 1,
    );
    let reserves_much = program.plain_build.is_some() || program.debugger == Some(Debugger::Jdb);
    match plan.status {
        Status::CpuLimit | Status::WorkLimit => {
            format!("ulimit -t {cpu}; {command} 2>&1 | head -n 200")
        }
        Status::OutputLimit => format!("ulimit -t {cpu}; {command} 2>&1 | head -c 4000"),
        Status::WallLimit => format!("timeout {wall} {command}"),
        Status::MemoryLimit if reserves_much => format!("ulimit -t 1; {command}"),
        Status::MemoryLimit => format!("ulimit -v {}; {command}", 2 * (plan.limits.memory.0 >> 10)),
        Status::DiskLimit => format!("ulimit -t {cpu}; ulimit -f 20000; {command}"),
        Status::ProcessLimit => {
            "echo 'It is not run here, since it starts too many processes.'".into()
        }
        _ if program.caveat == Some(Caveat::InputEnds) => {
            format!("ulimit -t {cpu}; {command} 2>&1 | head -c 2000")
        }
        _ => command,
    }
}

/// A rule for each product, so that only what has changed is built again. Where make could not tell
/// that, everything is.
fn build_rules(program: &Runnable) -> String {
    let rules = &program.build.rules;
    let is_plain = |name: &String| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "._-+/".contains(c))
    };
    let can_tell = |rule: &Rule| {
        rule.makes.as_ref().is_some_and(is_plain)
            && rule.reads.iter().all(is_plain)
            && !rule.may_fail
    };
    let is_by_product = rules.iter().all(can_tell) && program.folder.is_empty();
    let (Some(last), true) = (rules.last(), is_by_product) else {
        return format!("\nbuild:\n{}", in_order(program, &program.build));
    };

    let mut text = format!("\nbuild: {}\n", last.makes.as_deref().unwrap_or_default());
    for rule in rules {
        let (makes, reads) = (
            rule.makes.as_deref().unwrap_or_default(),
            rule.reads.join(" "),
        );
        text += &format!("\n{makes}: {reads} Makefile\n{}", command_of(program, rule));
    }
    text
}

fn in_order(program: &Runnable, build: &Build) -> String {
    build
        .rules
        .iter()
        .map(|rule| command_of(program, rule))
        .collect()
}

fn command_of(program: &Runnable, rule: &Rule) -> String {
    let flags = if rule.takes_debug_flags {
        " $(DEBUG)"
    } else {
        ""
    };
    let sign = if rule.may_fail { "-" } else { "" };
    format!(
        "\t{sign}{}{flags}\n",
        in_folder(program, &for_make(&rule.command))
    )
}

fn in_folder(program: &Runnable, command: &str) -> String {
    match program.folder {
        "" => command.to_owned(),
        folder => format!("cd {folder} || exit; {command}"),
    }
}

/// Words of the shell's, as make passes them on.
fn for_make(text: &str) -> String {
    text.replace('\n', LINE_END).replace('$', "$$")
}
