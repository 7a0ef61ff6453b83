//! Opens the database, brings its schema up to date, and lends it out for one transaction.

use crate::support::error::{Error, Result, check_format};
use crate::support::parallel::lock;
use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// The schema's version is how many of these have been run. One that is released is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("1.sql")];

/// How long to wait for another process that is writing.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Database {
    path: PathBuf,
    writer: Mutex<Connection>,
    idle_readers: Mutex<Vec<Connection>>,
}

/// The database during one transaction.
pub struct Tables<'a>(&'a Connection);

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Error {
        Error::Grader(format!("cannot use the server's database: {cause}"))
    }
}

impl Database {
    pub fn open(path: &Path) -> Result<Database> {
        let with_advice = |error| match error {
            Error::Grader(why) => Error::Grader(format!(
                "{}: {why}. If it is damaged, use `fairmark restore` on a backup",
                path.display()
            )),
            other => other,
        };
        let mut writer = connect(path).map_err(with_advice)?;
        migrate(&mut writer, path).map_err(with_advice)?;
        Ok(Database {
            path: path.to_owned(),
            writer: Mutex::new(writer),
            idle_readers: Mutex::default(),
        })
    }

    /// All that `look` reads is of one moment. It waits for no writer.
    pub fn read<T>(&self, look: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle_readers).pop();
        let mut reader = idle.map_or_else(|| connect(&self.path), Ok)?;
        let transaction = reader.transaction()?;
        let seen = look(&Tables(&transaction));

        drop(transaction);
        lock(&self.idle_readers).push(reader);
        seen
    }

    /// The change outlasts a power cut once this has returned. If `change` fails, nothing changes.
    pub fn write<T>(&self, change: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        self.write_with("FULL", change)
    }

    /// The same without waiting for the disk, for what can be worked out again.
    pub fn write_lightly<T>(&self, change: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        self.write_with("NORMAL", change)
    }

    fn write_with<T>(&self, syncing: &str, change: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        writer.pragma_update(None, "synchronous", syncing)?;
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = change(&Tables(&transaction))?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// Writes the database as it is at one moment to a new file, while others go on using it.
    pub fn copy_to(&self, target: &Path) -> Result<()> {
        connect(&self.path)?.execute("VACUUM INTO ?", [target.to_string_lossy()])?;
        Ok(())
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

fn migrate(connection: &mut Connection, path: &Path) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: usize = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let Some(missing) = MIGRATIONS.get(version..) else {
        return check_format(path, Some(version as u64), MIGRATIONS.len() as u32);
    };

    for (migration, next) in missing.iter().zip(version + 1..) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", next)?;
    }
    Ok(transaction.commit()?)
}

impl Tables<'_> {
    /// Gives the number of rows that it changed.
    pub(super) fn run(&self, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(values)?)
    }

    /// Gives the id of the new row.
    pub(super) fn insert(&self, sql: &str, values: impl Params) -> Result<u64> {
        Ok(self.0.prepare_cached(sql)?.insert(values)? as u64)
    }

    pub(super) fn first<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self
            .0
            .prepare_cached(sql)?
            .query_row(values, read)
            .optional()?)
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql)?;
        let rows: rusqlite::Result<Vec<T>> = statement.query_map(values, read)?.collect();
        Ok(rows?)
    }

    pub fn setting(&self, name: &str) -> Result<Option<String>> {
        self.first("SELECT value FROM settings WHERE name = ?", [name], |row| {
            row.get(0)
        })
    }

    pub fn set_setting(&self, name: &str, value: &str) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)",
            [name, value],
        )
        .map(drop)
    }

    /// What SQLite finds wrong with the file.
    pub fn damage(&self) -> Result<Vec<String>> {
        let mut findings: Vec<String> = self.all("PRAGMA integrity_check", [], |row| row.get(0))?;
        findings.retain(|finding| finding != "ok");
        Ok(findings)
    }
}
