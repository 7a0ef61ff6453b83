//! Headless Chromium, steered through WebDriver.

use super::course::Running;
use super::visitor::Visitor;
use crate::harness::*;
use serde_json::{Value, json};

pub const ESCAPE: &str = "\u{e00c}";

pub struct Browser {
    session: Visitor,
    _driver: Running,
}

impl Browser {
    /// `name` keeps its files apart from another browser's.
    pub fn new(lab: &Lab, name: &str) -> Browser {
        let (driver, port) = lab.start(
            lab.program("chromedriver").arg("--port=0"),
            name,
            "successfully on port ",
        );
        let mut args = Vec::from_iter(
            "--headless --disable-gpu --disable-quic --no-first-run \
             --disable-background-networking \
             --disable-component-update --disable-sync --window-size=1280,900"
                .split(' ')
                .map(String::from),
        );
        args.push(format!(
            "--user-data-dir={}",
            lab.path(&format!("{name}-profile")).display()
        ));
        args.extend(lab.is_root().then(|| "--no-sandbox".into()));

        let options =
            json!({"args": args, "prefs": {"download.default_directory": lab.path("downloads")}});
        let wanted = json!({
            "goog:chromeOptions": options,
            "goog:loggingPrefs": {"browser": "ALL"},
            "timeouts": {"implicit": 60_000},
        });
        let mut browser = Browser {
            session: Visitor::stranger(&format!(
                "http://127.0.0.1:{}/session",
                port.trim_end_matches('.')
            )),
            _driver: driver,
        };
        let session = browser.call("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn try_call(&self, path: &str, body: Value) -> Result<Value, String> {
        let response = self
            .session
            .try_send("POST", path, "application/json", body.to_string().into())
            .unwrap();
        if response.status == 200 {
            Ok(response.json()["value"].take())
        } else {
            Err(response.text)
        }
    }

    #[track_caller]
    fn call(&self, path: &str, body: Value) -> Value {
        self.try_call(path, body).unwrap()
    }

    pub fn open(&self, url: &str) -> &Browser {
        self.call("/url", json!({"url": url}));
        self
    }

    pub fn forget_cookies(&self) -> &Browser {
        let command = json!({"cmd": "Network.clearBrowserCookies", "params": {}});
        self.call("/goog/cdp/execute", command);
        self
    }

    pub fn script(&self, code: &str) -> Value {
        self.try_call("/execute/sync", json!({"script": code, "args": []}))
            .unwrap_or_default()
    }

    /// What starts with `/` is an XPath, and anything else a CSS selector.
    #[track_caller]
    fn element(&self, selector: &str) -> String {
        let using = if selector.starts_with('/') {
            "xpath"
        } else {
            "css selector"
        };
        let found = self.call("/element", json!({"using": using, "value": selector}));
        format!(
            "/element/{}",
            found
                .as_object()
                .unwrap()
                .values()
                .next()
                .unwrap()
                .as_str()
                .unwrap()
        )
    }

    /// A part of the page may be replaced between finding it and clicking it.
    #[track_caller]
    pub fn click(&self, selector: &str) -> &Browser {
        eventually(selector, || {
            self.try_call(&(self.element(selector) + "/click"), json!({}))
                .is_ok()
        });
        self
    }

    /// The first link, button or fold whose words start so.
    #[track_caller]
    pub fn press(&self, words: &str) -> &Browser {
        let controls = "//*[self::a or self::button or self::summary]";
        self.click(&format!(
            "{controls}[starts-with(normalize-space(), '{words}')]"
        ))
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) -> &Browser {
        self.call(&(self.element(selector) + "/value"), json!({"text": text}));
        self
    }

    /// Types wherever the focus is.
    pub fn keys(&self, text: &str) -> &Browser {
        let strokes = text
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.call(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": Vec::from_iter(strokes)}]}),
        );
        self
    }

    /// Waits until the page shows all of these, without loading it again.
    #[track_caller]
    pub fn shows(&self, parts: &[&str]) -> &Browser {
        let mut text = String::new();
        for _ in 0..600 {
            let loaded =
                self.script("return document.readyState == 'complete' && document.body.innerText");
            text = loaded.as_str().unwrap_or_default().to_owned();
            if parts.iter().all(|part| text.contains(part)) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        has(&text, parts);
        self
    }

    /// No script has failed, and the content security policy has refused nothing.
    #[track_caller]
    pub fn has_no_errors(&self) {
        let log = self.call("/se/log", json!({"type": "browser"}));
        let mut entries = log.as_array().unwrap().iter();
        assert!(
            entries.all(|it| it["source"] == "network" || it["level"] != "SEVERE"),
            "{log:#}"
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self
            .session
            .try_send("DELETE", "", "application/json", Vec::new());
    }
}
