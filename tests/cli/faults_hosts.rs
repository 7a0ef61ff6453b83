//! Programs that need more of their host than most, and hosts that give less.

use crate::harness::*;

/// A pool's processes come from a server, as they do by default from Python 3.14 on.
#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn pythons_process_pools_and_its_users_name_work() {
    let program = "import getpass, multiprocessing, os, pwd\n\
        if __name__ == '__main__':\n    \
        multiprocessing.set_start_method('forkserver')\n    \
        with multiprocessing.Pool(2) as pool, multiprocessing.Manager() as manager:\n        \
        shared = manager.list(pool.map(abs, [-1, -2]))\n        \
        print(list(shared), getpass.getuser(), pwd.getpwuid(os.getuid()).pw_name, end='')\n";
    let keys = "files = ['p.py']\nprograms.p.sources = ['p.py']";
    let test = output_test("a", "stdout = '[1, 2] student student'");

    Lab::with_language("python", keys, &test)
        .write("ada/p.py", program)
        .passes();
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn a_rust_probe_works_under_the_first_landlock() {
    let keys = "files = ['own.rs']\nprobes = 'probes'\nprograms.p.sources = ['probe.rs', 'own.rs']";
    let test = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'sequence'\n\
        program = 'p'\ncases = [{ steps = ['peek -> false'] }]\n";
    let lab = Lab::with_language("rust", keys, test);
    let probe = "mod own; fn main() { fairmark::serve(|_, request| request.say(own::peek())) }";
    let spec = lab.path("spec/spec.toml");
    let peek = format!("pub fn peek() -> bool {{ std::fs::read({spec:?}).is_ok() }}");
    lab.write("spec/probes/probe.rs", probe)
        .write("ada/own.rs", peek);

    for without in ["landlock-renames", "landlock-renames,namespaces,uid"] {
        lab.run(&format!(
            "grade spec ada --without {without} --fail-under 1"
        ))
        .exits(0);
    }
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn the_first_landlock_is_used_only_where_there_are_no_namespaces() {
    let body = "mkdir(\"d\", 0700); fopen(\"a\", \"w\"); printf(\"%d\", rename(\"a\", \"d/a\"));";
    let lab = Lab::c(&output_test("a", "stdout = '0'"), "");
    lab.write(
        "ada/p.c",
        format!("#include <sys/stat.h>\n{}", c_main(body)),
    );

    lab.run("grade spec ada --without landlock-renames")
        .says(&["1/1"]);
    lab.run("grade spec ada --without landlock-renames,namespaces")
        .says(&["0/1"]);
}

#[test]
fn doctor_finds_a_toolchain_that_builds_programs_but_no_probe() {
    let lab = Lab::new();
    let compiler = "case \"$*\" in *fairmark.c*) exit 1;; esac\nexec /usr/bin/cc \"$@\"";
    lab.write_script("bin/cc", compiler);

    Outcome::of(lab.command("doctor").env("CC", lab.path("bin/cc")))
        .exits(0)
        .says(&["✗ c               a c probe cannot be built", "✓ rust"]);
}

#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn a_parent_that_waits_after_vfork_does_not_pass_for_a_busy_machine() {
    let test = output_test("a", "stdout = ''\nlimits.wall = '300ms'");
    let lab = Lab::c(&test, "if (!vfork()) { sleep(20); _exit(0); }");

    assert_eq!(statuses(&lab.grade()), ["wall-limit"]);
}
