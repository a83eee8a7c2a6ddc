//! `stackbook run` and `stackbook layout`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use notebook::standalone::{self, CANNOT, Terminals};
use notebook::{Console, Inputs, Options, Stream};

use crate::streams::{StandardStreams, stderr_shows_colour};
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

impl Run {
    pub fn carry_out(self) -> Result<u8, Error> {
        let terminals =
            Terminals { stdout: io::stdout().is_terminal(), stderr: stderr_shows_colour() };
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
        let colour = stderr_shows_colour();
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
