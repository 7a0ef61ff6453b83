//! The pages of an `--out` folder, in a real browser.

use crate::class::{RIGHT, WRONG, lab};
use crate::harness::*;

impl Lab {
    /// A page as Chromium has it, once its scripts have run.
    pub fn dom(&self, page: &str) -> String {
        let mut browser = self.program("chromium");
        browser.args(
            "--headless --disable-gpu --disable-quic --no-first-run \
            --disable-background-networking --disable-component-update --disable-sync \
            --dump-dom"
                .split(' '),
        );
        browser
            .args(self.is_root().then_some("--no-sandbox"))
            .arg(format!(
                "--user-data-dir={}",
                self.path("profile").display()
            ));
        Outcome::of(browser.arg(format!("file://{}", self.path(page).display())))
            .exits(0)
            .stdout
    }
}

#[test_with::executable(chromium)]
#[test]
fn the_pages_work_in_a_browser() {
    let lab = lab();
    lab.write("class/ada/p.c", RIGHT)
        .write("class/<b>bob/p.c", WRONG)
        .write("class/cy/p.c", WRONG)
        .write("class/di/p.c", RIGHT.replace("ok", "ok "));
    lab.run("grade spec --class class --out out").exits(0);
    let click = "<script>const by = marks.rows[0].cells[1]; by.click(); by.click(); \
        document.title = [...marks.tBodies[0].rows]
            .map(row => row.cells[0].innerText.trim());</script></body>";
    lab.edit("out/staff/index.html", "</body>", click);
    let class = lab.dom("out/staff/index.html");
    has(
        &class,
        &[
            "<title>ada,&lt;b&gt;bob,cy,di</title>",
            "<b>2 students:</b> the answer is right, but the prompt must go",
            "<b>1 student:</b> a space is extra",
            "25% (1)",
        ],
    );
    assert!(class.matches("<script").count() == 2 && !class.contains("://"));
    let own = lab.dom("out/students/cy.html");
    assert!(
        own.contains("<pre>&lt;script&gt;=ok") && !own.contains("<script") && !own.contains("ada")
    );
}
