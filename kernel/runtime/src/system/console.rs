//! The process's end of its standard input and output.

use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug)]
pub enum Input {
    Bytes(Arc<[u8]>),
    End,
}

#[derive(Clone, Default)]
pub struct Console {
    /// One read takes from one piece only, as it takes one line from a terminal.
    unread: VecDeque<Arc<[u8]>>,
    read_of_first: usize,
    input_ended: bool,
    input_is_whole: bool,
    /// How many times this run has been given input.
    pub inputs_given: usize,
    /// What has been written since the run last collected it.
    pub outbox: Vec<(Stream, Vec<u8>)>,
    /// In this run.
    pub bytes_written: usize,
}

impl Console {
    pub fn give(&mut self, input: &Input) {
        match input {
            Input::Bytes(bytes) if bytes.is_empty() => {}
            Input::Bytes(bytes) => self.unread.push_back(bytes.clone()),
            Input::End => self.input_ended = true,
        }
        self.inputs_given += 1;
    }

    pub fn set_whole_input(&mut self, whole: Option<&[u8]>) {
        self.input_is_whole = whole.is_some();
        if let Some(bytes) = whole {
            (self.unread, self.read_of_first) = Default::default();
            self.give(&Input::Bytes(bytes.into()));
        }
    }

    /// Keeps unread input, but forgets that typed input had ended, as a terminal does.
    pub fn begin_run(&mut self) {
        (self.input_ended, self.inputs_given, self.bytes_written) = (self.input_is_whole, 0, 0);
    }

    /// `None` when more must be asked for; empty at the end of the input.
    pub fn read(&mut self, count: usize) -> Option<Vec<u8>> {
        let Some(first) = self.unread.front() else {
            return (self.input_ended || count == 0).then(Vec::new);
        };
        let rest = &first[self.read_of_first..];
        let bytes = rest[..count.min(rest.len())].to_vec();
        self.read_of_first += bytes.len();
        if self.read_of_first == first.len() {
            self.unread.pop_front();
            self.read_of_first = 0;
        }
        Some(bytes)
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.bytes_written += bytes.len();
        match self.outbox.last_mut() {
            _ if bytes.is_empty() => {}
            Some((last, text)) if *last == stream => text.extend_from_slice(bytes),
            _ => self.outbox.push((stream, bytes.to_vec())),
        }
    }
}
