//! The control channel, which answers even while a cell runs.

use std::sync::Arc;

use notebook::CellLanguage;
use serde_json::Map;

use crate::cell::Mailbox;
use crate::outbox::{Post, Responder};
use crate::protocol::{ControlRequest, Status, kernel_info_reply};

pub struct Control {
    pub language: CellLanguage,
    pub mailbox: Arc<Mailbox>,
}

impl Control {
    pub fn handle(&self, responder: &Responder, request: serde_json::Result<ControlRequest>) {
        if let Ok(ControlRequest::Debug(request)) = request {
            return self.mailbox.put_debug_request(responder, request);
        }
        let is_last = matches!(request, Ok(ControlRequest::Shutdown(_)));
        responder.while_busy(|| match request {
            Ok(ControlRequest::KernelInfo {}) => responder.reply(kernel_info_reply(self.language)),
            Ok(ControlRequest::Interrupt {}) => {
                self.mailbox.interrupt();
                responder.reply(Status::Ok(Map::new()));
            }
            Ok(ControlRequest::Shutdown(shutdown)) => responder.acknowledge_shutdown(shutdown),
            Ok(ControlRequest::Debug(_)) => {}
            Err(error) => responder.refuse(error),
        });
        if is_last {
            responder.post(Post::Last);
        }
    }
}
