//! Makes personal links and sessions, and tells whose a secret is.

use super::database::CredentialKind;
use super::office::Office;
use super::setup::Setup;
use crate::store::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::http::Origin;
use crate::support::sheet::write_new;
use crate::support::text::{escape, nearest};
use crate::support::units::Time;
use crate::workflow::remote::wire::LINK_PATH;
use jiff::Timestamp;

const ADDRESS: &str = "address";

const DAY: u64 = 86_400;

pub struct Lifetime;

impl Lifetime {
    pub const LINK: Time = Time::secs(180 * DAY);
    pub const BROWSER: Time = Time::secs(30 * DAY);
    pub const TERMINAL: Time = Time::secs(180 * DAY);
}

/// 160 random bits, in hexadecimal.
fn random_secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).or_grader("draw random bytes")?;
    Ok(Digest::of_bytes(&bytes).to_string()[..40].to_owned())
}

impl Office {
    pub fn remember_address(&self, address: &Origin) -> Result<()> {
        self.database
            .write(|tables| tables.set_setting(ADDRESS, &address.to_string()))
    }

    /// Where people reach the server: as `course.toml` says, or else where it last listened.
    pub fn address(&self, setup: &Setup) -> Result<Origin> {
        if let Some(url) = &setup.term.server.url {
            return Ok(url.clone());
        }
        let kept = self.database.read(|tables| tables.setting(ADDRESS))?;
        kept.and_then(|it| Origin::of(&it)).ok_or_else(|| {
            let problem = "a link needs the server's address. Start `fairmark serve` first, or set \
                           `url` under [server]";
            Error::in_file(&setup.term.path, problem)
        })
    }

    /// A new secret for each of these people.
    fn grant_all(
        &self,
        people: &[String],
        kind: CredentialKind,
        lifetime: Time,
    ) -> Result<Vec<String>> {
        let expires = Timestamp::now()
            .checked_add(lifetime.0)
            .unwrap_or(Timestamp::MAX);
        self.database.write(|tables| {
            let mut secrets = Vec::new();
            for person in people {
                let secret = random_secret()?;
                tables.add_credential(&secret, kind, person, expires)?;
                secrets.push(secret);
            }
            Ok(secrets)
        })
    }

    pub fn grant(&self, person: &str, kind: CredentialKind, lifetime: Time) -> Result<String> {
        Ok(self
            .grant_all(&[person.to_owned()], kind, lifetime)?
            .remove(0))
    }

    /// Their earlier links go on working.
    pub fn link(&self, setup: &Setup, person: &str, lifetime: Time) -> Result<String> {
        let address = self.address(setup)?;
        let secret = self.grant(person, CredentialKind::Link, lifetime)?;
        Ok(format!("{address}{LINK_PATH}{secret}"))
    }

    /// A CSV file with a new link for each student, for a mail merge.
    pub fn sheet_of_links(&self, setup: &Setup, lifetime: Time) -> Result<Vec<u8>> {
        let (address, students) = (self.address(setup)?, &setup.enrolment.students);
        let ids = Vec::from_iter(students.iter().map(|student| student.id.clone()));
        let secrets = self.grant_all(&ids, CredentialKind::Link, lifetime)?;

        let mut rows = vec![Vec::from(["id", "name", "email", "link"].map(String::from))];
        for (student, secret) in students.iter().zip(secrets) {
            let mut ids = student.person.ids.iter().map(|id| id.value());
            rows.push(vec![
                student.id.clone(),
                student.person.name.clone().unwrap_or_default(),
                ids.find(|id| id.contains('@'))
                    .unwrap_or_default()
                    .to_owned(),
                format!("{address}{LINK_PATH}{secret}"),
            ]);
        }
        let mut sheet = Vec::new();
        write_new(&mut sheet, &rows).or_grader("write the links")?;
        Ok(sheet)
    }

    /// One who has left the roster and the staff is signed out by that alone.
    pub fn holder(
        &self,
        setup: &Setup,
        secret: &str,
        kind: CredentialKind,
    ) -> Result<Option<String>> {
        let person = self.database.read(|tables| tables.holder(secret, kind))?;
        Ok(person.filter(|id| setup.enrolment.has(id)))
    }

    /// Ends all their links and sessions, and gives how many there were.
    pub fn revoke_all_of(&self, person: &str, who: &str) -> Result<usize> {
        self.database.write(|tables| {
            tables.record(who, "", person, "revoked their links and sessions")?;
            tables.revoke_all_of(person)
        })
    }
}

impl Setup {
    /// The id of the student, or the member of staff, who goes by this id or name.
    pub fn person(&self, label: &str) -> Result<String> {
        self.enrolment.find(label).ok_or_else(|| {
            let students = self.enrolment.students.iter().map(|student| &student.id);
            let near = nearest(label, students.chain(&self.enrolment.staff));
            Error::Usage(format!(
                "`{}` matches nobody on the roster or on the staff, or several{}",
                escape(label),
                near.map_or(". Add them there first".into(), |near| format!(
                    ". Did you mean {near}?"
                ))
            ))
        })
    }
}
