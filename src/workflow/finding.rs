//! One line of what the doctor has found.

use crate::support::error::Result;

/// Something that was tried.
pub struct Finding {
    pub name: String,
    pub works: bool,
    /// What was found, or what is wrong and how to put it right.
    pub remark: String,
}

impl Finding {
    pub(super) fn good(name: impl ToString, remark: impl Into<String>) -> Finding {
        Finding {
            name: name.to_string(),
            works: true,
            remark: remark.into(),
        }
    }

    /// By how something that was tried came out.
    pub(super) fn of(name: impl ToString, remark: Result<String>) -> Finding {
        match remark {
            Ok(remark) => Finding::good(name, remark),
            Err(error) => Finding::bad(name, error.to_string()),
        }
    }

    pub(super) fn bad(name: impl ToString, remark: impl Into<String>) -> Finding {
        Finding {
            works: false,
            ..Finding::good(name, remark)
        }
    }
}
