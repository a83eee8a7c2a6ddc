//! Drives a run to its end, passing its output out and its input in.

use inspect::travel::Interrupted;
use runtime::{Pause, Run};

use crate::frontend::Input;
use crate::options::Options;
use crate::output::{Output, Stream};
use crate::presenter::Presenter;
use crate::role::Role;
use crate::walk::debugger::Follower;

/// A few milliseconds' worth, so that output streams and an interrupt is noticed.
pub const SLICE: u64 = 1_000_000;

/// More would stall the browser, and Jupyter's server drops what comes too fast.
const MOST_BYTES: usize = 1 << 20;
const MOST_CHANGES_OF_STREAM: usize = 400;

/// A program's standard streams.
pub trait Console {
    fn write(&mut self, stream: Stream, bytes: &[u8]);
    fn read(&mut self) -> Supply;
    fn interrupted(&mut self) -> bool;

    /// Comes after each slice of the run, before that slice's output.
    fn follow(&mut self, _run: &Run) -> Result<(), Interrupted> {
        Ok(())
    }
}

pub enum Supply {
    Bytes(Vec<u8>),
    End,
    Interrupted,
}

pub fn drive(run: &mut Run, console: &mut dyn Console) -> Result<(), Interrupted> {
    loop {
        let pause = run.resume(SLICE);
        console.follow(run)?;
        for (stream, bytes) in run.take_output() {
            console.write(stream.into(), bytes);
        }
        match pause {
            Pause::Ended => return Ok(()),
            Pause::Slice if console.interrupted() => return Err(Interrupted),
            Pause::Slice => {}
            Pause::Input => match console.read() {
                Supply::Bytes(bytes) => run.give_input(&bytes),
                Supply::End => run.give_end_of_input(),
                Supply::Interrupted => return Err(Interrupted),
            },
        }
    }
}

impl From<runtime::Stream> for Stream {
    fn from(stream: runtime::Stream) -> Stream {
        if stream == runtime::Stream::Stdout { Stream::Stdout } else { Stream::Stderr }
    }
}

/// The console of a cell: text in Jupyter's streams, and its prompts.
pub struct CellConsole<'a, 'b> {
    presenter: &'a mut Presenter<'b>,
    /// The start of a character whose other bytes have yet to be written.
    partial: Vec<u8>,
    stream: Stream,
    changes_of_stream: usize,
    written: usize,
    typed: Vec<String>,
    options: &'a Options,
    debugger: Follower,
    /// How much of the output still to come was shown already, at the debugger's stops.
    shown_early: usize,
}

impl<'a, 'b> CellConsole<'a, 'b> {
    pub fn new(presenter: &'a mut Presenter<'b>, options: &'a Options) -> CellConsole<'a, 'b> {
        let (partial, typed) = Default::default();
        CellConsole {
            presenter,
            partial,
            stream: Stream::Stdout,
            changes_of_stream: 0,
            written: 0,
            typed,
            options,
            debugger: Follower::default(),
            shown_early: 0,
        }
    }

    fn send(&mut self, count: usize) {
        let text = String::from_utf8_lossy(&self.partial[..count]).into_owned();
        self.partial.drain(..count);
        if !text.is_empty() {
            self.presenter.frontend.output(Output::Stream { name: self.stream, text });
        }
    }

    pub fn close(mut self) {
        self.send(self.partial.len());
        if self.written > MOST_BYTES {
            let rest = inspect::wording::count((self.written - MOST_BYTES) as u64, "more byte");
            self.presenter.note(format!("A cell shows 1 MiB of output; the program wrote {rest}."));
        }
        if !self.typed.is_empty() {
            let text = format!("Typed: {}", self.typed.join(" ⏎ "));
            self.presenter.say(text, Role::Input { lines: self.typed });
        }
    }
}

impl Console for CellConsole<'_, '_> {
    fn follow(&mut self, run: &Run) -> Result<(), Interrupted> {
        let handed_over = self.written;
        while let Some(stop) = self.debugger.next_stop(run, self.presenter.frontend)? {
            self.shown_early = self.written;
            for (stream, bytes) in run.output_until(&stop.1) {
                self.write(stream.into(), bytes);
            }
            self.debugger.pause(run, stop, self.options, self.presenter.frontend)?;
        }
        self.shown_early = self.written - handed_over;
        Ok(())
    }

    fn write(&mut self, mut stream: Stream, bytes: &[u8]) {
        let (shown, bytes) = bytes.split_at(self.shown_early.min(bytes.len()));
        self.shown_early -= shown.len();
        if bytes.is_empty() {
            return;
        }
        if self.changes_of_stream >= MOST_CHANGES_OF_STREAM {
            stream = Stream::Stdout;
        }
        if stream != self.stream {
            self.send(self.partial.len());
            self.stream = stream;
            self.changes_of_stream += 1;
        }
        let room = MOST_BYTES.saturating_sub(self.written);
        self.written += bytes.len();
        self.partial.extend(&bytes[..bytes.len().min(room)]);
        let unfinished = self.partial.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        self.send(self.partial.len() - unfinished);
    }

    fn read(&mut self) -> Supply {
        match self.presenter.frontend.input() {
            Input::Line(line) => {
                self.typed.push(line.clone());
                let is_end = line == "\u{4}" || line.trim().eq_ignore_ascii_case("^D");
                if is_end { Supply::End } else { Supply::Bytes((line + "\n").into_bytes()) }
            }
            Input::Unavailable => Supply::End,
            Input::Interrupted => Supply::Interrupted,
        }
    }

    fn interrupted(&mut self) -> bool {
        self.presenter.frontend.interrupted()
    }
}
