//! The ways to get fairmark without compiling it.

use crate::harness::*;

fn wheel_of(lab: &Lab, binary: &str) -> Outcome {
    let script = format!("{ROOT}/scripts/wheel.py");
    Outcome::of(
        lab.program("python3")
            .args([&script, binary, "--out", "dist"]),
    )
}

#[test_with::executable(python3)]
#[test]
fn the_wheel_installs_into_a_clean_environment_and_grades() {
    let lab = Lab::new();
    let wheel = wheel_of(&lab, FAIRMARK).exits(0).stdout;

    let mut trial = lab.program(format!("{ROOT}/scripts/try-wheel"));
    Outcome::of(trial.args([wheel.trim(), "python", "c"]))
        .exits(0)
        .says(&["python: graded", "c: graded"]);
}

#[test_with::executable(python3)]
#[test]
fn a_wheel_is_named_for_the_system_that_its_binary_needs() {
    let lab = Lab::new();
    let elf = [
        &b"\x7fELF"[..],
        &[0; 14],
        b"\xb7\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0",
    ];
    lab.write("linux", elf.concat())
        .write("mac", b"\xcf\xfa\xed\xfe\x0c\0\0\x01")
        .write("text", "#!/bin/sh");

    wheel_of(&lab, "linux")
        .exits(0)
        .says(&["-manylinux_2_34_aarch64.whl"]);
    wheel_of(&lab, "mac")
        .exits(0)
        .says(&["-macosx_11_0_arm64.whl"]);
    wheel_of(&lab, "text")
        .exits(1)
        .says(&["text is no program"]);
    wheel_of(&lab, "none")
        .exits(1)
        .says(&["none: No such file"]);
}

#[test]
fn the_help_parts_the_students_commands_from_the_staffs() {
    let help = Lab::new().run("--help").exits(0).stdout;
    let (students, staffs) = help.split_once("For staff").unwrap();
    has(
        students,
        &["For students:\n  check ", "  submit ", "  token "],
    );
    has(staffs, &["  grade ", "  serve "]);
    assert!(!students.contains("  grade ") && !help.contains("gradescope "));
}
