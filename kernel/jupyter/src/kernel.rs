//! The kernel without its sockets: frames come in, and go to whoever answers them.

use std::path::Path;
use std::sync::{Arc, mpsc};

use bytes::Bytes;
use notebook::CellLanguage;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::cell::Mailbox;
use crate::control::Control;
use crate::outbox::{Post, Responder};
use crate::posts::Posts;
use crate::protocol::{ControlRequest, StdinReply};
use crate::queue::{Job, Queue, Queued};
use crate::shell::Shell;
use crate::wire::{Channel, Decoder, WireError};

pub struct Kernel {
    decoder: Decoder,
    outbox: UnboundedSender<Post>,
    control: Control,
    to_shell: mpsc::Sender<Queued>,
    mailbox: Arc<Mailbox>,
}

impl Kernel {
    /// Starts the thread that runs cells, which may read the files below `folder`.
    pub fn start(
        key: &str,
        folder: &Path,
        language: CellLanguage,
    ) -> std::io::Result<(Kernel, Posts)> {
        let mailbox = Arc::new(Mailbox::default());
        let (to_shell, requests) = mpsc::channel();
        let (folder, shell_mailbox) = (folder.to_owned(), mailbox.clone());
        std::thread::Builder::new().name("cells".into()).stack_size(notebook::STACK_SIZE).spawn(
            move || Shell::new(&folder, language, Queue::new(requests), shell_mailbox).serve(),
        )?;
        let (outbox, posts) = unbounded_channel();
        let control = Control { language, mailbox: mailbox.clone() };
        let kernel = Kernel { decoder: Decoder::new(key), outbox, control, to_shell, mailbox };
        Ok((kernel, Posts::new(key, posts)))
    }

    /// An error says why the message was dropped unanswered.
    pub fn receive(&mut self, channel: Channel, frames: Vec<Bytes>) -> Result<(), WireError> {
        let message = self.decoder.decode(&frames)?;
        let parent = message.parent.clone();
        let responder = Responder { outbox: self.outbox.clone(), channel, parent };
        match channel {
            Channel::Control => match message.parse() {
                Ok(ControlRequest::Debug(request))
                    if request.asks_for_globals() && self.mailbox.can_fetch_variables() =>
                {
                    self.queue(responder, Job::Variables(request));
                }
                request => self.control.handle(&responder, request),
            },
            Channel::Stdin => {
                let StdinReply::Input { value } = message.parse()?;
                self.mailbox.put_input(value);
            }
            Channel::Shell => self.queue(responder, Job::Request(message.parse())),
            Channel::IoPub => {}
        }
        Ok(())
    }

    fn queue(&self, responder: Responder, job: Job) {
        self.mailbox.add_job();
        if let Err(unsent) = self.to_shell.send(Queued { responder, job }) {
            unsent.0.responder.post(Post::Last);
        }
    }

    pub fn interrupt(&self) {
        self.mailbox.interrupt();
    }
}

/// The cells' thread ends once it has answered what was queued.
impl Drop for Kernel {
    fn drop(&mut self) {
        self.interrupt();
    }
}
