//! Merges a cell's stream text, because the Jupyter server drops output beyond 1,000 messages a
//! second.

use std::sync::Arc;
use std::time::Duration;

use notebook::Stream;
use serde_json::json;
use tokio::time::Instant;

use crate::wire::{Channel, Outgoing, Parent};

const LONGEST_WAIT: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct StreamBuffer {
    parent: Option<Arc<Parent>>,
    chunks: Vec<(Stream, String)>,
    due: Option<Instant>,
}

impl StreamBuffer {
    /// A request's `idle` takes the text, so text of two requests is never held together.
    pub fn push(&mut self, parent: Arc<Parent>, name: Stream, text: String) {
        self.parent = Some(parent);
        self.due.get_or_insert_with(|| Instant::now() + LONGEST_WAIT);
        match self.chunks.last_mut() {
            Some((held_name, held)) if *held_name == name => held.push_str(&text),
            _ => self.chunks.push((name, text)),
        }
    }

    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    pub fn take(&mut self) -> Vec<Outgoing> {
        self.due = None;
        let Some(parent) = &self.parent else { return Vec::new() };
        let message = |(name, text)| Outgoing {
            channel: Channel::IoPub,
            parent: parent.clone(),
            msg_type: "stream".into(),
            content: json!({"name": name, "text": text}),
        };
        self.chunks.drain(..).map(message).collect()
    }
}
