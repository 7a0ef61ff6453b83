//! The `[server]` table of `course.toml`.

use crate::spec::{At, Source};
use crate::support::error::Result;
use crate::support::http::{self, Origin};
use crate::support::units::Size;
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const USUAL_ATTEMPTS_PER_HOUR: u32 = 60;
const USUAL_UPLOAD: Size = Size(16 << 20);
const UPLOADS: RangeInclusive<Size> = Size(1 << 10)..=Size(64 << 20);

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerTable {
    url: Option<At<String>>,
    attempts_per_hour: Option<At<u32>>,
    max_upload: Option<At<Size>>,
    openid: Option<OpenIdTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpenIdTable {
    issuer: At<String>,
    client_id: String,
    client_secret_file: Option<At<String>>,
    claim: String,
    #[serde(default)]
    scopes: Vec<String>,
}

pub struct ServerSettings {
    /// Where people reach it, if that is not the address that it listens on.
    pub url: Option<Origin>,
    pub attempts_per_hour: u32,
    pub max_upload: Size,
    pub openid: Option<OpenId>,
}

#[derive(Clone, PartialEq)]
pub struct OpenId {
    pub issuer: String,
    pub client_id: String,
    pub client_secret_file: Option<PathBuf>,
    /// The claim whose value is an id of the roster.
    pub claim: String,
    /// Those to ask for beside the usual ones.
    pub scopes: Vec<String>,
}

impl ServerTable {
    pub fn load(&self, source: &Source) -> Result<ServerSettings> {
        if let Some(attempts) = &self.attempts_per_hour
            && **attempts == 0
        {
            return Err(source.error(attempts.span(), "nobody could hand in", "write 1 or more"));
        }
        if let Some(size) = &self.max_upload
            && !UPLOADS.contains(&**size)
        {
            let help = "write a size from \"1KiB\" to \"64MiB\"";
            return Err(source.error(size.span(), "this is out of range", help));
        }

        Ok(ServerSettings {
            url: self
                .url
                .as_ref()
                .map(|url| origin(source, url))
                .transpose()?,
            attempts_per_hour: *self
                .attempts_per_hour
                .as_deref()
                .unwrap_or(&USUAL_ATTEMPTS_PER_HOUR),
            max_upload: *self.max_upload.as_deref().unwrap_or(&USUAL_UPLOAD),
            openid: self.openid.as_ref().map(|it| it.load(source)).transpose()?,
        })
    }
}

fn origin(source: &Source, url: &At<String>) -> Result<Origin> {
    match Origin::split(url) {
        Some((origin, path)) if path == "/" => Ok(origin),
        _ => {
            let help =
                "write a scheme and a host with no path, such as \"https://cs101.example.edu\"";
            Err(source.error(url.span(), "the server cannot have this address", help))
        }
    }
}

impl OpenIdTable {
    fn load(&self, source: &Source) -> Result<OpenId> {
        if !http::is_private(&self.issuer) {
            let help = "write the provider's address, which starts with https://";
            return Err(source.error(self.issuer.span(), "this cannot be an issuer", help));
        }
        let secret = self.client_secret_file.as_ref();
        Ok(OpenId {
            issuer: self.issuer.to_string(),
            client_id: self.client_id.clone(),
            client_secret_file: secret.map(|it| source.existing(it)).transpose()?,
            claim: self.claim.clone(),
            scopes: self.scopes.clone(),
        })
    }
}
