//! What the kernel sends, as frames. A cell's stream text is merged, because the Jupyter server
//! drops output beyond 1,000 messages a second.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout_at};

use crate::outbox::Post;
use crate::protocol::Stream;
use crate::wire::{Channel, Encoder, Outgoing, Parent};

const LONGEST_WAIT: Duration = Duration::from_millis(40);

pub struct Posts {
    receiver: UnboundedReceiver<Post>,
    encoder: Encoder,
    held: Option<HeldText>,
    ready: VecDeque<Outgoing>,
}

/// A request's `idle` releases the text, so text of two requests is never held together.
struct HeldText {
    parent: Arc<Parent>,
    chunks: Vec<Stream>,
    due: Instant,
}

impl Posts {
    pub(crate) fn new(key: &str, receiver: UnboundedReceiver<Post>) -> Posts {
        Posts { receiver, encoder: Encoder::new(key), held: None, ready: VecDeque::new() }
    }

    /// `None` once the kernel has shut down.
    pub async fn next(&mut self) -> Option<(Channel, Vec<Bytes>)> {
        loop {
            if let Some(message) = self.ready.pop_front() {
                return Some((message.channel, self.encoder.encode(message)));
            }
            let post = match &self.held {
                Some(held) if held.due <= Instant::now() => None,
                Some(held) => timeout_at(held.due, self.receiver.recv()).await.ok(),
                None => Some(self.receiver.recv().await),
            };
            match post {
                None => self.release_text(),
                Some(Some(Post::Stream(parent, stream))) => self.hold(parent, stream),
                Some(Some(Post::Message(message))) => {
                    self.release_text();
                    self.ready.push_back(message);
                }
                Some(Some(Post::Last) | None) => return None,
            }
        }
    }

    fn hold(&mut self, parent: Arc<Parent>, stream: Stream) {
        let due = Instant::now() + LONGEST_WAIT;
        let held = self.held.get_or_insert(HeldText { parent, chunks: Vec::new(), due });
        match held.chunks.last_mut() {
            Some(last) if last.name == stream.name => last.text.push_str(&stream.text),
            _ => held.chunks.push(stream),
        }
    }

    fn release_text(&mut self) {
        if let Some(HeldText { parent, chunks, .. }) = self.held.take() {
            self.ready.extend(chunks.iter().map(|stream| Outgoing::of(&parent, stream)));
        }
    }
}
