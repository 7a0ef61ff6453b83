//! Each quicker way to build or to start a program gives what the plain way gives, and carries
//! nothing from one run to the next.

use crate::harness::*;
use serde_json::Value;

const WARM: &str = "keeping ";

/// Gives the results, which are the same both ways. The log of the quick way alone has this `sign`.
#[track_caller]
fn both_ways(lab: &Lab, what: &str, sign: &str) -> Value {
    let grade = format!("grade {what} --format json --no-cache -v");
    let (quick, plain) = (
        lab.run(&format!("{grade} -j1")),
        lab.run(&format!("{grade} --no-shortcuts")),
    );
    assert!(
        quick.stderr.contains(sign) && !plain.stderr.contains(sign),
        "{}",
        quick.stderr
    );

    let [quick, plain] = [quick, plain].map(|it| it.json()["submissions"].clone());
    for (quick, plain) in format!("{quick:#}")
        .lines()
        .zip(format!("{plain:#}").lines())
    {
        // The peak of memory is a sample, which differs between any two runs.
        assert!(
            quick == plain || plain.contains("Its peak was"),
            "{quick}\n{plain}"
        );
    }
    quick
}

/// Each of so many checks expects nothing, so its feedback holds what the program printed.
fn python_lab(checks: usize) -> Lab {
    let mut test = "[[test]]\nname = 't'\npoints = 1\n".to_owned();
    for number in 0..checks {
        test += &format!(
            "[[test.check]]\nkind = 'output'\nprogram = 'p'\nargs = ['{number}', 'é b', '']\n\
             stdin = '{number}'\nstdout = ''\n"
        );
    }
    Lab::with_language(
        "python",
        "files = ['*.py']\nprograms.p.sources = ['p.py']",
        &test,
    )
}

#[test_with::root()]
#[test]
fn a_forked_python_sees_and_ends_as_a_fresh_one_does() {
    let lab = python_lab(2);
    let programs = [
        "import sys; print(sys.argv, sys.path, __name__, __file__, input())",
        "import sys, zlib; print(zlib.crc32(str((sorted(sys.modules), sys.flags)).encode()))",
        "import os, zlib; print(zlib.crc32(str(sorted(os.environ.items())).encode()), os.listdir())",
        "import os; print([n for n in range(20) if os.path.exists(f'/dev/fd/{n}')], os.umask(0))",
        "import sys; print(sys.stdin.seekable(), sys.stdout.line_buffering, sys.stdout.encoding)",
        "import resource as r, zlib; print(zlib.crc32(str(list(map(r.getrlimit, range(16)))).encode()))",
        "print({'a', 'b', 'c', 'd'}, hash('a'))",
        "import helper; print(helper.where)",
        "def f(): return {}['key']\nf()",
        "def f(n): f(n + 1)\nf(0)",
        "import atexit, threading; atexit.register(print, 2); threading.Timer(0.1, print).start()",
        "raise SystemExit('bye')",
        "import os; print(1); os._exit(3)",
        "import os; os.abort()",
        "import socket; print(socket.socket())",
        "print(open('/etc/shadow').read(1))",
        "memory = b'x' * 3_000_000_000",
        "print('x' * 50_000_000)",
    ];
    for (number, program) in programs.iter().enumerate() {
        lab.write(&format!("class/s{number:02}/p.py"), program);
    }
    lab.write("class/s07/helper.py", "where = 'mine'");

    let results = both_ways(&lab, "spec --class class", WARM);
    has(feedback(&results[0], 0), &["['p.py', '0', 'é b', '']"]);
    has(feedback(&results[7], 0), &["mine"]);
}

#[test_with::root()]
#[test]
fn nothing_that_a_run_does_to_the_warm_python_reaches_the_next() {
    let lab = python_lab(3);
    // The meddlers run only where they can see no process but the sandbox's own.
    let first = lab
        .write("ada/p.py", "")
        .run("grade spec ada --format json")
        .json();
    has(&first["sandbox"].to_string(), &["namespaces"]);
    let meddler = |deed: &str| {
        format!(
            "import builtins, os, resource, signal\nbuiltins.mark = 1\nopen('left', 'w')\n\
             for id in [int(n) for n in os.listdir('/proc') if n.isdigit()]:\n  \
             try:\n    if id not in (1, os.getpid()): {deed}\n  except OSError: pass\n"
        )
    };
    let witness = "import builtins, os, resource\nseen = hasattr(builtins, 'mark'), os.listdir()\n\
        usual = resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 9, os.nice(0) < 19\n\
        if (seen, usual) != ((False, ['p.py']), (True, True)): print(seen, usual)\n";
    let deeds = [
        "os.kill(id, signal.SIGKILL)",
        "os.kill(id, signal.SIGSTOP)",
        "os.kill(id, signal.SIGINT)",
        "resource.prlimit(id, resource.RLIMIT_NOFILE, (9, 9))",
        "os.setpriority(os.PRIO_PROCESS, id, 19)",
        "open(f'/proc/{id}/mem', 'r+b'); print('it can be written')",
    ];
    for (number, deed) in deeds.iter().enumerate() {
        lab.write(&format!("class/s{number}a/p.py"), meddler(deed))
            .write(
                &format!("class/s{number}b/p.py"),
                format!("{witness}# {number}"),
            );
    }

    let results = lab.run("grade spec --class class --format json -j1").json();
    for submission in results["submissions"].as_array().unwrap() {
        assert_eq!(submission["score"], 1, "{submission:#}");
    }
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test_with::root()]
#[test]
fn python_suites_and_calls_are_judged_alike_both_ways() {
    let lab = Lab::new();
    lab.copy("tests/suites/python", "spec");
    both_ways(&lab, "spec --class spec/submissions", WARM);
    lab.run("new calls --language python --style call").exits(0);
    both_ways(&lab, "calls --class calls/submissions", WARM);
}

#[test_with::executable(javac)]
#[test]
fn javac_builds_and_refuses_the_same_from_its_archive() {
    let test = "[[test]]\nname = 't'\npoints = 1\n[[test.check]]\nkind = 'output'\nprogram = 'p'\n\
        stdout = '2'\n";
    let lab = Lab::with_language(
        "java",
        "files = ['P.java']\nprograms.p.sources = ['P.java']",
        test,
    );
    for (number, value) in ["1", "2", "1 + 1", "1 / 0", "two"].iter().enumerate() {
        lab.write(
            &format!("class/s{number}/P.java"),
            format!(
                "class P {{ public static void main(String[] a) {{ System.out.print({value}); }} }}"
            ),
        );
    }
    both_ways(&lab, "spec --class class", "SharedArchiveFile");
}

#[test_with::path(/usr/include/gtest/gtest.h)]
#[test]
fn a_precompiled_framework_changes_no_verdict() {
    let test = suite_test("t", "googletest", "sources = ['tests/one.cc']");
    let lab = Lab::with_language("cpp", "files = ['one.h']", &test);
    lab.with_reference("one.h", "int one() { return 1; }").write(
        "spec/tests/one.cc",
        "#include <gtest/gtest.h>\n#include \"one.h\"\nTEST(One, Is) { EXPECT_EQ(one(), 1); }\n",
    );
    for (number, value) in ["1", "2", "3 - 2", "0", "uno"].iter().enumerate() {
        lab.write(
            &format!("class/s{number}/one.h"),
            format!("int one() {{ return {value}; }}"),
        );
    }
    both_ways(&lab, "spec --class class", "-include .fairmark-preamble");
}
