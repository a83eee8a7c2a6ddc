//! The Jupyter protocol. Sockets live on one asynchronous thread and cells on another, so the
//! control channel answers while a cell runs.

mod cell;
mod connection;
mod control;
mod debugger;
mod history;
mod kernel;
mod kernelspec;
mod outbox;
mod parent;
mod posts;
mod protocol;
mod queue;
mod server;
mod shell;
mod wire;

pub use connection::ConnectionError;
pub use kernel::Kernel;
pub use kernelspec::{InstallError, install};
pub use posts::Posts;
pub use server::{ServeError, serve};
pub use wire::{Channel, WireError};
