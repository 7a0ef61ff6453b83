//! Running a server for a term: stopping, a full disk, backups, a proxy and a service unit.

use super::course::*;
use super::queue::{all_students, big_class};
use super::visitor::Visitor;
use crate::docs::{blocks, shell};
use crate::harness::*;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

#[test]
fn it_stops_cleanly_and_goes_on_where_it_was() {
    let mut course = Lab::course("").serve();
    let ada = course.visitor("ada");
    Visitor::stranger(&course.url)
        .get("/health")
        .is(200)
        .says(&["ok"]);
    course
        .run("serve c --listen 127.0.0.1:0")
        .exits(2)
        .says(&["another server is running"]);
    Lab::course("")
        .run(&format!("serve c --listen {}", &course.url[7..]))
        .exits(2)
        .says(&["Give --listen another"]);

    let receipt = ada.hand_in(&echo("sleep(1);"));
    let mut server = course.server.take().unwrap();
    Outcome::of(course.program("kill").arg(server.0.id().to_string())).exits(0);
    assert_eq!(server.0.wait().unwrap().code(), Some(0));

    course.start_again();
    has(ada.settled(receipt)["report"].as_str().unwrap(), &["2/10"]);
    has(&course.log(), &["receipt 1: lab from ada", "stopped."]);
}

#[test]
fn a_connection_that_dawdles_is_closed_and_holds_nobody_up() {
    let course = Lab::course("").serve();
    let mut dawdlers =
        Vec::from_iter((0..100).map(|_| TcpStream::connect(&course.url[7..]).unwrap()));
    for dawdler in &mut dawdlers {
        dawdler.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
    }
    course.visitor("ada").hand_in(&echo(""));

    dawdlers[0]
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    dawdlers[0].read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn a_backup_during_a_rush_restores_every_earlier_receipt() {
    let lab = Lab::course("");
    big_class(&lab, 6);
    let mut course = lab.serve();
    let students = all_students(&course);
    let earlier = Vec::from_iter(students.iter().map(|it| it.hand_in(&failing("S"))));
    has(&students[0].spend_token(earlier[0]), &["A token was spent"]);

    course
        .run("backup c --out c/own.zip")
        .exits(2)
        .says(&["outside the course"]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (0..30)
                .for_each(|it| _ = students[1 + it % 5].hand_in(&echo(&format!("// {}", it / 5))))
        });
        course.run("backup c --out backup.zip").exits(0);
    });
    course.server = None;
    course
        .run("restore backup.zip --out c")
        .exits(2)
        .says(&["exists already"]);
    std::fs::remove_dir_all(course.path("c")).unwrap();

    let mut damaged = std::fs::read(course.path("backup.zip")).unwrap();
    damaged[400] ^= 1;
    course
        .write("damaged.zip", damaged)
        .run("restore damaged.zip --out c")
        .exits(2)
        .says(&["no whole backup"]);
    assert!(!course.path("c").exists());

    course.run("restore backup.zip --out c").exits(0);
    course.start_again();
    for (student, receipt) in students.iter().zip(earlier) {
        assert_eq!(
            student.get(&format!("/attempts/{receipt}/files")).text,
            failing("S")
        );
    }
    assert_eq!(students[0].details("lab")["tokens"]["left"], 1);
    assert_eq!(course.collect("lab")["s1"]["score"], 5);
}

#[test]
fn a_database_of_a_later_fairmark_is_left_alone() {
    let lab = Lab::course("");
    lab.run("invite c ada")
        .exits(2)
        .says(&["Start `fairmark serve` first"]);
    let database = rusqlite::Connection::open(lab.path("c/server-data/fairmark.db")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    lab.run("serve c")
        .exits(2)
        .says(&["format 99", "Use a newer fairmark"]);
}

#[test_with::root()]
#[test]
fn a_full_disk_gives_no_receipt_and_loses_none() {
    let lab = Lab::course("");
    let script = "mv c first && mkdir c && mount -t tmpfs -o size=8m none c && cp -r first/* c && \
                  exec \"$0\" serve c --listen 127.0.0.1:0";
    let mut command = lab.program("unshare");
    let (server, link) = lab.start(
        command.args(["-m", "sh", "-c", script, FAIRMARK]),
        "server",
        "within a day: ",
    );
    let filler = format!("/proc/{}/cwd/c/filler", server.0.id());
    let staff = Visitor::with_link(&link);

    let kept = staff.hand_in(&echo("usleep(500000);"));
    assert!(std::fs::write(&filler, vec![1; 9 << 20]).is_err());
    staff.get("/health").is(503);
    let new = echo("// new");
    staff
        .upload(
            "/api/assignments/lab/attempts",
            &[],
            &[("p.c", new.as_bytes())],
        )
        .is(500)
        .says(&["No space left"]);
    staff.wait_for("/staff/queue", "full");

    std::fs::remove_file(&filler).unwrap();
    has(staff.settled(kept)["report"].as_str().unwrap(), &["2/10"]);
    assert_eq!(staff.hand_in(&new), kept + 1);
}

#[test_with::path(/usr/sbin/nginx)]
#[test]
fn the_example_proxy_carries_a_hand_in_over_tls_and_logs_no_link() {
    let course = Lab::course("").serve();
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    course.append(
        "c/course.toml",
        &format!("[server]\nurl = 'https://localhost:{port}'\n"),
    );
    let certificate = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem \
        -out certificate.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost \
        -addext basicConstraints=critical,CA:FALSE";
    Outcome::of(course.program("openssl").args(certificate.split(' '))).exits(0);

    let here = course.path("").display().to_string();
    let example = std::fs::read_to_string(format!("{ROOT}/docs/examples/nginx.conf"))
        .unwrap()
        .replace("443", &format!("127.0.0.1:{port}"))
        .replace("/etc/ssl/cs101/", &here)
        .replace("http://127.0.0.1:8080", &course.url);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {here}nginx;"))
        .concat();
    let whole = format!(
        "daemon off; master_process off; pid {here}pid; error_log {here}errors;\nevents {{}}\n\
         http {{ {folders} access_log {here}accesses;\n{example}}}"
    );
    let mut nginx = course.write("nginx.conf", whole).program("/usr/sbin/nginx");
    let _proxy = Running(
        nginx
            .args(["-e", "stderr", "-c", &format!("{here}nginx.conf")])
            .spawn()
            .unwrap(),
    );
    eventually("the proxy listens", || {
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });

    let link = course.link("ada");
    course
        .at_home("ada", "", &format!("login {link}"))
        .exits(3)
        .says(&["certificate"]);
    course.write("mine.c", echo("") + &" ".repeat(2 << 20));
    let steps = "\"$0\" login $1 && \"$0\" download lab && cp mine.c lab/p.c && \"$0\" submit lab";
    let mut student = course.program("sh");
    student
        .env("SSL_CERT_FILE", course.path("certificate.pem"))
        .env("XDG_CONFIG_HOME", course.path("config"));
    Outcome::of(student.args(["-c", steps, FAIRMARK, &link]))
        .exits(0)
        .says(&["2/10"]);

    let (_, secret) = link.split_once("/sign-in/").unwrap();
    let cookie = Visitor::stranger(&course.url).post(&format!("/sign-in/{secret}"), &[]);
    has(cookie.header("set-cookie"), &["__Host-", "Secure"]);
    assert!(!(course.read("errors") + &course.read("accesses")).contains("sign-in"));
}

#[test_with::executable("systemd-analyze")]
#[test]
fn the_example_unit_is_sound_and_its_command_serves() {
    let lab = Lab::course("");
    let unit = std::fs::read_to_string(format!("{ROOT}/docs/examples/fairmark.service")).unwrap();
    let unit = unit.replace("/usr/local/bin/fairmark", FAIRMARK);
    let verified = Outcome::of(
        lab.write("fairmark.service", &unit)
            .program("systemd-analyze")
            .args(["verify", "./fairmark.service"]),
    );
    assert!(!verified.exits(0).stderr.contains("fairmark.service"));

    let line = unit
        .split_once(&format!("{FAIRMARK} "))
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap();
    let args = line.replace("/srv/cs101", "c").replace("/var/cache/", "") + " --listen 127.0.0.1:0";
    let (_server, url) = lab.start(&mut lab.command(&args), "server", "Serving CS 101 at ");
    Visitor::stranger(&url).get("/health").is(200);
}

#[test_with::executable(python3)]
#[test]
fn the_commands_of_the_servers_docs_run() {
    let lab = Lab::new();
    lab.run("new lab1 --language python").exits(0);
    let mut blocks = [
        blocks("docs/server.md", "sh"),
        blocks("docs/hosting.md", "sh"),
    ]
    .concat();
    let start = blocks.remove(0);
    let (new, serve) = start.split_once("fairmark serve").unwrap();
    shell(&lab, new);

    let serve = format!(
        "serve {} --listen 127.0.0.1:0",
        serve.split('#').next().unwrap().trim()
    );
    let (_server, link) = lab.start(&mut lab.command(&serve), "server", "/sign-in/");
    assert_eq!(link.len(), 40);
    let ada = Visitor::with_link(lab.run("invite cs101 ada").exits(0).stdout.trim());
    let code = lab.read("lab1/submissions/ada/largest.py");
    ada.upload(
        "/api/assignments/lab1/attempts",
        &[],
        &[("largest.py", code.as_bytes())],
    )
    .is(200);

    for block in &blocks {
        shell(&lab, block);
    }
    ada.get("/api/course").is(401);
    has(&lab.read("term.csv"), &["ada,", ",10,"]);
    assert_eq!(lab.read("class/ada/largest.py"), code);
    assert_eq!(
        lab.read("restored/roster.csv"),
        lab.read("cs101/roster.csv")
    );
}

#[test_with::executable(python3)]
#[test]
fn a_course_is_written_around_the_assignments_in_its_folder_and_replaces_nothing() {
    let lab = Lab::new();
    lab.run("new c/a --language python").exits(0);
    lab.run("new c/b --language python").exits(0);
    lab.run("new c --around c/a --around c/b").exits(0);
    has(
        &lab.read("c/course.toml"),
        &["spec = \"a\"", "spec = \"b\"\npolicy = \"policy2.toml\""],
    );
    lab.run("term c").exits(0).says(&["ada"]);

    lab.write("c/roster.csv", "id\nown")
        .run("new c --around c/a")
        .exits(2)
        .says(&["exists already"]);
    assert_eq!(lab.read("c/roster.csv"), "id\nown");
}
