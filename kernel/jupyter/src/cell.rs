//! A running cell's view of Jupyter: its outputs, its input, and interrupts.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use notebook::{Frontend, Input, Output};
use serde_json::json;

use crate::outbox::Responder;
use crate::protocol::{ExecuteRequest, ExecuteResult};
use crate::wire::Channel;

/// What the sockets' thread leaves for the cell that is running.
#[derive(Default)]
pub struct Mailbox {
    letters: Mutex<Letters>,
    arrival: Condvar,
}

#[derive(Default)]
struct Letters {
    interrupted: bool,
    input: Option<String>,
}

impl Mailbox {
    pub fn interrupt(&self) {
        self.put(|letters| letters.interrupted = true);
    }

    pub fn put_input(&self, line: String) {
        self.put(|letters| letters.input = Some(line));
    }

    /// What came while no cell ran is not meant for the next one.
    pub fn clear(&self) {
        *self.open() = Letters::default();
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
            if found.is_some() || letters.interrupted {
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
            Output::Stream { name, text } => self.responder.stream(name, text),
            Output::Display(bundle) => self.responder.publish("display_data", bundle),
            Output::Result(bundle) => {
                let text = bundle.data.get("text/plain").and_then(|text| text.as_str());
                self.result = text.map(str::to_owned);
                let result = ExecuteResult { execution_count: self.execution_count, bundle };
                self.responder.publish("execute_result", result);
            }
        }
    }

    fn input(&mut self) -> Input {
        if !self.request.allow_stdin {
            return Input::Unavailable;
        }
        self.mailbox.open().input = None;
        let request = json!({"prompt": "", "password": false});
        self.responder.send(Channel::Stdin, "input_request", request);
        self.mailbox
            .wait_for(|letters| letters.input.take())
            .map_or(Input::Interrupted, Input::Line)
    }

    fn interrupted(&mut self) -> bool {
        self.mailbox.open().interrupted
    }
}
