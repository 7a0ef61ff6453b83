//! One person's requests, as their browser and their terminal would make them.

use crate::harness::{eventually, has};
use serde_json::Value;
use std::time::Duration;
use ureq::http::{HeaderMap, Request};

pub const CLASS: &str = "/staff/assignments/lab";

#[derive(Clone, Default)]
pub struct Visitor {
    pub url: String,
    pub cookie: String,
    pub guard: String,
    pub bearer: String,
    pub more_headers: Vec<(&'static str, String)>,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Response {
    #[track_caller]
    pub fn is(self, status: u16) -> Response {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Response {
        has(&self.text, parts);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    /// The value of the form's field of this name.
    #[track_caller]
    pub fn field(&self, name: &str) -> String {
        let (_, rest) = self
            .text
            .split_once(&format!("name=\"{name}\" value=\""))
            .expect(&self.text);
        rest.split('"').next().unwrap().to_owned()
    }
}

impl Visitor {
    pub fn stranger(url: &str) -> Visitor {
        Visitor {
            url: url.into(),
            ..Visitor::default()
        }
    }

    pub fn with_link(link: &str) -> Visitor {
        let (url, secret) = link.split_once("/sign-in/").unwrap();
        let mut visitor = Visitor::stranger(url);
        let session = visitor
            .post("/api/sign-in", &[("link", secret)])
            .is(200)
            .json();
        visitor.bearer = session["secret"].as_str().unwrap().into();

        let signed_in = visitor.post(&format!("/sign-in/{secret}"), &[]).is(303);
        visitor.cookie = signed_in
            .header("set-cookie")
            .split(';')
            .next()
            .unwrap()
            .into();
        visitor.guard = visitor.get("/terminal").field("guard");
        visitor
    }

    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        kind: &str,
        body: Vec<u8>,
    ) -> Result<Response, ureq::Error> {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(120)));
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Content-Type", kind)
            .header("Cookie", &self.cookie)
            .header("Authorization", format!("Bearer {}", self.bearer));
        for (name, value) in &self.more_headers {
            request = request.header(*name, value);
        }

        let agent: ureq::Agent = config.build().into();
        let response = match method {
            "GET" => agent.run(request.body(()).unwrap())?,
            _ => agent.run(request.body(body).unwrap())?,
        };
        let (head, mut body) = response.into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec()?;
        Ok(Response {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8_lossy(&bytes[..bytes.len().min(8 << 20)]).into_owned(),
            bytes,
        })
    }

    pub fn get(&self, path: &str) -> Response {
        self.try_send("GET", path, "", Vec::new()).unwrap()
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        let mut form = url::form_urlencoded::Serializer::new(String::new());
        let body = form
            .extend_pairs(fields)
            .append_pair("guard", &self.guard)
            .finish();
        self.try_send(
            "POST",
            path,
            "application/x-www-form-urlencoded",
            body.into(),
        )
        .unwrap()
    }

    pub fn try_upload(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        files: &[(&str, &[u8])],
    ) -> Result<Response, ureq::Error> {
        let start = "--BOUNDARY\r\nContent-Disposition: form-data; name=";
        let mut body = Vec::new();
        for (name, value) in fields.iter().chain([&("guard", self.guard.as_str())]) {
            body.extend(format!("{start}\"{name}\"\r\n\r\n{value}\r\n").bytes());
        }
        for (name, bytes) in files {
            body.extend(format!("{start}\"files\"; filename=\"{name}\"\r\n\r\n").bytes());
            body.extend(bytes.iter().chain(b"\r\n"));
        }
        body.extend(b"--BOUNDARY--\r\n");
        self.try_send("POST", path, "multipart/form-data; boundary=BOUNDARY", body)
    }

    pub fn upload(&self, path: &str, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Response {
        self.try_upload(path, fields, files).unwrap()
    }

    /// The page that a redirect leads to.
    #[track_caller]
    pub fn follow(&self, response: Response) -> Response {
        self.get(
            response
                .is(303)
                .header("location")
                .split('#')
                .next()
                .unwrap(),
        )
        .is(200)
    }

    /// Gives the receipt.
    #[track_caller]
    pub fn hand_in(&self, code: &str) -> u64 {
        let receipt = self.upload(
            "/api/assignments/lab/attempts",
            &[],
            &[("p.c", code.as_bytes())],
        );
        receipt.is(200).json()["line"]["receipt"].as_u64().unwrap()
    }

    /// As staff, so many hours from now.
    #[track_caller]
    pub fn hand_in_for(&self, name: &str, id: &str, hours: i64, code: &str) {
        let (path, at) = (
            format!("/staff/assignments/{name}/students/{id}/attempts"),
            super::course::hours_from_now(hours),
        );
        self.follow(self.upload(&path, &[("at", &at)], &[("p.c", code.as_bytes())]));
    }

    /// The attempt, once its public results and any token's answer are there.
    pub fn settled(&self, receipt: u64) -> Value {
        let mut attempt = Value::Null;
        eventually("the attempt is graded", || {
            attempt = self.get(&format!("/api/attempts/{receipt}")).is(200).json();
            attempt["report"].is_string() && attempt["token"]["state"] != "waiting"
        });
        attempt
    }

    /// Gives all that the token's answer says.
    pub fn spend_token(&self, receipt: u64) -> String {
        self.post(&format!("/api/attempts/{receipt}/token"), &[])
            .is(200);
        self.settled(receipt)["token"].to_string()
    }

    pub fn details(&self, name: &str) -> Value {
        self.get(&format!("/api/assignments/{name}")).is(200).json()
    }

    pub fn publish(&self, name: &str) {
        self.post(
            &format!("/staff/assignments/{name}/publish"),
            &[("publish", "yes")],
        )
        .is(303);
    }

    /// The page, once it says this.
    pub fn wait_for(&self, path: &str, words: &str) -> Response {
        eventually(&format!("{path} says {words:?}"), || {
            self.get(path).text.contains(words)
        });
        self.get(path)
    }
}
