//! The `stackbook` command.

/// `println!`, but that a reader who has gone, as `head` does, is no reason to stop.
macro_rules! say {
    ($($text:tt)*) => {
        drop(std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($text)*))))
    };
}

mod allowance;
mod grade;
mod notebooks;
mod run;
mod streams;

#[cfg(not(windows))]
use std::env::args_os;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use notebook::CellLanguage;
use notebook::standalone::CANNOT;
// The shells of Windows leave `*.c` for the program to expand.
#[cfg(windows)]
use wild::args_os;

/// Compiling and drawing make many small, short-lived values, which cost far more in the
/// system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs C and assembly on an emulator, and draws the stack.
#[derive(Parser)]
#[command(name = "stackbook", version)]
enum Command {
    /// Register the kernels with Jupyter
    Install {
        /// Install under PREFIX/share/jupyter, not for the user
        #[arg(long)]
        prefix: Option<PathBuf>,
    },
    /// Serve Jupyter, which runs this itself
    Kernel {
        /// The connection file
        #[arg(short, long)]
        file: PathBuf,
        /// What a cell holds unless it says otherwise
        #[arg(long, default_value = "c")]
        language: CellLanguage,
        /// `jupyter run` hands the kernel its own arguments, which only IPython has a use for
        #[arg(hide = true)]
        ignored: Vec<std::ffi::OsString>,
    },
    /// Build source files together and run them
    Run(run::Run),
    /// Show each function's frame, without running
    Layout(run::Layout),
    /// Run a notebook without Jupyter
    Exec(notebooks::Exec),
    /// Run notebooks afresh, and say which saved outputs differ
    Verify(notebooks::Verify),
    /// Grade submissions with the teacher's tests
    Grade(grade::Grade),
    /// Write each of a notebook's diagrams as a file
    Figures(notebooks::Figures),
}

type Error = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
struct FileError {
    path: PathBuf,
    cause: Error,
}

/// Names the file that an error is about.
fn about<E: Into<Error>>(path: &Path) -> impl FnOnce(E) -> Error {
    move |cause| FileError { path: path.to_owned(), cause: cause.into() }.into()
}

impl Command {
    fn carry_out(self) -> Result<u8, Error> {
        match self {
            Command::Install { prefix } => {
                for folder in jupyter::install(prefix.as_deref())? {
                    say!("Installed {}", folder.display());
                }
                Ok(0)
            }
            Command::Kernel { file, language, ignored: _ } => {
                jupyter::serve(&file, language).map(|()| 0).map_err(Error::from)
            }
            Command::Run(command) => command.carry_out(),
            Command::Layout(command) => command.carry_out(),
            Command::Exec(command) => command.carry_out(),
            Command::Verify(command) => command.carry_out(),
            Command::Grade(command) => command.carry_out(),
            Command::Figures(command) => command.carry_out(),
        }
    }
}

fn main() -> ExitCode {
    let command = Command::parse_from(args_os());
    let worker = std::thread::Builder::new().stack_size(notebook::STACK_SIZE);
    let status = match worker.spawn(|| command.carry_out()).map(|worker| worker.join()) {
        Ok(Ok(result)) => result,
        Ok(Err(_)) => Err("this is a fault in Stackbook, not in your code".into()),
        Err(error) => Err(error.into()),
    };
    ExitCode::from(status.unwrap_or_else(|error| {
        eprintln!("stackbook: {error}");
        CANNOT
    }))
}
