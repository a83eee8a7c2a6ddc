//! The shell channel: requests that need the notebook's session, taken one at a time.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, SystemTime};

use notebook::{CellLanguage, Completeness, Failure, Session};
use serde_json::{Map, json};

use crate::cell::{Mailbox, RunningCell};
use crate::history::History;
use crate::outbox::{Post, Responder};
use crate::protocol::{
    CompleteReply, CursorRequest, ExecuteReply, ExecuteRequest, InspectReply, IsCompleteReply,
    ShellRequest, Status, kernel_info_reply,
};

/// A cell can fail before the rest of a "Run All" has arrived. Its reply is held until the channel
/// has been quiet this long; whatever came by then was sent without knowing of the failure.
const QUIET_AFTER_FAILURE: Duration = Duration::from_millis(25);
/// A browser redraws between the requests of a "Run All", and its server may delay them further.
/// So the wait is longer, and a late request still counts if it was sent within that time of the
/// one before, which is sooner than it could have heard.
const QUIET_FOR_A_PAGE: Duration = Duration::from_millis(400);
const MOST_ABORTED: usize = 10_000;

type Queued = (Responder, serde_json::Result<ShellRequest>);

pub struct Shell {
    session: Session,
    language: CellLanguage,
    requests: Receiver<Queued>,
    behind_failure: VecDeque<Queued>,
    /// When a page sent the request that failed, or the last one aborted behind it.
    last_doomed: Option<SystemTime>,
    mailbox: Arc<Mailbox>,
    execution_count: u32,
    history: History,
}

impl Shell {
    pub fn new(
        folder: &Path,
        language: CellLanguage,
        requests: Receiver<Queued>,
        mailbox: Arc<Mailbox>,
    ) -> Shell {
        Shell {
            session: Session::new(folder, language),
            language,
            requests,
            behind_failure: VecDeque::new(),
            last_doomed: None,
            mailbox,
            execution_count: 0,
            history: History::default(),
        }
    }

    pub fn serve(mut self) {
        loop {
            let held = self.behind_failure.pop_front();
            let was_held = held.is_some();
            let Some((responder, request)) = held.or_else(|| self.requests.recv().ok()) else {
                return;
            };
            let sent = responder.parent.sent_from_page;
            let gap =
                sent.zip(self.last_doomed).and_then(|(sent, last)| sent.duration_since(last).ok());
            let aborting = was_held || gap.is_some_and(|gap| gap < QUIET_FOR_A_PAGE);
            let is_last = matches!(request, Ok(ShellRequest::Shutdown(_)));
            self.mailbox.clear();
            responder.while_busy(|| match request {
                Ok(ShellRequest::Execute(_)) if aborting => {
                    self.last_doomed = sent;
                    responder.reply(Status::Aborted(self.execute_reply()));
                }
                Ok(request) => self.handle_or_apologise(&responder, request),
                Err(error) => responder.refuse(error),
            });
            if is_last {
                responder.post(Post::Last);
            }
        }
    }

    fn handle_or_apologise(&mut self, responder: &Responder, request: ShellRequest) {
        if catch_unwind(AssertUnwindSafe(|| self.handle(responder, request))).is_err() {
            responder.reply(Status::Error(Failure {
                ename: "InternalError".into(),
                evalue: "this request met a bug in Stackbook; the kernel's log has more".into(),
                traceback: Vec::new(),
            }));
        }
    }

    fn handle(&mut self, responder: &Responder, request: ShellRequest) {
        match request {
            ShellRequest::KernelInfo {} => responder.reply(kernel_info_reply(self.language)),
            ShellRequest::Execute(request) => responder.reply(self.execute(responder, &request)),
            ShellRequest::IsComplete { code } => responder.reply(self.is_complete(&code)),
            ShellRequest::Complete(request) => responder.reply(Status::Ok(self.complete(&request))),
            ShellRequest::Inspect(request) => responder.reply(Status::Ok(self.inspect(&request))),
            ShellRequest::History(request) => {
                responder.reply(Status::Ok(json!({"history": self.history.select(&request)})));
            }
            ShellRequest::CommInfo {} => responder.reply(Status::Ok(json!({"comms": {}}))),
            // There are no comm targets here, which the protocol says to answer by closing.
            ShellRequest::CommOpen { comm_id } => {
                responder.publish("comm_close", json!({"comm_id": comm_id, "data": {}}));
            }
            ShellRequest::Shutdown(shutdown) => responder.acknowledge_shutdown(shutdown),
        }
    }

    fn execute(&mut self, responder: &Responder, request: &ExecuteRequest) -> Status<ExecuteReply> {
        let is_stored = request.store_history && !request.silent;
        self.execution_count += u32::from(is_stored);
        let execution_count = self.execution_count;
        if !request.silent {
            let input = json!({"code": request.code, "execution_count": execution_count});
            responder.publish("execute_input", input);
            self.mailbox.note_execution(&request.code, execution_count);
        }

        let mailbox = &self.mailbox;
        let mut cell = RunningCell { request, execution_count, responder, mailbox, result: None };
        let outcome = self.session.execute(&request.code, execution_count, &mut cell);
        if is_stored {
            self.history.push(execution_count, &request.code, cell.result);
        }

        let Err(failure) = outcome else {
            let unsupported = json!(Status::Error(Failure {
                ename: "Unsupported".into(),
                evalue: "user expressions are not evaluated: use %print".into(),
                traceback: Vec::new(),
            }));
            let names = request.user_expressions.keys();
            let user_expressions = names.map(|name| (name.clone(), unsupported.clone())).collect();
            return Status::Ok(ExecuteReply { user_expressions, ..self.execute_reply() });
        };
        if !request.silent {
            responder.publish("error", &failure);
            if request.stop_on_error {
                self.last_doomed = responder.parent.sent_from_page;
                let quiet = self.last_doomed.map_or(QUIET_AFTER_FAILURE, |_| QUIET_FOR_A_PAGE);
                let arrivals = std::iter::from_fn(|| self.requests.recv_timeout(quiet).ok());
                self.behind_failure.extend(arrivals.take(MOST_ABORTED));
            }
        }
        Status::Error(ExecuteReply { failure: Some(failure), ..self.execute_reply() })
    }

    fn execute_reply(&self) -> ExecuteReply {
        ExecuteReply { execution_count: self.execution_count, ..ExecuteReply::default() }
    }

    fn is_complete(&self, code: &str) -> IsCompleteReply {
        match self.session.is_complete(code) {
            Completeness::Complete => IsCompleteReply::Complete,
            Completeness::Incomplete => IsCompleteReply::Incomplete { indent: "    " },
            Completeness::Invalid => IsCompleteReply::Invalid,
        }
    }

    fn complete(&self, request: &CursorRequest) -> CompleteReply {
        let completions = self.session.complete(&request.code, request.cursor_byte());
        CompleteReply {
            matches: completions.matches,
            cursor_start: request.code_points_before(completions.replaces.start),
            cursor_end: request.code_points_before(completions.replaces.end),
            metadata: Map::new(),
        }
    }

    fn inspect(&self, request: &CursorRequest) -> InspectReply {
        let bundle = self.session.inspect(&request.code, request.cursor_byte());
        InspectReply { found: bundle.is_some(), bundle: bundle.unwrap_or_default() }
    }
}
