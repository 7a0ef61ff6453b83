//! What the languages share in order to make the calls of a `call` check.
//!
//! Cases are data. A *driver* reads them at run time, so one build serves any number of them, and
//! no expected value is among them.

mod callable;
mod caller;
mod errors;
mod notation;
pub mod protocol;
mod stubs;
mod types;
mod value;

pub use callable::{Callable, Role, Signature, camel_case, fields_set_to, plain_field, snake_case};
pub use caller::{Caller, Order, Scalar, Scope, Traits};
pub use errors::{ErrorNames, counts_as};
pub use notation::{Notation, Reader, spell, type_arguments};
pub use stubs::{Stub, Suspect, in_braces};
pub use types::{Conversion, Part, Types};
pub use value::{Shape, Value};
