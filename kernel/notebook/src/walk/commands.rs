//! The moves and questions, with gdb's names and short forms.

use clap::builder::TypedValueParser;
use clap::{Args, Subcommand};
use inspect::film::Grain;

use super::play::USUAL_SHOTS;
use crate::options::{Options, instruction_count, one_of, up_to};

const MOST_SHOTS: usize = 5000;
const MOST_CALLS: usize = 500;

#[derive(Debug, Subcommand)]
pub enum WalkCommand {
    /// Show a player that steps through the run, and works with no kernel
    Play(Play),
    /// Go to the next source line, into calls
    #[command(visible_alias = "s")]
    Step(Move),
    /// Go to the next source line, over calls
    #[command(visible_alias = "n")]
    Next(Move),
    /// Go on by one instruction
    #[command(visible_alias = "si")]
    Stepi(Move),
    /// Go on by one instruction, over calls
    #[command(visible_alias = "ni")]
    Nexti(Move),
    /// Go to just after the selected frame returns; backwards, to its call
    #[command(visible_alias = "fin")]
    Finish(Move),
    /// Go to the next breakpoint or watched change
    #[command(visible_alias = "c", alias = "cont")]
    Continue(Move),
    /// Go to a step's number, `start`, `end`, or `finding`
    Goto {
        #[arg(value_name = "STEP|start|end|finding", value_parser = destination)]
        destination: Destination,
        /// Which finding, counted from 1
        #[arg(default_value_t = 1)]
        number: usize,
        #[command(flatten)]
        options: Options,
    },
    /// Set a breakpoint; alone, list breakpoints and watches
    #[command(visible_alias = "b", alias = "br")]
    Break {
        /// LINE, CELL:LINE, a function, a label or *ADDRESS; then perhaps `if CONDITION`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        place: Vec<String>,
    },
    /// Go to the next change of a value, and stop later moves at its changes
    Watch {
        /// Go to the previous change
        #[arg(long)]
        back: bool,
        #[command(flatten)]
        expression: Words,
    },
    /// Delete these breakpoints and watches, or all
    #[command(visible_alias = "d")]
    Delete { numbers: Vec<u32> },
    /// Select the frame that questions are about; 0 is the innermost
    #[command(visible_alias = "f")]
    Frame {
        number: Option<usize>,
        #[command(flatten)]
        options: Options,
    },
    /// Select the caller's frame
    Up(Climb),
    /// Select the frame that this one called
    Down(Climb),
    /// Show a C expression or a register such as $rsp; %print/x for hexadecimal
    #[command(visible_alias = "p")]
    Print(Words),
    /// Show raw memory, as in %x/8gx $rsp
    X(Words),
    /// List the calls under way
    #[command(visible_alias = "bt", alias = "where")]
    Backtrace {
        /// How many frames to list
        #[arg(default_value_t = 40, value_parser = up_to(10_000))]
        count: usize,
    },
    /// Name the line that last wrote a value, or `ret`: the return address
    Origin(Words),
    /// Draw the tree of calls, and the depth of the stack over time
    Calls(Calls),
}

#[derive(Debug, Args)]
pub struct Move {
    /// How many times
    #[arg(default_value = "1", value_parser = instruction_count)]
    pub count: u64,
    /// Go backwards
    #[arg(long)]
    pub back: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
pub struct Climb {
    #[arg(default_value_t = 1)]
    pub count: usize,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
pub struct Words {
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    expression: Vec<String>,
}

#[derive(Debug, Args)]
pub struct Play {
    /// Play the first call of this function
    pub function: Option<String>,
    /// Begin at this step
    #[arg(long, value_name = "STEP", value_parser = instruction_count)]
    pub from: Option<u64>,
    /// End at this step
    #[arg(long, value_name = "STEP", value_parser = instruction_count)]
    pub to: Option<u64>,
    /// Keep to one size of step
    #[arg(long, value_parser = grains())]
    pub by: Option<Grain>,
    /// The most pictures for each size of step
    #[arg(long, value_name = "COUNT", default_value_t = USUAL_SHOTS, value_parser = up_to(MOST_SHOTS))]
    pub steps: usize,
    #[command(flatten)]
    pub options: Options,
}

pub fn grains() -> impl TypedValueParser<Value = Grain> {
    one_of([("line", Grain::Line), ("stage", Grain::Stage), ("instruction", Grain::Instruction)])
}

#[derive(Debug, Args)]
pub struct Calls {
    /// Begin at this step
    #[arg(long, value_name = "STEP", default_value = "0", value_parser = instruction_count)]
    pub from: u64,
    /// The most calls to draw
    #[arg(long, value_name = "COUNT", default_value_t = 32, value_parser = up_to(MOST_CALLS))]
    pub most: usize,
    /// The most levels to draw
    #[arg(long, value_name = "COUNT", default_value_t = 16, value_parser = up_to(MOST_CALLS))]
    pub depth: usize,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Step(u64),
    Start,
    End,
    Finding,
}

fn destination(text: &str) -> Result<Destination, &'static str> {
    Ok(match text.to_lowercase().as_str() {
        "start" => Destination::Start,
        "end" => Destination::End,
        "finding" => Destination::Finding,
        _ => Destination::Step(
            instruction_count(text).or(Err("give a step's number, start, end or finding"))?,
        ),
    })
}

impl Words {
    pub fn text(&self) -> String {
        self.expression.join(" ").trim().to_owned()
    }
}

impl WalkCommand {
    pub fn flags(&self) -> Option<&Options> {
        use WalkCommand::*;
        match self {
            Step(it) | Next(it) | Stepi(it) | Nexti(it) | Finish(it) | Continue(it) => {
                Some(&it.options)
            }
            Up(it) | Down(it) => Some(&it.options),
            Goto { options, .. } | Frame { options, .. } => Some(options),
            Play(play) => Some(&play.options),
            Calls(calls) => Some(&calls.options),
            _ => None,
        }
    }
}
