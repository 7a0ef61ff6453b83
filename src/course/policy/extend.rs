//! Writes an extension into a policy's file, so that every command that reads the file applies it.

use super::file::Policy;
use super::rules::{Rules, not_a_time};
use super::times;
use crate::course::enrolment::Team;
use crate::spec::Source;
use crate::support::error::{Context, Error, Result};
use crate::support::files::write_durably;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::io::Write;
use toml_edit::{DocumentMut, table, value};

impl Rules {
    /// Gives each member of the team until the `typed` time, in the place of any extension that
    /// they have. With no time, it only takes that away. All else in the file stays as it is.
    /// `zone` stands in if the policy has none.
    pub fn extend(&self, team: &Team, typed: &str, zone: &TimeZone) -> Result<Option<Timestamp>> {
        let Some(deadline) = self.deadline() else {
            let problem =
                "there is no deadline to extend. Set `deadline` in the assignment's policy";
            return Err(Error::Usage(problem.into()));
        };
        let until = match typed.trim() {
            "" => None,
            text => {
                Some(times::end_of(text, self.zone().or(Some(zone))).or(Err(not_a_time(text)))?)
            }
        };
        if until
            .as_ref()
            .is_some_and(|until| until.timestamp() < deadline)
        {
            return Err(Error::Usage(
                "that is before the deadline. Check its date".into(),
            ));
        }

        let path = &self.policy.path.canonicalize().reading(&self.policy.path)?;
        let mut document: DocumentMut = Source::read(path)?.text().parse().reading(path)?;
        let extensions = document.entry("extension").or_insert_with(table);
        let Some(extensions) = extensions.as_table_like_mut() else {
            return Err(Error::in_file(path, "`extension` must be a table"));
        };

        for entry in &self.policy.extensions {
            if self.means(&entry.student, team) {
                extensions.remove(&entry.student);
            }
        }
        if let Some(until) = &until {
            let written = until.strftime("%Y-%m-%d %H:%M:%S %:z").to_string();
            for member in &team.members {
                extensions.insert(member, value(&written));
            }
        }

        let text = document.to_string();
        Policy::parse(&Source::new(path, &text))?;
        write_durably(path, |file| file.write_all(text.as_bytes()))?;
        Ok(until.map(|until| until.timestamp()))
    }
}
