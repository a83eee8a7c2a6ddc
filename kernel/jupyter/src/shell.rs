//! The shell channel: requests that need the notebook's session, taken one at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use notebook::{Bundle, CellLanguage, Completeness, Failure, Session};

use crate::cell::{Mailbox, RunningCell};
use crate::history::History;
use crate::outbox::{Post, RequestError, Responder};
use crate::protocol::{
    CommClose, CommInfoReply, CompleteReply, CursorRequest, Empty, ExecuteInput, ExecuteReply,
    ExecuteReplyError, ExecuteRequest, InspectReply, IsCompleteReply, KernelInfoReply, Reply,
    ShellRequest,
};
use crate::queue::{Job, Queue, Queued};

/// Names code that takes no execution count, so that it is not mistaken for the cell before it.
const UNCOUNTED: u32 = 0;

pub struct Shell {
    session: Session,
    language: CellLanguage,
    queue: Queue,
    mailbox: Arc<Mailbox>,
    execution_count: u32,
    history: History,
}

impl Shell {
    pub fn new(
        folder: &Path,
        language: CellLanguage,
        queue: Queue,
        mailbox: Arc<Mailbox>,
    ) -> Shell {
        let (session, history) = (Session::new(folder, language), History::default());
        Shell { session, language, queue, mailbox, execution_count: 0, history }
    }

    pub fn serve(mut self) {
        while let Some((Queued { responder, job }, is_doomed)) = self.queue.next() {
            self.mailbox.clear();
            match job {
                Job::Request(request) => self.answer(&responder, request, is_doomed),
                Job::Variables(request) => {
                    // As with a request, a panic must not end this thread.
                    let list = AssertUnwindSafe(|| self.session.variables());
                    self.mailbox.note_variables(|| catch_unwind(list).unwrap_or_default());
                    self.mailbox.put_debug_request(&responder, request);
                    self.mailbox.finish_job();
                }
            }
        }
    }

    fn answer(
        &mut self,
        responder: &Responder,
        request: serde_json::Result<ShellRequest>,
        is_doomed: bool,
    ) {
        let is_last = matches!(request, Ok(ShellRequest::Shutdown(_)));
        responder.while_busy(|| {
            match request {
                _ if is_doomed => responder.reply(&Reply::<Empty>::Aborted),
                Ok(request) => {
                    let work = AssertUnwindSafe(|| self.handle(responder, request));
                    catch_unwind(work)
                        .unwrap_or_else(|_| self.refuse(responder, RequestError::Panic));
                }
                Err(error) => self.refuse(responder, error.into()),
            }
            self.mailbox.finish_job();
        });
        if is_last {
            responder.post(Post::Last);
        }
    }

    /// The request may have been a cell, whose reply needs the count; others pass over it.
    fn refuse(&self, responder: &Responder, error: RequestError) {
        let (execution_count, failure) = (self.execution_count, Failure::from(error));
        if responder.parent.msg_type == "execute_request" {
            responder.send(&failure);
        }
        responder.reply_error(ExecuteReplyError { execution_count, failure });
    }

    fn handle(&mut self, responder: &Responder, request: ShellRequest) {
        match request {
            ShellRequest::KernelInfo {} => responder.reply_ok(KernelInfoReply::new(self.language)),
            ShellRequest::Execute(request) => responder.reply(&self.execute(responder, &request)),
            ShellRequest::IsComplete { code } => responder.reply(&self.is_complete(&code)),
            ShellRequest::Complete(request) => responder.reply_ok(self.complete(&request)),
            ShellRequest::Inspect(request) => responder.reply_ok(self.inspect(&request)),
            ShellRequest::History(request) => responder.reply_ok(self.history.select(&request)),
            ShellRequest::CommInfo {} => responder.reply_ok(CommInfoReply::default()),
            // There are no comm targets here, which the protocol says to answer by closing.
            ShellRequest::CommOpen { comm_id } => {
                responder.send(&CommClose { comm_id, data: Empty {} });
            }
            ShellRequest::Shutdown(shutdown) => responder.acknowledge_shutdown(shutdown),
        }
    }

    fn execute(
        &mut self,
        responder: &Responder,
        request: &ExecuteRequest,
    ) -> Reply<ExecuteReply, ExecuteReplyError> {
        let is_stored = request.store_history && !request.silent;
        self.execution_count += u32::from(is_stored);
        let (code, execution_count) = (&request.code, self.execution_count);
        let number = if is_stored { execution_count } else { UNCOUNTED };
        if !request.silent {
            responder.send(&ExecuteInput { code, execution_count });
            self.mailbox.note_execution(code, number);
        }

        let mailbox = &self.mailbox;
        let mut cell = RunningCell { request, execution_count, responder, mailbox, result: None };
        let outcome = self.session.execute(code, number, &mut cell);
        if is_stored {
            self.history.push(execution_count, code, cell.result);
        }
        mailbox.note_variables(|| self.session.variables());

        let Err(failure) = outcome else {
            let expressions = request.user_expressions.iter();
            let values = expressions.map(|(name, text)| (name.clone(), self.evaluate(text)));
            let user_expressions = values.collect();
            return Reply::Ok(ExecuteReply { execution_count, payload: [], user_expressions });
        };
        if !request.silent {
            responder.send(&failure);
            if request.stop_on_error {
                self.queue.abort_behind(&responder.parent);
            }
        }
        Reply::Error(ExecuteReplyError { execution_count, failure })
    }

    fn evaluate(&self, expression: &str) -> Reply<Bundle> {
        self.session.evaluate(expression).map(Bundle::text).map_or_else(Reply::Error, Reply::Ok)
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
            metadata: Empty {},
        }
    }

    fn inspect(&self, request: &CursorRequest) -> InspectReply {
        let bundle = self.session.inspect(&request.code, request.cursor_byte());
        InspectReply { found: bundle.is_some(), bundle: bundle.unwrap_or_default() }
    }
}
