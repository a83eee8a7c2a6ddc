//! The five sockets, and the kernel's life from binding them to shutdown.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use notebook::CellLanguage;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{Instant, sleep, sleep_until};
use zeromq::{
    PubSocket, RepSocket, RouterSendHalf, RouterSocket, Socket, SocketRecv, SocketSend, ZmqError,
};

use crate::cell::Mailbox;
use crate::connection::{Connection, ConnectionError};
use crate::control::Control;
use crate::outbox::{Post, Responder};
use crate::parent;
use crate::protocol::StdinReply;
use crate::shell::Shell;
use crate::streams::StreamBuffer;
use crate::wire::{Channel, Decoder, Encoder, Outgoing};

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
    let mailbox = Arc::new(Mailbox::default());
    tokio::spawn(forward_ctrl_c(mailbox.clone()));

    // Iopub is first, to give subscribers the most time to join before anything is published.
    let iopub = bind(connection, connection.iopub_port).await?;
    tokio::spawn(echo(bind(connection, connection.hb_port).await?));
    let router = async |port| bind(connection, port).await.map(RouterSocket::split);
    let (stdin, mut from_stdin) = router(connection.stdin_port).await?;
    let (control, mut from_control) = router(connection.control_port).await?;
    let (shell, mut from_shell) = router(connection.shell_port).await?;

    let (outbox, posts) = unbounded_channel();
    let senders = Senders { encoder: Encoder::new(&connection.key), shell, control, stdin, iopub };
    let mut delivery = tokio::spawn(senders.deliver(posts));

    let (to_shell, requests) = mpsc::channel();
    let (folder, shell_mailbox) = (std::env::current_dir()?, mailbox.clone());
    std::thread::Builder::new()
        .name("cells".into())
        .stack_size(notebook::STACK_SIZE)
        .spawn(move || Shell::new(&folder, language, requests, shell_mailbox).serve())?;

    let control = Control { language, mailbox: mailbox.clone() };
    let mut decoder = Decoder::new(&connection.key);
    let mut orphaned = tokio::spawn(parent::exit());
    loop {
        let (channel, frames) = tokio::select! {
            biased;
            _ = &mut delivery => break,
            _ = &mut orphaned => break,
            Ok(frames) = from_control.recv() => (Channel::Control, frames),
            Ok(frames) = from_stdin.recv() => (Channel::Stdin, frames),
            Ok(frames) = from_shell.recv() => (Channel::Shell, frames),
        };
        let message = match decoder.decode(frames) {
            Ok(message) => message,
            Err(error) => {
                eprintln!("stackbook: dropped a message: {error}");
                continue;
            }
        };
        let responder =
            Responder { outbox: outbox.clone(), channel, parent: message.parent.clone() };
        match channel {
            Channel::Control => control.handle(&responder, message.parse()),
            Channel::Stdin => {
                if let Ok(StdinReply::Input { value }) = message.parse() {
                    mailbox.put_input(value);
                }
            }
            _ => {
                if to_shell.send((responder, message.parse())).is_err() {
                    break;
                }
            }
        }
    }
    mailbox.interrupt();
    Ok(())
}

async fn bind<S: Socket>(connection: &Connection, port: u16) -> Result<S, ServeError> {
    let endpoint = connection.claim_endpoint(port);
    let mut socket = S::new();
    socket.bind(&endpoint).await.map_err(|source| ServeError::Bind { endpoint, source })?;
    Ok(socket)
}

struct Senders {
    encoder: Encoder,
    shell: RouterSendHalf,
    control: RouterSendHalf,
    stdin: RouterSendHalf,
    iopub: PubSocket,
}

impl Senders {
    async fn deliver(mut self, mut posts: UnboundedReceiver<Post>) {
        let mut streams = StreamBuffer::default();
        loop {
            let due = streams.due();
            let post = tokio::select! {
                biased;
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    self.send(streams.take()).await;
                    continue;
                }
                post = posts.recv() => post,
            };
            match post {
                Some(Post::Stream { parent, name, text }) => streams.push(parent, name, text),
                Some(Post::Message(message)) => {
                    self.send(streams.take()).await;
                    if message.channel == Channel::Stdin {
                        sleep(HEAD_START).await;
                    }
                    self.send([message]).await;
                }
                Some(Post::Last) | None => return sleep(HEAD_START).await,
            }
        }
    }

    async fn send(&mut self, messages: impl IntoIterator<Item = Outgoing>) {
        for message in messages {
            let frames = self.encoder.encode(&message);
            // This fails only when the client has left, and then nobody is there to be told.
            let _ = match message.channel {
                Channel::Shell => self.shell.send(frames).await,
                Channel::Control => self.control.send(frames).await,
                Channel::Stdin => self.stdin.send(frames).await,
                Channel::IoPub => self.iopub.send(frames).await,
            };
        }
    }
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
async fn forward_ctrl_c(mailbox: Arc<Mailbox>) {
    while tokio::signal::ctrl_c().await.is_ok() {
        mailbox.interrupt();
    }
}
