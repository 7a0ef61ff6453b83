//! The file in which a student's machine keeps a credential for each server.

use super::client::Client;
use super::wire::{LINK_PATH, SOURCE_FILE, Session, Source};
use crate::support::error::{Context, Error, Result, check_format};
use crate::support::files::{read_bounded, write_durably};
use crate::support::http::{self, Origin};
use crate::support::text::{clip, list};
use crate::workflow::handout::Handout;
use crate::workflow::listener::Listener;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use ureq::unversioned::multipart::Form;

const FILE: &str = "fairmark/credentials.json";
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// By the address of the server.
    servers: BTreeMap<String, Session>,
}

impl Stored {
    fn path(config: &Path) -> PathBuf {
        config.join(FILE)
    }

    fn read(config: &Path) -> Result<Stored> {
        let path = Stored::path(config);
        if !path.exists() {
            return Ok(Stored::default());
        }
        let stored: Stored =
            serde_json::from_slice(&read_bounded(&path, MAX_BYTES)?).map_err(|why| {
                Error::in_file(
                    &path,
                    format!("this is damaged ({why}). Remove it, and sign in again"),
                )
            })?;
        check_format(&path, Some(stored.format.into()), FORMAT)?;
        Ok(stored)
    }

    fn write(mut self, config: &Path) -> Result<()> {
        self.format = FORMAT;
        write_durably(&Stored::path(config), |file| {
            file.get_ref()
                .set_permissions(Permissions::from_mode(0o600))?;
            Ok(serde_json::to_writer_pretty(file, &self)?)
        })
    }

    /// `wanted`, or else the only server that there is a credential for.
    fn origin(&self, wanted: Option<Origin>) -> Result<Origin> {
        let known = Vec::from_iter(self.servers.keys().filter_map(|it| Origin::of(it)));
        let problem = match (wanted, &known[..]) {
            (Some(wanted), _) if known.contains(&wanted) => return Ok(wanted),
            (None, [only]) => return Ok(only.clone()),
            (None, []) => "you are not signed in".into(),
            (Some(wanted), []) => format!("you are not signed in to {wanted}"),
            (Some(wanted), _) => format!(
                "you are not signed in to {wanted}, only to {}",
                list(self.servers.keys())
            ),
            (None, _) => {
                let known = list(self.servers.keys());
                return Err(Error::Usage(format!(
                    "you are signed in to {known}. Say which with --to"
                )));
            }
        };
        Err(Error::Usage(format!(
            "{problem}. Run `fairmark login LINK` with your personal link"
        )))
    }
}

/// `config` is the user's folder of settings.
pub fn login(config: &Path, link: &str, listener: &dyn Listener) -> Result<(Origin, Session)> {
    // A mail program may have put brackets around it, or a full stop after it.
    let link = link.trim().trim_matches(['<', '>', '"', '\'', '.']);
    let parts = Origin::split(link);
    let Some((origin, secret)) = parts
        .as_ref()
        .and_then(|(origin, path)| Some((origin, path.strip_prefix(LINK_PATH)?)))
    else {
        return Err(Error::Usage(format!(
            "that is not a personal link, which looks like https://HOST{LINK_PATH}SECRET. The page \
             \"Terminal\" of the course's server makes one"
        )));
    };
    if !http::is_private(link) {
        listener.warn(&format!(
            "{origin} has no TLS, so others on the network can read what you send"
        ));
    }

    let mut stored = Stored::read(config)?;
    let form = Form::new().text("link", secret.trim_end_matches('/'));
    let session: Session = Client::new(origin.clone(), None).post("/api/sign-in", form)?;
    stored.servers.insert(origin.to_string(), session.clone());
    stored.write(config)?;
    Ok((origin.clone(), session))
}

/// The credential goes from this machine even if the server cannot be told.
pub fn logout(config: &Path, server: Option<Origin>, listener: &dyn Listener) -> Result<Origin> {
    let client = Client::signed_in(config, server)?;
    if let Err(error) = client.post::<IgnoredAny>("/api/sign-out", Form::new()) {
        listener.warn(&format!("the server was not told: {error}"));
    }
    let mut stored = Stored::read(config)?;
    stored.servers.remove(&client.origin.to_string());
    stored.write(config)?;
    Ok(client.origin)
}

impl Client {
    /// For this server, or else for the only one that the student is signed in to. A credential is
    /// sent to no server but its own.
    pub fn signed_in(config: &Path, server: Option<Origin>) -> Result<Client> {
        let mut stored = Stored::read(config)?;
        let origin = stored.origin(server)?;
        let session = stored.servers.remove(&origin.to_string());
        Ok(Client::new(origin, session.map(|it| it.secret)))
    }
}

impl Handout {
    /// The server that it was downloaded from, if any.
    pub fn server(&self) -> Result<Option<Origin>> {
        let path = self.folder.join(SOURCE_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let source: Source =
            serde_json::from_slice(&read_bounded(&path, MAX_BYTES)?).reading(&path)?;
        check_format(&path, Some(source.format.into()), Source::FORMAT)?;
        let problem = format!(
            "`{}` is no address. Download the handout again",
            clip(&source.url, 80)
        );
        Origin::of(&source.url)
            .map(Some)
            .ok_or_else(|| Error::in_file(&path, problem))
    }

    /// The name of its assignment.
    pub fn name(&self) -> &str {
        &self.expected.name
    }
}
