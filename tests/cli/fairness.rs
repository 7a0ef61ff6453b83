//! Right programs pass in the sandbox every time, whatever else the machine is doing.

use crate::harness::*;

#[test_with::executable(taskset)]
#[test]
fn a_right_program_passes_on_a_core_that_it_shares_with_four_busy_loops() {
    let work = "\n#include <time.h>\nwhile (clock() < CLOCKS_PER_SEC) {} puts(\"ok\");";
    let lab = Lab::c(
        &output_test(
            "a",
            "stdout = \"ok\\n\"\nlimits = { cpu = \"3s\", wall = \"3s\" }",
        ),
        work,
    );
    lab.write(
        "ada/p.c",
        format!("#include <time.h>\n{}", lab.read("ada/p.c")),
    )
    .write("busy.c", c_main("setsid(); for (;;);"));
    Outcome::of(lab.program("cc").args(["busy.c", "-o", "busy"])).exits(0);
    let loops: Vec<_> = (0..4)
        .map(|_| {
            lab.program("taskset")
                .args(["-c", "0", "./busy"])
                .spawn()
                .unwrap()
        })
        .collect();
    let outcome = Outcome::of(
        lab.program("taskset")
            .args(["-c", "0", FAIRMARK, "grade", "spec", "ada"]),
    );
    loops
        .into_iter()
        .for_each(|mut busy| assert!(!busy.kill().and_then(|()| busy.wait()).unwrap().success()));
    outcome.exits(0).says(&["1/1"]);
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn addresses_and_the_environment_are_the_same_on_every_run() {
    let lab = Lab::c(
        &output_test("a", "stdout = \"\""),
        "printf(\"%p %p\", (void *)&argc, malloc(1));",
    );
    for flags in ["", " --without uid"] {
        let said = |padding: &str| {
            let mut command = lab.command(&format!("grade spec ada --no-cache{flags}"));
            Outcome::of(command.env("PADDING", padding))
                .says(&["0x"])
                .stdout
        };
        assert_eq!(said(""), said(&"x".repeat(999)), "{flags}");
    }
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn shared_pages_count_once_while_their_sharers_end() {
    let each: Vec<[String; 1]> = (0..30).map(|i| [(i * 60).to_string()]).collect();
    let body = "char *volatile p = memset(malloc(40 << 20), 1, 40 << 20);\n\
        for (int i = 0; i < 12; i++) if (!fork()) return usleep(30000 + i * atoi(argv[1]));\n\
        usleep(80000);";
    let keys = format!("each_args = {each:?}\nstdout = \"\"\nlimits.memory = \"64MiB\"");
    Lab::c(&output_test("a", &keys), body)
        .run("grade spec ada --fail-under 1")
        .exits(0);
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn ordinary_use_of_processes_passes_every_time() {
    let bodies = [
        "if (!fork()) { for (volatile int i = 0; i < 2000000; i++) {} puts(\"ok\"); }",
        "for (int i = 0; i < 100; i++) { if (!vfork()) _exit(0); } usleep(30000); puts(\"ok\");",
        "if (setpgid(0, 0) == 0 && getenv(\"USER\")) puts(\"ok\");",
        "if (!fork()) { alarm(20); for (;;); } puts(\"ok\");",
    ];
    let keys = "each_args = [['1'], ['2'], ['3'], ['4'], ['5']]\nstdout = \"ok\\n\"";
    for body in bodies {
        Lab::c(&output_test("a", keys), body)
            .run("grade spec ada --fail-under 1")
            .exits(0);
    }
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn the_usual_temporary_folders_are_the_work_folder() {
    let body = "puts(tmpfile() && fopen(\"/dev/shm/a\", \"wx\") && fopen(\"a\", \"r\") ? \"ok\" : \
        \"no\");";
    let lab = Lab::c(
        &["a", "b"]
            .map(|name| output_test(name, &format!("args = [\"{name}\"]\nstdout = \"ok\\n\"")))
            .concat(),
        body,
    );
    assert_eq!(statuses(&lab.grade()), ["passed", "passed"]);
}
