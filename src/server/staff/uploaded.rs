//! Hands an uploaded file to code that takes a path, and has its messages call it by its own name.

use crate::server::form::Uploaded;
use crate::support::error::Error;
use crate::support::files::base_name;
use crate::support::text::clip;

impl Uploaded {
    pub fn shown_name(&self) -> String {
        clip(base_name(&self.name), 100)
    }

    pub fn named_in(&self, message: &str) -> String {
        message.replace(&*self.path.to_string_lossy(), &self.shown_name())
    }

    pub fn named_in_error(&self, error: Error) -> Error {
        match error {
            Error::Usage(message) => Error::Usage(self.named_in(&message)),
            other => other,
        }
    }
}
