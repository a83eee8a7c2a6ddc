//! The five sockets, and the kernel's life from binding them to shutdown.

use std::path::Path;
use std::time::Duration;

use bytes::Bytes;
use notebook::CellLanguage;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::sleep;
use zeromq::{PubSocket, RepSocket, RouterSocket, Socket, SocketRecv, SocketSend, ZmqError};

use crate::connection::{Connection, ConnectionError};
use crate::kernel::Kernel;
use crate::parent;
use crate::wire::Channel;

/// Sockets have no order among themselves, so a prompt's text gets this head start on the request
/// for input; and the last replies get as long to leave before the sockets close.
const HEAD_START: Duration = Duration::from_millis(20);

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Connection(#[from] ConnectionError),
    #[error("cannot listen on {endpoint}: {source}")]
    Bind { endpoint: String, source: ZmqError },
    #[error("cannot start the kernel: {0}")]
    Start(#[from] std::io::Error),
}

/// Serves until a front end asks for shutdown, or the Jupyter that started the kernel is gone.
pub fn serve(connection_file: &Path, language: CellLanguage) -> Result<(), ServeError> {
    let connection = Connection::read(connection_file)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(listen(&connection, language))
}

async fn listen(connection: &Connection, language: CellLanguage) -> Result<(), ServeError> {
    let (to_loop, mut ctrl_c) = unbounded_channel();
    tokio::spawn(forward_ctrl_c(to_loop));

    // Iopub is first, to give subscribers the most time to join before anything is published.
    let iopub: PubSocket = bind(connection, connection.iopub_port).await?;
    tokio::spawn(echo(bind(connection, connection.hb_port).await?));
    let router = async |port| bind(connection, port).await.map(RouterSocket::split);
    let (stdin, mut from_stdin) = router(connection.stdin_port).await?;
    let (control, mut from_control) = router(connection.control_port).await?;
    let (shell, mut from_shell) = router(connection.shell_port).await?;

    let (mut kernel, mut posts) =
        Kernel::start(&connection.key, &std::env::current_dir()?, language)?;
    let (shell, control) = (sender(shell, None), sender(control, None));
    let (stdin, iopub) = (sender(stdin, Some(HEAD_START)), sender(iopub, None));
    let mut delivery = tokio::spawn(async move {
        while let Some((channel, frames)) = posts.next().await {
            let sender = match channel {
                Channel::Shell => &shell,
                Channel::Control => &control,
                Channel::Stdin => &stdin,
                Channel::IoPub => &iopub,
            };
            sender.send(frames).expect("a socket's task lasts as long as its queue");
        }
        sleep(HEAD_START).await;
    });

    let mut orphaned = tokio::spawn(parent::exit());
    loop {
        let (channel, message) = tokio::select! {
            biased;
            _ = &mut delivery => return Ok(()),
            _ = &mut orphaned => return Ok(()),
            Some(()) = ctrl_c.recv() => {
                kernel.interrupt();
                continue;
            }
            Ok(message) = from_control.recv() => (Channel::Control, message),
            Ok(message) = from_stdin.recv() => (Channel::Stdin, message),
            Ok(message) = from_shell.recv() => (Channel::Shell, message),
        };
        if let Err(error) = kernel.receive(channel, message.into_vec()) {
            eprintln!("stackbook: dropped a message: {error}");
        }
    }
}

async fn bind<S: Socket>(connection: &Connection, port: u16) -> Result<S, ServeError> {
    let endpoint = connection.claim_endpoint(port);
    let mut socket = S::new();
    socket.bind(&endpoint).await.map_err(|source| ServeError::Bind { endpoint, source })?;
    Ok(socket)
}

/// Each socket has a queue of its own, so that a client which stops reading holds up no other.
fn sender(
    mut socket: impl SocketSend + Send + 'static,
    delay: Option<Duration>,
) -> UnboundedSender<Vec<Bytes>> {
    let (sender, mut queue) = unbounded_channel::<Vec<Bytes>>();
    tokio::spawn(async move {
        while let Some(frames) = queue.recv().await {
            if let Some(delay) = delay {
                sleep(delay).await;
            }
            // This fails only when the client has left, and then nobody is there to be told.
            let _ = socket.send(frames.try_into().expect("a message has frames")).await;
        }
    });
    sender
}

async fn echo(mut heartbeat: RepSocket) {
    loop {
        match heartbeat.recv().await {
            Ok(ping) => drop(heartbeat.send(ping).await),
            Err(_) => tokio::task::yield_now().await,
        }
    }
}

/// Some front ends interrupt by signal whatever the kernelspec says.
async fn forward_ctrl_c(to: UnboundedSender<()>) {
    while tokio::signal::ctrl_c().await.is_ok() && to.send(()).is_ok() {}
}
