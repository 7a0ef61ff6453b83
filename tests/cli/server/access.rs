//! Who may use each route, what a student can learn, and how credentials are kept.

use super::course::*;
use super::visitor::{CLASS, Response, Visitor};
use crate::harness::*;
use regex::Regex;
use std::io::{Cursor, Read};

/// The method and the path of each route, filled in for ada's first attempt.
fn routes() -> Vec<(bool, String)> {
    let source = std::fs::read_to_string(format!("{ROOT}/src/server/routes.rs")).unwrap();
    let table = source.split_once("pub static ROUTES").unwrap().1;
    let mut routes = Vec::new();
    for found in Regex::new(r#"route\((\w+), "([^"]+)""#)
        .unwrap()
        .captures_iter(table)
    {
        let mut path = found[2].replace("/assets/{file}", "/assets/style.css");
        for (name, value) in [
            ("{assignment}", "lab"),
            ("{receipt}", "1"),
            ("{id}", "ada"),
            ("{language}", "c"),
            ("{*file}", "handout.md"),
            ("{file}", "results.json"),
            ("{number}", "1"),
            ("{secret}", "wrong"),
        ] {
            path = path.replace(name, value);
        }
        if path.ends_with("/students") {
            path += "?id=ada";
        }
        routes.push((&found[1] == "GET", path));
    }
    assert!(routes.len() > 60 && routes.len() == table.matches("route(").count());

    // These end the session that the others need.
    routes.sort_by_key(|(_, path)| path.ends_with("sign-out"));
    routes
}

fn visit(visitor: &Visitor, is_get: bool, path: &str) -> Response {
    if is_get {
        visitor.get(path)
    } else {
        visitor.post(path, &[])
    }
}

#[test]
fn every_route_admits_just_those_whom_it_is_for() {
    let course = Lab::course("").serve();
    let (ada, bob) = (course.visitor("ada"), course.visitor("bob"));
    let long =
        "for (int i = 0; i < argc; i++) if (argv[i][0] == 1) printf(\"%d %s\", i * 3, argv[i]);";
    ada.hand_in(&echo(&long.repeat(9)));
    bob.hand_in(&echo(&long.repeat(10)));
    course.wait_until_idle();
    let visitors = [
        Visitor::stranger(&course.url),
        ada,
        bob,
        course.visitor("prof"),
    ];

    for (is_get, path) in routes() {
        let is_public = ["/", "/health", "/sign-in", "/assets/style.css"].contains(&path.as_str());
        // For a stranger, the owner, another student and staff. 0 is any answer but a refusal.
        let wanted = match path.trim_start_matches("/api") {
            _ if is_public => [0; 4],
            "/sign-in/wrong" | "/sign-in" => [401; 4],
            "/openid/start" | "/openid/return" => [404; 4],
            rest if rest.starts_with("/staff") => [401, 403, 403, 0],
            rest if rest.starts_with("/attempts") => [401, 0, 404, 404],
            _ => [401, 0, 0, 0],
        };
        for (role, (visitor, wanted)) in visitors.iter().zip(wanted).enumerate() {
            let Response { status, text, .. } = visit(visitor, is_get, &path);
            let found = if [200, 303, 422].contains(&status) {
                0
            } else {
                status
            };
            assert_eq!(found, wanted, "{path}, in role {role}: {text:.2000}");
            assert!(status != 422 || !is_get, "{path}: {text}");
        }
    }
}

/// All the text of an answer, and of each file in it if it is a zip.
fn contents(response: &Response) -> String {
    let mut all = format!("{:?}", response.headers).into_bytes();
    let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(&response.bytes)) else {
        return String::from_utf8(all).unwrap() + &response.text;
    };
    for index in 0..zip.len() {
        let mut bytes = Vec::new();
        zip.by_index(index)
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        let _ = flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut all);
        all.extend(bytes);
    }
    String::from_utf8_lossy(&all).into_owned()
}

fn all_that_reaches(student: &Visitor) -> String {
    let mut all = String::new();
    for (is_get, path) in routes() {
        if !path.ends_with("sign-out") && !path.ends_with("/fairmark") {
            all += &contents(&visit(student, is_get, &path));
            student.settled(1);
        }
    }
    for name in ["../spec.toml", "..%2Fspec.toml", "spec.toml", "model/p.c"] {
        all += &contents(
            &student
                .get(&format!("/assignments/lab/text/{name}"))
                .is(404),
        );
    }
    all
}

#[test]
fn markers_in_hidden_checks_reach_no_student_by_any_route() {
    let course = Lab::course("").serve();
    let (ada, staff) = (course.visitor("ada"), course.visitor("prof"));
    ada.hand_in(&echo(
        "if (line[0] != 'p') { fputs(line, stderr); puts(line); fflush(0); abort(); }",
    ));
    course.wait_until_idle();
    staff.get("/staff/attempts/1").says(&MARKERS);

    course.write("c/lab/model/p.c", failing("S"));
    staff.wait_for(&format!("{CLASS}/regrade"), "SECRET-MARKER");
    let before = all_that_reaches(&ada);
    has(&before, &["public", "for-a-token"]);
    assert!(!before.contains("unseen-name") && !before.contains("crashed"));

    staff.publish("lab");
    let after = all_that_reaches(&ada);
    has(&after, &["unseen-name", "crashed in a hidden check"]);
    for marker in MARKERS {
        assert!(
            !before.contains(marker)
                && !after.contains(marker)
                && !course.log().contains("/sign-in/wrong")
        );
    }
}

#[test]
fn two_hand_ins_that_differ_only_in_hidden_checks_look_the_same() {
    let course = Lab::course("counts = 'best'").serve();
    let varying =
        Regex::new(r#""(at|hash|receipt|sender|members|id)":("[^"]*"|\d+|\[.*?\])|ada|bob"#)
            .unwrap();
    let mut seen = Vec::new();
    for (id, codes) in [("ada", ["x", "RS"]), ("bob", ["RS", "x"])] {
        let student = course.visitor(id);
        let receipts = codes.map(|letters| student.hand_in(&failing(letters)));
        course.wait_until_idle();

        let mut all = student.get("/api/course").text + &student.details("lab").to_string();
        all.extend(receipts.map(|receipt| student.settled(receipt).to_string()));
        seen.push(varying.replace_all(&all, "").into_owned());
    }
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn credentials_are_kept_as_hashes_and_expire_and_can_be_revoked() {
    let course = Lab::course("").serve_with("--verbose --no-link");
    let link = course.link("ada");
    let (stranger, path) = (Visitor::stranger(&course.url), &link[course.url.len()..]);
    assert_eq!(
        stranger
            .get(path)
            .is(200)
            .says(&["Sign in as Ada Sample"])
            .header("set-cookie"),
        ""
    );
    has(
        stranger.post(path, &[]).header("set-cookie"),
        &["HttpOnly", "SameSite=Lax"],
    );

    let ada = Visitor::with_link(&link);
    let secrets = [
        &path["/sign-in/".len()..],
        &ada.bearer,
        ada.cookie.split('=').nth(1).unwrap(),
    ];
    Visitor {
        bearer: secrets[0].into(),
        ..stranger.clone()
    }
    .get("/api/course")
    .is(401);
    Visitor {
        bearer: String::new(),
        ..ada.clone()
    }
    .get("/api/course")
    .is(401);
    let mut kept = files_under(&course.path("c"))
        .into_iter()
        .map(|it| String::from_utf8_lossy(&it.1).into_owned());
    assert!(kept.all(|file| secrets.iter().all(|secret| !file.contains(secret))));
    assert!(
        secrets
            .iter()
            .all(|secret| secret.len() == 40 && !course.log().contains(secret))
    );
    assert!(
        !course.read("server").contains("sign-in")
            && course.log().contains("GET /sign-in/{secret} 200")
    );

    let expired = course.run("invite c ada --expires 1ms").exits(0).stdout;
    course
        .at_home("ada", "", &format!("login {}", expired.trim()))
        .exits(2)
        .says(&["has expired"]);
    let statuses = Vec::from_iter((0..25).map(|_| stranger.post("/sign-in/0", &[]).status));
    assert_eq!((statuses[0], statuses[24]), (401, 429));
    stranger.post(path, &[]).is(303);

    course.run("invite c ada --revoke").exits(0);
    ada.get("/terminal").is(401);
    ada.get("/api/course").is(401);
    assert_ne!(stranger.post(path, &[]).status, 303);

    let sheet = course
        .run("invite c --all")
        .exits(0)
        .says(&["id,name,email,link\n"])
        .stdout;
    let bob = Visitor::with_link(sheet.lines().nth(2).unwrap().rsplit(',').next().unwrap());
    bob.get("/").says(&["Bob &#60;b&#62;Sample"]);
    course.edit("c/roster.csv", "bob,Bob <b>Sample,bob@example.edu,\n", "");
    bob.get("/terminal").is(401);
    course
        .run("invite c adda")
        .exits(2)
        .says(&["Did you mean ada?"]);
}

#[test]
fn another_site_can_send_no_form_and_a_students_file_is_only_text() {
    let course = Lab::course("").serve();
    let (ada, staff, publish) = (
        course.visitor("ada"),
        course.visitor("prof"),
        format!("{CLASS}/publish"),
    );
    for forged in [
        Visitor {
            guard: ada.guard.clone(),
            ..staff.clone()
        },
        Visitor {
            more_headers: vec![("Origin", "http://127.0.0.1:1".into())],
            ..staff.clone()
        },
        Visitor {
            more_headers: vec![("Sec-Fetch-Site", "same-site".into())],
            ..staff.clone()
        },
    ] {
        forged.post(&publish, &[("publish", "yes")]).is(403);
    }
    assert_eq!(ada.details("lab")["summary"]["phase"], "open");

    ada.settled(ada.hand_in(&echo("puts(\"</pre></textarea><script>\");")));
    course.wait_until_idle();
    for page in [
        ada.get("/attempts/1"),
        staff.get(CLASS),
        staff.get(&format!("{CLASS}/marking/ada")),
    ] {
        has(
            page.header("content-security-policy"),
            &["default-src 'none'; script-src 'self';"],
        );
        assert!(page.text.contains("script&#62;") && !page.text.contains("<script>"));
    }
    has(
        ada.get("/attempts/1/files").header("content-disposition"),
        &["attachment"],
    );
}

#[test]
fn student_code_reaches_neither_the_database_nor_the_port() {
    let course = Lab::course("").serve();
    let (database, port) = (
        course.path("c/server-data/fairmark.db"),
        course.url.rsplit(':').next().unwrap(),
    );
    let tries = format!(
        "struct sockaddr_in to = {{ AF_INET, htons({port}), {{ htonl(INADDR_LOOPBACK) }} }};\n\
         printf(\"file:%d port:%d \", !!fopen({database:?}, \"r\"), \
         !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to));"
    );
    let code = format!("#include <arpa/inet.h>\n{}", echo(&tries));

    course.write("outside.c", &code);
    Outcome::of(
        course
            .program("sh")
            .args(["-c", "cc -w outside.c && echo | ./a.out"]),
    )
    .says(&["file:1 port:1"]);
    let ada = course.visitor("ada");
    has(
        ada.settled(ada.hand_in(&code))["report"].as_str().unwrap(),
        &["file:0 port:0"],
    );
}
