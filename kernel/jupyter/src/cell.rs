//! A running cell's view of Jupyter: its outputs, its input, interrupts and the debugger.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use notebook::debugger::{Debuggee, Debugger, Resume, StopReason, Wishes};
use notebook::{Frontend, Input, InterruptFlag, Output};

use crate::debugger::{Adapter, DebugRequest, Variable};
use crate::outbox::Responder;
use crate::protocol::{ExecuteRequest, ExecuteResult, InputRequest, Stream};

/// What the sockets' thread leaves for the cell that is running.
#[derive(Default)]
pub struct Mailbox {
    letters: Mutex<Letters>,
    arrival: Condvar,
}

#[derive(Default)]
struct Letters {
    interrupted: InterruptFlag,
    input: Option<String>,
    /// Those that the cells' thread has been given and has not finished.
    jobs: usize,
    adapter: Adapter,
    /// Those that came while the cell was paused, which only it can answer.
    debug_requests: VecDeque<(Responder, DebugRequest)>,
}

impl Mailbox {
    pub fn interrupt(&self) {
        self.put(|letters| letters.interrupted.set(true));
    }

    pub fn put_input(&self, line: String) {
        self.put(|letters| letters.input = Some(line));
    }

    pub fn add_job(&self) {
        self.open().jobs += 1;
    }

    pub fn finish_job(&self) {
        self.open().jobs -= 1;
    }

    /// Whether the debugger has yet to learn the globals, and the cells' thread can list them now.
    pub fn can_fetch_variables(&self) -> bool {
        let letters = self.open();
        letters.jobs == 0 && letters.adapter.variables.is_empty()
    }

    /// What came while no cell ran is not meant for the next one.
    pub fn clear(&self) {
        let mut letters = self.open();
        letters.interrupted.set(false);
        letters.adapter.pause_requested = false;
    }

    pub fn note_execution(&self, code: &str, count: u32) {
        self.open().adapter.cells.note_execution(code, count);
    }

    /// They are listed only for a debugger that is attached.
    pub fn note_variables(&self, list: impl FnOnce() -> Vec<notebook::debugger::Variable>) {
        if self.open().adapter.started {
            let variables = list().into_iter().map(Variable::from).collect();
            self.open().adapter.variables = variables;
        }
    }

    pub fn put_debug_request(&self, responder: &Responder, request: DebugRequest) {
        self.put(|letters| match letters.adapter.paused {
            true => letters.debug_requests.push_back((responder.clone(), request)),
            false => drop(letters.adapter.handle(responder, &request, None)),
        });
    }

    fn put(&self, write: impl FnOnce(&mut Letters)) {
        write(&mut self.open());
        self.arrival.notify_all();
    }

    fn open(&self) -> MutexGuard<'_, Letters> {
        self.letters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `take` finds something, or for an interrupt.
    fn wait_for<T>(&self, mut take: impl FnMut(&mut Letters) -> Option<T>) -> Option<T> {
        let mut letters = self.open();
        loop {
            let found = take(&mut letters);
            if found.is_some() || letters.interrupted.is_set() {
                return found;
            }
            letters = self.arrival.wait(letters).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

pub struct RunningCell<'a> {
    pub request: &'a ExecuteRequest,
    pub execution_count: u32,
    pub responder: &'a Responder,
    pub mailbox: &'a Mailbox,
    /// The value of the last expression as text, for the history.
    pub result: Option<String>,
}

impl Frontend for RunningCell<'_> {
    fn output(&mut self, output: Output) {
        match output {
            _ if self.request.silent => {}
            Output::Stream { name, text } => self.responder.stream(Stream { name, text }),
            Output::Display(bundle) => self.responder.send(&bundle),
            Output::Result(bundle) => {
                let text = bundle.data.get("text/plain").and_then(|text| text.as_str());
                self.result = text.map(str::to_owned);
                let result = ExecuteResult { execution_count: self.execution_count, bundle };
                self.responder.send(&result);
            }
        }
    }

    fn input(&mut self) -> Input {
        if !self.request.allow_stdin {
            return Input::Unavailable;
        }
        self.mailbox.open().input = None;
        self.responder.send(&InputRequest::default());
        self.mailbox
            .wait_for(|letters| letters.input.take())
            .map_or(Input::Interrupted, Input::Line)
    }

    fn interrupted(&mut self) -> bool {
        self.mailbox.open().interrupted.is_set()
    }

    fn interrupt_flag(&self) -> InterruptFlag {
        self.mailbox.open().interrupted.clone()
    }

    fn debugger(&mut self) -> Option<&mut dyn Debugger> {
        let is_attached = self.mailbox.open().adapter.started && !self.request.silent;
        is_attached.then_some(self)
    }
}

impl Debugger for RunningCell<'_> {
    fn wishes(&mut self) -> Wishes {
        self.mailbox.open().adapter.wishes()
    }

    fn stopped(&mut self, reason: StopReason, debuggee: &mut Debuggee) -> Option<Resume> {
        self.mailbox.open().adapter.announce_stop(self.responder, reason);
        let _pause = Pause(self);
        self.mailbox.wait_for(|Letters { adapter, debug_requests, .. }| {
            // A request stays until it has been answered: an interrupt may unwind its drawing.
            while let Some((responder, request)) = debug_requests.front() {
                let resume = adapter.handle(responder, request, Some(debuggee));
                debug_requests.pop_front();
                if resume.is_some() {
                    return resume;
                }
            }
            None
        })
    }
}

/// However a pause ends, a panic included, Lab must hear of it and have its requests answered.
struct Pause<'a>(&'a RunningCell<'a>);

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let Letters { adapter, debug_requests, .. } = &mut *self.0.mailbox.open();
        adapter.announce_resumption(self.0.responder);
        for (responder, request) in debug_requests.drain(..) {
            adapter.handle(&responder, &request, None);
        }
    }
}
