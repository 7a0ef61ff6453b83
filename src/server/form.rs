//! Reads the body of a request, within limits on its size and its time. Files go straight to disk.

use super::reply::Failure;
use crate::intake::clean_path;
use crate::store::{Blob, Files};
use crate::support::error::Context;
use crate::support::text::escape;
use crate::support::units::Size;
use axum::body::{Body, Bytes};
use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};
use std::path::Path;
use std::time::Duration;
use tempfile::TempPath;
use tokio::io::AsyncWriteExt;
use tower_http::timeout::TimeoutBody;

const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const LONGEST_UPLOAD: Duration = Duration::from_secs(600);
const MOST_PARTS: usize = 1000;

#[derive(Default)]
pub struct Form {
    pub fields: Vec<(String, String)>,
    pub files: Vec<Uploaded>,
}

pub struct Uploaded {
    /// As the sender gave it.
    pub name: String,
    pub path: TempPath,
}

impl Form {
    /// `incoming` is the folder for its files.
    pub async fn read(request: Request, limit: Size, incoming: &Path) -> Result<Form, Failure> {
        let kind = request.headers().get(header::CONTENT_TYPE);
        let is_multipart = kind.is_some_and(|it| it.as_bytes().starts_with(b"multipart/"));
        let mut request = request.map(|body| Body::new(TimeoutBody::new(LONGEST_PAUSE, body)));
        DefaultBodyLimit::max(limit.0 as usize).apply(&mut request);

        let reading = async {
            match is_multipart {
                true => read_parts(request, limit, incoming).await,
                false => read_fields(request, limit).await,
            }
        };
        let outcome = tokio::time::timeout(LONGEST_UPLOAD, reading).await;
        outcome.unwrap_or(Err(broken(StatusCode::REQUEST_TIMEOUT, limit)))
    }

    /// Empty, if it was not sent.
    pub fn text(&self, name: &str) -> &str {
        let found = self.fields.iter().find(|(own, _)| own == name);
        found.map_or("", |(_, value)| value)
    }

    pub fn is_ticked(&self, name: &str) -> bool {
        !self.text(name).is_empty()
    }

    pub fn only_file(&self) -> Result<&Uploaded, Failure> {
        match &self.files[..] {
            [only] => Ok(only),
            _ => Err(Failure::bad("choose one file")),
        }
    }

    /// By their names, without the litter. A large one is read from this form's own file.
    pub fn all_files(&self) -> Result<Files, Failure> {
        let mut files = Files::new();
        for Uploaded { name, path } in &self.files {
            let cleaned = clean_path(name)
                .map_err(|_| Failure::bad(format!("{} cannot be a file's name", escape(name))))?;
            let blob = Blob::from_file(path).or_grader("read an upload")?;
            if cleaned.is_some_and(|name| files.insert(name, blob).is_some()) {
                return Err(Failure::bad(format!(
                    "two files are called {}. Send one",
                    escape(name)
                )));
            }
        }
        Ok(files)
    }
}

pub fn too_large(limit: Size) -> Failure {
    let message = format!(
        "what you sent is over the limit of {limit}. Leave out what is not asked for, such \
         as programs that you built"
    );
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn broken(status: StatusCode, limit: Size) -> Failure {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(limit),
        _ => Failure::new(
            StatusCode::BAD_REQUEST,
            "what you sent did not arrive whole, or in time. Send it again",
        ),
    }
}

async fn read_fields(request: Request, limit: Size) -> Result<Form, Failure> {
    let bytes = Bytes::from_request(request, &())
        .await
        .map_err(|it| broken(it.status(), limit))?;
    Ok(Form {
        fields: url::form_urlencoded::parse(&bytes).into_owned().collect(),
        files: Vec::new(),
    })
}

async fn read_parts(request: Request, limit: Size, incoming: &Path) -> Result<Form, Failure> {
    let failed = |error: MultipartError| broken(error.status(), limit);
    let mut parts = Multipart::from_request(request, &())
        .await
        .map_err(|it| broken(it.status(), limit))?;

    let mut form = Form::default();
    while let Some(part) = parts.next_field().await.map_err(failed)? {
        if form.fields.len() + form.files.len() >= MOST_PARTS {
            return Err(Failure::bad(
                "that is more than 1,000 files. Put them in a zip",
            ));
        }
        match part.file_name().map(str::to_owned) {
            // A browser sends this where no file was chosen.
            Some(name) if name.is_empty() => {}
            Some(name) => {
                let path = save(part, limit, incoming).await?;
                form.files.push(Uploaded { name, path });
            }
            None => {
                let name = part.name().unwrap_or_default().to_owned();
                form.fields.push((name, part.text().await.map_err(failed)?));
            }
        }
    }
    Ok(form)
}

async fn save(mut part: Field<'_>, limit: Size, incoming: &Path) -> Result<TempPath, Failure> {
    let doing = "store an upload";
    let (file, path) = tempfile::NamedTempFile::new_in(incoming)
        .or_grader(doing)?
        .into_parts();
    let mut file = tokio::fs::File::from_std(file);
    while let Some(chunk) = part
        .chunk()
        .await
        .map_err(|it| broken(it.status(), limit))?
    {
        file.write_all(&chunk).await.or_grader(doing)?;
    }
    file.flush().await.or_grader(doing)?;
    Ok(path)
}
