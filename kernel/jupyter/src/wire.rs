//! Messages to and from signed ZeroMQ frames.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use hmac::{Hmac, Mac};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::Sha256;
use uuid::Uuid;

use crate::protocol::{MessageType, PROTOCOL_VERSION};

const DELIMITER: &[u8] = b"<IDS|MSG>";
const MESSAGE_LIMIT: usize = 64 << 20;
const SIGNATURES_REMEMBERED: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
pub enum WireError {
    #[error("it lacks the delimiter or one of the five frames after it")]
    MissingFrames,
    #[error("it is larger than {} MiB", MESSAGE_LIMIT >> 20)]
    TooLarge,
    #[error("its signature is wrong")]
    BadSignature,
    #[error("it was received before")]
    Replayed,
    #[error("its JSON is not valid: {0}")]
    BadJson(#[from] serde_json::Error),
}

/// A message from a front end.
pub struct Incoming {
    pub parent: Arc<Parent>,
    content: Bytes,
}

impl Incoming {
    /// `Message` is an enum of the message types that a channel takes.
    pub fn parse<Message: DeserializeOwned>(&self) -> serde_json::Result<Message> {
        let msg_type = Value::from(self.parent.msg_type.as_str());
        let content = serde_json::from_slice(&self.content)?;
        serde_json::from_value(Value::from_iter([("msg_type", msg_type), ("content", content)]))
    }
}

/// What every answer to a message needs of it.
pub struct Parent {
    pub msg_type: String,
    /// For a request from a cell of a notebook's page: when it was sent, by the browser's clock.
    pub sent_from_page: Option<SystemTime>,
    identities: Vec<Bytes>,
    /// As it came, so that fields unknown here go back unchanged.
    header: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Shell,
    Control,
    Stdin,
    IoPub,
}

pub struct Outgoing {
    pub channel: Channel,
    parent: Arc<Parent>,
    msg_type: String,
    content: Bytes,
}

impl Outgoing {
    pub fn new(
        channel: Channel,
        parent: &Arc<Parent>,
        msg_type: String,
        content: &impl Serialize,
    ) -> Outgoing {
        Outgoing { channel, parent: parent.clone(), msg_type, content: json(content) }
    }

    pub fn of<Content: MessageType>(parent: &Arc<Parent>, content: &Content) -> Outgoing {
        Outgoing::new(Content::CHANNEL, parent, Content::NAME.to_owned(), content)
    }
}

#[derive(Deserialize)]
struct IncomingHeader {
    msg_type: String,
    #[serde(default)]
    date: Value,
}

#[derive(Deserialize)]
struct IncomingMetadata {
    #[serde(rename = "cellId")]
    cell_id: Option<IgnoredAny>,
}

#[derive(Serialize)]
struct Header<'a> {
    msg_id: String,
    session: &'a str,
    username: &'a str,
    date: String,
    msg_type: &'a str,
    version: &'a str,
}

/// An empty key turns signing off, as the protocol says.
#[derive(Clone)]
struct Key(Option<Hmac<Sha256>>);

impl Key {
    fn new(key: &str) -> Key {
        Key(Hmac::new_from_slice(key.as_bytes()).ok().filter(|_| !key.is_empty()))
    }

    fn digest(&self, frames: &[Bytes]) -> Option<Hmac<Sha256>> {
        Some(frames.iter().fold(self.0.clone()?, Mac::chain_update))
    }
}

pub struct Decoder {
    key: Key,
    seen: HashSet<[u8; 32]>,
    seen_in_order: VecDeque<[u8; 32]>,
}

impl Decoder {
    pub fn new(key: &str) -> Decoder {
        Decoder { key: Key::new(key), seen: HashSet::new(), seen_in_order: VecDeque::new() }
    }

    pub fn decode(&mut self, frames: &[Bytes]) -> Result<Incoming, WireError> {
        if frames.iter().map(Bytes::len).sum::<usize>() > MESSAGE_LIMIT {
            return Err(WireError::TooLarge);
        }
        let delimiter = frames.iter().position(|frame| frame == DELIMITER);
        let (identities, body) = frames.split_at(delimiter.ok_or(WireError::MissingFrames)?);
        let [_, signature, header, _, metadata, content, ..] = body else {
            return Err(WireError::MissingFrames);
        };
        self.authenticate(signature, &body[2..6])?;
        let IncomingHeader { msg_type, date } = serde_json::from_slice(header)?;
        let IncomingMetadata { cell_id } = serde_json::from_slice(metadata)?;
        let date = cell_id.and(date.as_str());
        let sent_from_page = date.and_then(|date| humantime::parse_rfc3339_weak(date).ok());
        let parent = Parent {
            msg_type,
            sent_from_page,
            identities: identities.to_vec(),
            header: header.clone(),
        };
        Ok(Incoming { parent: Arc::new(parent), content: content.clone() })
    }

    fn authenticate(&mut self, signature: &[u8], signed: &[Bytes]) -> Result<(), WireError> {
        let Some(digest) = self.key.digest(signed) else { return Ok(()) };
        let mut claimed = [0; 32];
        hex::decode_to_slice(signature, &mut claimed).map_err(|_| WireError::BadSignature)?;
        // This comparison takes constant time.
        digest.verify_slice(&claimed).map_err(|_| WireError::BadSignature)?;
        if !self.seen.insert(claimed) {
            return Err(WireError::Replayed);
        }
        self.seen_in_order.push_back(claimed);
        if self.seen.len() > SIGNATURES_REMEMBERED
            && let Some(oldest) = self.seen_in_order.pop_front()
        {
            self.seen.remove(&oldest);
        }
        Ok(())
    }
}

pub struct Encoder {
    key: Key,
    session: String,
}

impl Encoder {
    pub fn new(key: &str) -> Encoder {
        Encoder { key: Key::new(key), session: Uuid::new_v4().to_string() }
    }

    pub fn encode(&self, message: Outgoing) -> Vec<Bytes> {
        let header = Header {
            msg_id: Uuid::new_v4().to_string(),
            session: &self.session,
            username: "stackbook",
            date: humantime::format_rfc3339_micros(SystemTime::now()).to_string(),
            msg_type: &message.msg_type,
            version: PROTOCOL_VERSION,
        };
        let metadata = Bytes::from_static(b"{}");
        let signed = [json(&header), message.parent.header.clone(), metadata, message.content];
        let signature =
            self.key.digest(&signed).map(|mac| hex::encode(mac.finalize().into_bytes()));

        let mut frames = match message.channel {
            Channel::IoPub => vec![Bytes::from(message.msg_type)],
            _ => message.parent.identities.clone(),
        };
        frames.extend([Bytes::from_static(DELIMITER), signature.unwrap_or_default().into()]);
        frames.extend(signed);
        frames
    }
}

fn json(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("messages have only string keys").into()
}
