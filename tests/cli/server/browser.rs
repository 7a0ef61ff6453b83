//! A student and a marker, in a real browser.

use super::course::*;
use super::driver::{Browser, ESCAPE};
use super::visitor::{CLASS, Visitor};
use crate::harness::*;

fn choose(browser: &Browser, course: &Course, name: &str, contents: impl AsRef<[u8]>) {
    browser.fill(
        "[type=file]",
        &course
            .write(name, contents)
            .path(name)
            .display()
            .to_string(),
    );
}

fn downloaded(course: &Course, name: &str) -> String {
    let path = course.path(&format!("downloads/{name}"));
    eventually(name, || path.metadata().is_ok_and(|it| it.len() > 0));
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()
}

fn set_time(browser: &Browser, name: &str, hours: i64) {
    browser.script(&format!(
        "document.querySelector('[name={name}]').value = '{}'",
        hours_from_now(hours)
    ));
}

#[test_with::executable(chromedriver)]
#[test]
fn a_student_and_a_marker_go_through_an_assignment() {
    let lab = Lab::course(&format!(
        "deadline = '{}'\n[late]\npercent = 10",
        hours_from_now(-30)
    ));
    lab.append("c/lab/spec.toml", STYLE)
        .edit("c/course.toml", "[[", "late_days = 1\n[[");
    let course = lab.serve();
    let (student, marker) = (
        Browser::new(&course, "student"),
        Browser::new(&course, "marker"),
    );

    let printed = course.read("server");
    marker
        .open(printed.rsplit(' ').next().unwrap().trim())
        .press("Sign in as prof")
        .shows(&["0 of 4 handed in"]);
    marker
        .press("People")
        .click("[form=link][value=ada]")
        .shows(&["The link for Ada Sample"]);
    let link = marker.script("return made.textContent");
    marker
        .press("Assignments")
        .press("lab")
        .press("Extensions")
        .fill("[name=id]", "ada");
    set_time(&marker, "until", -2);
    marker
        .press("Extend")
        .shows(&["ada: extension until"])
        .press("Class")
        .shows(&["Nobody has handed in yet"]);

    student
        .open(link.as_str().unwrap())
        .press("Sign in as Ada")
        .shows(&["1 late day left", "by your extension"]);
    hand_in_and_spend_a_token(&student, &course);
    marker.shows(&["1 of 4 graded", "1 late day spent"]);

    add_the_others(&marker, &course);
    regrade(&marker, &course);
    mark(&marker, &course);
    marker
        .press("Similar")
        .shows(&["The likeliest pairs"])
        .press("Queue")
        .shows(&["Nothing is waiting"]);
    marker
        .open(&format!("{}{CLASS}/publish", course.url))
        .shows(&["Every mark is settled"])
        .click("[name=publish]");
    marker.shows(&["The marks are published"]);

    student
        .press("Assignments")
        .shows(&["10.5/16"])
        .press("lab")
        .shows(&["Your mark", "Well done", "names: 1.5/2"]);
    assert_eq!(
        student.script("return document.querySelector('#file-1-line-7 + blockquote').textContent"),
        "Check <this>"
    );
    student
        .fill("[name=text]", "Why 1.5?")
        .press("Send the request")
        .shows(&["waiting for an answer"]);
    marker
        .press("Requests")
        .shows(&["Why 1.5?"])
        .fill("[name=text]", "One name is vague.")
        .press("Answer")
        .shows(&["prof answered"]);
    student
        .press("Assignments")
        .press("lab")
        .shows(&["One name is vague."]);

    marker.press("Exports").press("grades.csv");
    has(
        &downloaded(&course, "lab-grades.csv"),
        &["ada,Ada Sample,10.5,"],
    );
    marker
        .click("[value=coursys]")
        .fill("[name=column]", "auto")
        .press("Make the file")
        .press("Download it");
    has(
        &downloaded(&course, "lab-coursys.json"),
        &["p.c:7: Check <this>"],
    );

    student
        .press("Terminal")
        .press("Make a sign-in command")
        .shows(&["within 15 minutes"]);
    let command = student.script("return login.textContent.replace('fairmark ', '')");
    course
        .at_home("ada", "", command.as_str().unwrap())
        .exits(0);
    course.at_home("ada", "", "status lab").says(&[
        "your mark is 10.5/16",
        "p.c:7: Check <this>",
        "One name is vague.",
    ]);
    student
        .press("Sign out")
        .shows(&["Open the personal link"])
        .has_no_errors();
    marker.has_no_errors();
}

fn hand_in_and_spend_a_token(student: &Browser, course: &Course) {
    student
        .press("lab")
        .shows(&["Print the line again.", "2 of 2 release tokens left"])
        .press("Download");
    has(&downloaded(course, "lab.zip"), &[".fairmark/server.json"]);

    choose(student, course, "essay.pdf", "%PDF\0");
    student
        .press("Hand in")
        .shows(&["nothing to grade in essay.pdf"]);
    choose(student, course, "p.c", failing("p"));
    student
        .press("Hand in")
        .shows(&["Receipt 1", "0/15 so far"])
        .press("lab");
    choose(
        student,
        course,
        "work.zip",
        zip(&[(
            "p.c",
            &failing("S").replace("char line", "sleep(1); char line"),
        )]),
    );
    student
        .press("Hand in")
        .shows(&["Receipt 2", "2/15 so far"]);

    student.press("Spend a token").shows(&[
        "Release tests: 3/3",
        "1 of 2 release tokens left",
        "The next comes back",
    ]);
    student.press("lab").shows(&["Attempt 1", "Attempt 2"]);
    has(
        student
            .script("return live.querySelector('tbody tr').innerText")
            .as_str()
            .unwrap(),
        &["Attempt 2", "counts"],
    );
}

fn add_the_others(marker: &Browser, course: &Course) {
    marker
        .fill("[name=id]", "bob")
        .press("Open")
        .shows(&["No attempt yet"]);
    choose(marker, course, "p.c", echo(""));
    set_time(marker, "at", -40);
    marker
        .press("Hand in")
        .shows(&["Handed in for bob: receipt 3"])
        .click("[href='/staff/attempts/3']")
        .shows(&["fputs(line, stdout)"]);

    marker.press("Import");
    choose(
        marker,
        course,
        "download.zip",
        zip(&[("samplecy_4102_88002_p.c", &echo(""))]),
    );
    marker
        .press("Take it in")
        .shows(&["Took in 1 hand-in", "3 of 3 graded"]);
}

fn regrade(marker: &Browser, course: &Course) {
    marker.press("Regrade").shows(&["by the spec as it is now"]);
    course.edit("c/lab/spec.toml", "points = 2", "points = 3");
    marker
        .shows(&["3 marks would change", "ada: 5 → 6 (open)"])
        .press("Grade by this spec")
        .shows(&["has changed 3 marks"]);
}

fn mark(marker: &Browser, course: &Course) {
    marker
        .press("Marking")
        .shows(&["0 of 3 marked"])
        .keys("n")
        .shows(&["Cy Sample & Di Sample", "Click a line"]);
    marker
        .click("//button[.='7']")
        .keys("Check <this>")
        .keys(ESCAPE)
        .keys("fn")
        .shows(&["Saved Team/Blue", "Ada Sample"]);

    // Another marker saves while this page is open.
    let kim = course.visitor("kim");
    let version = kim.get(&format!("{CLASS}/marking/ada")).field("version");
    let layout = r#"points:{"kind":"item","test":"style","item":"layout"}"#;
    kim.post(
        &format!("{CLASS}/marking/ada"),
        &[("version", &version), (layout, "3")],
    )
    .is(303);

    marker
        .click("//button[.='7']")
        .press("Check <this>")
        .keys(ESCAPE)
        .keys("cWell done")
        .keys(ESCAPE)
        .keys("r1.5n");
    marker
        .shows(&["Saved ada", "Bob <b>Sample"])
        .press("Marking")
        .shows(&["2 of 3 marked"])
        .press("Download the sheet");
    let sheet =
        downloaded(course, "lab-marking.csv").replace("<b>Sample,2 + 3,,", "<b>Sample,2 + 3,1,1");
    choose(marker, course, "filled.csv", sheet);
    marker
        .press("Take the sheet in")
        .shows(&["Took in 2 changes", "3 of 3 marked"]);
}

#[test_with::path(target/ci-tools/node/node_modules/oidc-provider)]
#[test]
fn people_sign_in_through_a_real_openid_provider_by_a_verified_claim() {
    let course = Lab::course("").serve();
    let mut node = course.program("node");
    node.env(
        "NODE_PATH",
        format!("{ROOT}/target/ci-tools/node/node_modules"),
    );
    node.args([
        format!("{ROOT}/tests/openid/provider.cjs"),
        format!("{}/openid/return", course.url),
    ]);
    let (_provider, issuer) = course.start(&mut node, "provider", "issuer ");
    let settings = format!(
        "[server.openid]\nissuer = '{issuer}'\nclient_id = 'course'\n\
         client_secret_file = 'secret.txt'\nclaim = 'email'\n"
    );
    course
        .write("c/secret.txt", "\u{feff}a shared secret\r\n")
        .append("c/course.toml", &settings);

    let browser = Browser::new(&course, "browser");
    let sign_in = |login: &str, outcome: &[&str]| {
        browser
            .open(&course.url)
            .forget_cookies()
            .open(&course.url)
            .press("Sign in with");
        browser
            .fill("[name=login]", login)
            .fill("[name=password]", "any")
            .press("Sign-in")
            .press("Continue")
            .shows(outcome);
    };
    sign_in("ada", &["Assignments", "Ada Sample"]);
    sign_in("bob", &["has not verified your e-mail address"]);
    sign_in(
        "cy@elsewhere.example",
        &["cy@elsewhere.example, who is not on this course's roster"],
    );
    course.edit(
        "c/course.toml",
        "claim = 'email'",
        "claim = 'campus_id'\nscopes = ['campus']",
    );
    sign_in("kim", &["handed in"]);
    course.write("c/secret.txt", "wrong");
    sign_in("ada", &["did not work"]);

    let mut stranger = Visitor::stranger(&course.url);
    let started = stranger.get("/openid/start").is(303);
    has(
        started.header("location"),
        &["code_challenge_method=S256", "&nonce=", "&state="],
    );
    stranger.cookie = started
        .header("set-cookie")
        .split(';')
        .next()
        .unwrap()
        .into();
    stranger
        .get("/openid/return?code=x&state=another")
        .is(401)
        .says(&["not started in this browser"]);
    assert!(!course.log().contains("code="));
}
