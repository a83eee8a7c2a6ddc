//! The commands and `%%` lines, defined once for parsing, `%help` and completion.

use std::sync::LazyLock;

use clap::{Args, Subcommand};
use program::diagnostic::did_you_mean;

use super::words::{self, UnclosedQuote};
use crate::options::Options;
use crate::testing::TestHeader;
use crate::walk::WalkCommand;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Draw the stack frames, with the heap blocks and globals in use
    Stack(Options),
    /// Draw the address space: code, data, heap, libc and stack
    Memory(Options),
    /// Draw malloc's chunks and its lists of free ones
    Heap(Options),
    /// Draw the registers and flags
    Registers(Options),
    /// List instructions, among the C lines that they came from
    #[command(alias = "disassemble", alias = "disas")]
    Disasm(Disasm),
    /// Draw a function's frame, or a type's size, alignment and padding
    Layout(Layout),
    /// List each object file's symbols as nm does, with the letters explained
    Symbols(Options),
    /// Draw each object file's .text, .rodata, .data and .bss
    Sections(Options),
    /// Draw the sections merging into segments, a relocation before and after, and the GOT
    Link(Link),
    #[command(flatten)]
    Walk(WalkCommand),
    /// Set an option from here on; with no value, put its default back; alone, list those set
    Set {
        option: Option<String>,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        value: Vec<String>,
    },
    /// Forget all definitions, options and files, and start a new live process
    Reset,
    /// Write a file that the program or %%file made into the notebook's folder
    Save {
        name: String,
        /// Write over a different file of that name
        #[arg(long)]
        replace: bool,
    },
    /// List the commands and options, or explain one
    Help { topic: Option<String> },
}

#[derive(Debug, Args)]
pub struct Disasm {
    /// A function or label; without one, the code of the latest cell
    pub function: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
pub struct Layout {
    /// A function, or a type such as `struct node`
    #[arg(required = true, value_name = "FUNCTION_OR_TYPE")]
    pub name: Vec<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Args)]
pub struct Link {
    /// Show the relocations for this name
    pub symbol: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, Subcommand)]
pub enum Header {
    /// The cell is C
    C(Options),
    /// The cell is x86 assembly
    Asm(Options),
    /// The cell is CS107 assembly
    Cs107(Options),
    /// The rest of the cell is a file that programs can open and #include
    File { name: String },
    /// The cell holds C assertions on the code before it
    Test(TestHeader),
}

#[derive(Debug, thiserror::Error)]
pub enum UsageError {
    #[error("the cell is larger than the limit of {} MiB", super::MAX_SIZE >> 20)]
    TooLarge,
    #[error("there is no `{name}`; {hint}")]
    Unknown { name: String, hint: String },
    #[error(transparent)]
    Quote(#[from] UnclosedQuote),
    #[error("{}", .0.render().to_string().trim_start_matches("error: ").trim_end())]
    Arguments(#[from] clap::Error),
}

/// The definitions of the lines that start with one prefix.
pub struct Table {
    pub prefix: &'static str,
    definitions: clap::Command,
}

pub static COMMANDS: LazyLock<Table> = LazyLock::new(|| Table::of::<Command>("%"));
pub static HEADERS: LazyLock<Table> = LazyLock::new(|| Table::of::<Header>("%%"));

fn bare(name: &'static str) -> clap::Command {
    clap::Command::new(name)
        .no_binary_name(true)
        .disable_help_flag(true)
        .disable_help_subcommand(true)
}

/// The options alone, as `%set` takes them.
pub fn options_definition() -> clap::Command {
    Options::augment_args(bare("%set")).override_usage("%set OPTION VALUE")
}

fn split_name(line: &str) -> (&str, &str) {
    line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len()))
}

impl Table {
    fn of<T: Subcommand>(prefix: &'static str) -> Table {
        Table { prefix, definitions: T::augment_subcommands(bare("")) }
    }

    pub fn all(&self) -> impl Iterator<Item = &clap::Command> {
        self.definitions.get_subcommands()
    }

    pub fn find(&self, name: &str) -> Option<clap::Command> {
        let definition = self.definitions.find_subcommand(name)?;
        Some(definition.clone().bin_name(format!("{}{}", self.prefix, definition.get_name())))
    }

    fn parse<T: Subcommand>(&self, line: &str) -> Result<T, UsageError> {
        let (name, rest) = split_name(line.trim_end());
        let definition = self.find(&name.to_lowercase()).ok_or_else(|| self.unknown(name))?;
        // An expression's quotes are its own.
        let mut words = if definition.get_arguments().any(clap::Arg::is_trailing_var_arg_set) {
            rest.trim_start().split_terminator([' ', '\t']).map(str::to_owned).collect()
        } else {
            words::split(rest)?
        };
        let is_verbatim =
            name == "set" && words.first().is_some_and(|w| w == "stdin" || w == "args");
        if let Some(comment) = words.iter().position(|word| word == "//" || word == "#")
            && !is_verbatim
        {
            words.truncate(comment);
        }
        words.insert(0, definition.get_name().to_owned());
        let matches = bare("").subcommand(definition).try_get_matches_from(words)?;
        Ok(T::from_arg_matches(&matches)?)
    }

    fn unknown(&self, name: &str) -> UsageError {
        let near = |table: &Table| {
            let known = did_you_mean(name, table.all().map(clap::Command::get_name));
            let known = known.or(table.definitions.find_subcommand(name).map(|_| name))?;
            Some(format!("did you mean `{}{known}`?", table.prefix))
        };
        let hint = near(self).or_else(|| near(&COMMANDS)).or_else(|| near(&HEADERS));
        let hint = hint.unwrap_or_else(|| "`%help` lists the commands".to_owned());
        UsageError::Unknown { name: format!("{}{name}", self.prefix), hint }
    }
}

impl Command {
    /// `line` is what follows the `%`.
    pub fn is_known(line: &str) -> bool {
        COMMANDS.definitions.find_subcommand(split_name(line).0).is_some()
    }

    pub fn parse(line: &str) -> Result<Command, UsageError> {
        COMMANDS.parse(line)
    }
}

impl Header {
    pub fn parse(line: &str) -> Result<Header, UsageError> {
        HEADERS.parse(line)
    }

    pub fn options(&self) -> Option<&Options> {
        match self {
            Header::C(options) | Header::Asm(options) | Header::Cs107(options) => Some(options),
            Header::Test(test) => Some(&test.options),
            Header::File { .. } => None,
        }
    }
}
