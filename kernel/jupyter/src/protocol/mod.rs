//! The contents of messages, named as in Jupyter's messaging specification.

mod published;
mod replies;
mod requests;

pub use published::*;
pub use replies::*;
pub use requests::*;

/// Later versions promise a welcome on iopub. That needs an XPUB socket, on which one subscriber
/// that stops reading stalls all the others.
pub const PROTOCOL_VERSION: &str = "5.4";
