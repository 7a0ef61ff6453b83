//! How times and whole values stand in a column.

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Millis(pub Timestamp);

impl ToSql for Millis {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        self.0.as_millisecond().into_sql(to)
    }
}

impl FromSql for Millis {
    fn column_result(value: ValueRef) -> FromSqlResult<Millis> {
        let time = Timestamp::from_millisecond(value.as_i64()?);
        time.map(Millis).map_err(FromSqlError::other)
    }
}

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        match serde_json::to_string(&self.0) {
            Ok(text) => text.into_sql(to),
            Err(why) => Err(rusqlite::Error::ToSqlConversionFailure(why.into())),
        }
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Json<T>> {
        serde_json::from_str(value.as_str()?)
            .map(Json)
            .map_err(FromSqlError::other)
    }
}
