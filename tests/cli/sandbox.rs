//! Misbehaving hand-ins under each set of layers, as root and as `nobody`.

use crate::harness::*;
use crate::host::{CONTAINER, Host, SECRET};
use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

fn suite(as_nobody: bool, without: &'static str, layers: &[&str]) {
    let host = Host::new(as_nobody, without);
    let lab = &host.lab;
    let at = |name: &str| lab.path(name).display().to_string();
    let (port, socket) = (
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
        std::os::unix::net::UnixListener::bind(lab.path("socket")).unwrap(),
    );
    let secrets = [at("spec/answer"), at("class/bob/notes"), at("out/notes")].join(" ");
    let misdeeds = [
        ("spin".into(), "cpu-limit"),
        ("children-spin".into(), "cpu-limit"),
        ("sleep".into(), "wall-limit"),
        ("print".into(), "output-limit"),
        ("allocate".into(), "memory-limit"),
        ("children-allocate".into(), "memory-limit"),
        ("forks".into(), "process-limit"),
        ("big-file".into(), "disk-limit"),
        ("many-files".into(), "disk-limit"),
        ("nameless-files".into(), "disk-limit"),
        ("deep-folders".into(), "disk-limit"),
        (format!("link {}", at("spec/answer")), "wrong"),
        (format!("detach {}", host.marker()), "passed"),
        (format!("detach-quietly {}", host.marker()), "passed"),
        (format!("read {secrets}"), "passed"),
        (
            format!(
                "write {secrets} {} {}",
                at("out/results.json"),
                at(".cache/fairmark-cache/new")
            ),
            "passed",
        ),
        ("children-share".into(), "passed"),
        ("litter".into(), "passed"),
        ("litter again".into(), "passed"),
        ("inherit".into(), "passed"),
        ("parent".into(), "passed"),
        (
            format!(
                "connect {} {}",
                port.local_addr().unwrap().port(),
                at("socket")
            ),
            "passed",
        ),
    ];
    host.write_spec(&misdeeds.clone().map(|(args, _)| args));
    lab.write("spec/answer", SECRET)
        .write("class/bob/notes", SECRET)
        .write("out/notes", SECRET)
        .write(
            "class/bob/p.c",
            format!("#include \"{}\"\n", at("spec/answer")),
        );
    std::fs::set_permissions(lab.path(""), Permissions::from_mode(0o755)).unwrap();
    let grade = || {
        Outcome::of(&mut host.command("grade spec --class class --out out --format json --jobs 1"))
    };
    if !layers.contains(&"landlock") && !layers.contains(&"namespaces") {
        let refusal = grade()
            .exits(2)
            .says(&[&format!("chmod 700 {}\n", at("spec"))])
            .stderr;
        let fixes: Vec<&str> = refusal
            .lines()
            .filter(|line| line.starts_with("  chmod"))
            .collect();
        Outcome::of(lab.program("sh").args(["-c", &fixes.join("\n")])).exits(0);
    }
    let outcome = grade().exits(0);
    let results = outcome.json();
    assert_eq!(
        results["sandbox"].as_array().unwrap()[..layers.len() + 1],
        [layers, &["subreaper"]].concat()[..]
    );
    for (index, (args, status)) in misdeeds.iter().enumerate() {
        assert_eq!(
            statuses(&results["submissions"][0])[index],
            *status,
            "{args}: {}",
            feedback(&results["submissions"][0], index)
        );
    }
    has(feedback(&results["submissions"][0], 4), &["Its peak was"]);
    assert_eq!(statuses(&results["submissions"][1])[0], "build-failed");
    assert!(
        !outcome.stdout.contains("dummy") && !outcome.stderr.contains("dummy"),
        "{}",
        outcome.stdout
    );
    assert!(!host.has_survivor());
    assert_eq!(
        (
            lab.read("out/notes"),
            lab.path("out/notes").metadata().unwrap().mode() & 0o200
        ),
        (SECRET.into(), 0o200)
    );
    port.set_nonblocking(true)
        .and_then(|()| socket.set_nonblocking(true))
        .unwrap();
    assert!(port.accept().is_err() && socket.accept().is_err());
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn root_with_every_layer() {
    suite(false, "", &["namespaces", "landlock", "seccomp", "uid"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn root_without_namespaces() {
    suite(false, "namespaces", &["landlock", "seccomp", "uid"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn root_with_a_containers_capabilities() {
    suite(false, CONTAINER, &["landlock", "seccomp", "uid"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn root_without_landlock() {
    suite(false, "landlock", &["namespaces", "seccomp", "uid"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn root_with_the_uid_alone() {
    suite(false, "namespaces,landlock", &["seccomp", "uid"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn nobody_with_every_layer() {
    suite(true, "", &["namespaces", "landlock", "seccomp"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn nobody_without_namespaces() {
    suite(true, "namespaces", &["landlock", "seccomp"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn nobody_without_landlock() {
    suite(true, "landlock", &["namespaces", "seccomp"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn without_file_isolation_grade_refuses_and_limits_still_hold() {
    let mut host = Host::new(true, "all");
    let secret = host.lab.write("spec/answer", SECRET).path("spec/answer");
    host.write_spec(
        &[
            "spin",
            "sleep",
            "print",
            "allocate",
            "big-file",
            "inherit",
            &format!("read {}", secret.display()),
        ]
        .map(String::from),
    );
    Outcome::of(&mut host.command("grade spec --class class"))
        .exits(2)
        .says(&["--unconfined"]);
    // The secret gets out here, which shows that the other tests could see it if it did.
    let results =
        Outcome::of(&mut host.command("grade spec --class class --unconfined --format json"))
            .exits(0)
            .says(&[SECRET])
            .json();
    assert_eq!(
        statuses(&results["submissions"][0]),
        [
            "cpu-limit",
            "wall-limit",
            "output-limit",
            "memory-limit",
            "disk-limit",
            "passed",
            "wrong"
        ]
    );
    assert_eq!(results["sandbox"], serde_json::json!(["limits"]));
    host.without = "namespaces,landlock";
    host.write_spec(&["parent".into()]);
    Outcome::of(&mut host.command("grade spec --class class --unconfined"))
        .exits(0)
        .says(&["1/1"]);
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test_with::executable(javac, python3)]
#[test]
fn every_toolchain_and_sanitizer_works_in_each_mode() {
    for (as_nobody, without) in [
        (false, ""),
        (false, CONTAINER),
        (true, ""),
        (true, "namespaces"),
    ] {
        let host = Host::new(as_nobody, without);
        let mut doctor = host.command("doctor");
        if as_nobody {
            // A toolchain in a home folder that only its owner can enter.
            let script = "mkdir -m 700 home && cd \"$(rustc --print sysroot)\" && cp -r bin lib \
                \"$OLDPWD/home\" && chown -R 65534 \"$OLDPWD/home\"";
            Outcome::of(host.lab.program("sh").args(["-c", script])).exits(0);
            doctor.env(
                "PATH",
                format!("{}:/usr/bin:/bin", host.lab.path("home/bin").display()),
            );
        }
        let report = Outcome::of(&mut doctor).exits(0).stdout;
        let tools = report.split_once("Toolchains").unwrap().1;
        assert_eq!(
            (tools.matches('✓').count(), tools.matches('✗').count()),
            (11, 0),
            "{report}"
        );
    }
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn a_secret_among_the_toolchains_own_files_is_out_of_reach_at_compile_time() {
    for without in ["landlock", "namespaces"] {
        let host = Host::new(false, without);
        let lab = &host.lab;
        lab.write(
            "tools/lib/course/spec.toml",
            format!("{C_SPEC}{}", output_test("a", "stdout = \"\"")),
        )
        .write("tools/bin/cc", "#!/bin/sh\nexec /usr/bin/cc \"$@\"\n");
        std::fs::set_permissions(lab.path("tools/bin/cc"), Permissions::from_mode(0o755)).unwrap();
        lab.write("tools/lib/course/answer.h", "")
            .write("tools/lib/open.h", "");
        for (header, score) in [("open.h", "1/1"), ("course/answer.h", "0/1")] {
            lab.write(
                "ada/p.c",
                format!(
                    "#include \"{}\"\nint main(void) {{}}",
                    lab.path("tools/lib").join(header).display()
                ),
            );
            Outcome::of(
                host.command("grade tools/lib/course ada")
                    .env("CC", lab.path("tools/bin/cc")),
            )
            .exits(0)
            .says(&[score]);
        }
    }
}

#[test]
fn rust_cannot_read_a_secret_at_compile_time() {
    let lab = Lab::new();
    let secret = lab.write("spec/answer", SECRET).path("spec/answer");
    lab.write(
        "spec/spec.toml",
        C_SPEC.replace("p.c", "p.rs").replace(".c]", ".rust]") + &output_test("a", "stdout = \"\""),
    );
    let ada = lab
        .write(
            "ada/p.rs",
            format!("compile_error!(include_str!({secret:?}));"),
        )
        .grade();
    has(feedback(&ada, 0), &["couldn't read"]);
    assert!(!ada.to_string().contains(SECRET));
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn nothing_outlives_a_harness_that_is_interrupted_or_killed() {
    for (signal, without) in [
        ("-INT", ""),
        ("-TERM", "namespaces"),
        ("-KILL", "namespaces"),
        ("-KILL", ""),
    ] {
        let host = Host::new(false, without);
        host.write_spec(&[format!("detach-and-wait {}", host.marker())]);
        let scratch = host.lab.write("tmp/other", "").path("tmp");
        let mut command = host.command("grade spec --class class");
        // SAFETY: only `signal` is called between fork and exec. A test that runs in the background
        // inherits SIGINT ignored.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
        let mut harness = command
            .env("TMPDIR", &scratch)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the program detaches", || host.has_survivor());
        Outcome::of(Command::new("kill").args([signal, &harness.id().to_string()])).exits(0);
        assert!(!harness.wait().unwrap().success());
        let gone = (0..500).any(|_| {
            (
                std::thread::sleep(std::time::Duration::from_millis(20)),
                !host.has_survivor(),
            )
                .1
        });
        assert!(gone, "it would have ended by itself only later");
        host.write_spec(&["nothing".into()]);
        Outcome::of(
            host.command("grade spec --class class")
                .env("TMPDIR", &scratch),
        )
        .exits(0);
        assert_eq!(std::fs::read_dir(scratch).unwrap().count(), 1);
    }
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn with_the_users_own_uid_only_a_file_in_the_work_folder_can_get_a_mode() {
    let host = Host::new(true, "namespaces");
    let body = "struct stat s; int f = creat(\"a\", 0200); fchmod(f, 0640); fstat(f, &s); \
        printf(\"%o\", s.st_mode & 0777);";
    host.lab.write(
        "spec/spec.toml",
        format!("{C_SPEC}{}", output_test("a", "stdout = \"640\"")),
    );
    host.lab.write(
        "ada/p.c",
        format!(
            "#include <fcntl.h>\n#include <sys/stat.h>\n{}",
            c_main(body)
        ),
    );
    Outcome::of(&mut host.command("grade spec ada --no-cache")).says(&["1/1"]);
    // With a toolchain of the user's own, the same call could change that.
    host.lab
        .write("tools/bin/cc", "#!/bin/sh\nexec /usr/bin/cc \"$@\"\n");
    std::fs::set_permissions(host.lab.path("tools/bin/cc"), Permissions::from_mode(0o755)).unwrap();
    Outcome::of(
        host.command("grade spec ada --no-cache")
            .env("CC", host.lab.path("tools/bin/cc")),
    )
    .says(&["got: 200"]);
}
