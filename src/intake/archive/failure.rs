//! Why an archive was not unpacked.

use crate::intake::spool::SpoolError;

pub enum Failure {
    /// It is damaged, or in a format that is not read. The work may still lie beside it.
    Unreadable(String),
    /// It is unsafe or past a limit, or the machine failed. That withholds the mark.
    Refused(String),
}

impl From<SpoolError> for Failure {
    fn from(error: SpoolError) -> Failure {
        match error {
            SpoolError::Reading(cause) => Failure::Unreadable(format!("it is damaged ({cause})")),
            SpoolError::Writing(cause) => Failure::Refused(format!(
                "the temporary folder cannot be written ({cause}). Make room there, or set TMPDIR"
            )),
        }
    }
}
