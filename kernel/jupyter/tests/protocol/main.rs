//! The protocol as a front end sees it, over real sockets.

mod debugger;
mod execute;
mod front_end;
mod messages;
