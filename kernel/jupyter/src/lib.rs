//! The Jupyter protocol. Sockets live on one asynchronous thread and cells on another, so the
//! control channel answers while a cell runs.

mod cell;
mod connection;
mod control;
mod debugger;
mod history;
mod kernelspec;
mod outbox;
mod parent;
mod protocol;
mod server;
mod shell;
mod streams;
mod wire;

pub use connection::ConnectionError;
pub use kernelspec::{InstallError, install};
pub use server::{ServeError, serve};
