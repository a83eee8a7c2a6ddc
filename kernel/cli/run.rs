//! `stackbook run` and `stackbook layout`.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;

use notebook::standalone::{self, CANNOT, Terminals};
use notebook::{Console, Inputs, Options, Stream, Supply};

use crate::{Error, about};

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    inputs: Inputs,
    /// Write the run's diagram here
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the exit status, the steps and the findings here, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Layout {
    #[command(flatten)]
    inputs: Inputs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Default)]
struct StandardStreams {
    /// Whoever read the output has gone, as `head` does.
    is_broken: bool,
}

impl Console for StandardStreams {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        let written = match stream {
            Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(bytes),
        };
        self.is_broken |= written.is_err();
    }

    fn read(&mut self) -> Supply {
        let mut stdin = io::stdin().lock();
        let bytes = stdin.fill_buf().unwrap_or_default().to_vec();
        stdin.consume(bytes.len());
        if bytes.is_empty() { Supply::End } else { Supply::Bytes(bytes) }
    }

    fn interrupted(&mut self) -> bool {
        self.is_broken
    }
}

impl Run {
    pub fn carry_out(self) -> Result<u8, Error> {
        let terminals =
            Terminals { stdout: io::stdout().is_terminal(), stderr: io::stderr().is_terminal() };
        let finished = standalone::run(
            &self.inputs,
            &self.options,
            &mut StandardStreams::default(),
            terminals,
        );
        if let Some(path) = &self.report {
            std::fs::write(path, format!("{:#}\n", finished.report())).map_err(about(path))?;
        }
        if let Some(path) = &self.svg
            && let Some(figure) = finished.figure(&self.options)
        {
            std::fs::write(path, figure.svg()).map_err(about(path))?;
        }
        let status = finished.status;
        // The process is about to end, and freeing a long history takes time.
        std::mem::forget(finished);
        Ok(status)
    }
}

impl Layout {
    pub fn carry_out(self) -> Result<u8, Error> {
        let mut streams = StandardStreams::default();
        let colour = io::stderr().is_terminal();
        let Some(layouts) = standalone::layouts(&self.inputs, &self.options, &mut streams, colour)
        else {
            return Ok(CANNOT);
        };
        let text =
            if self.json { format!("{:#}\n", layouts.json()) } else { layouts.text(&self.options) };
        streams.write(Stream::Stdout, text.as_bytes());
        Ok(0)
    }
}
