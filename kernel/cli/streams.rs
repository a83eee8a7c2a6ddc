//! The command's standard streams, lent to a program that expects those of Linux.

use std::io::{self, BufRead, IsTerminal, Write};

use notebook::{Console, Stream, Supply};

#[derive(Default)]
pub struct StandardStreams {
    /// Whoever read the output has gone, as `head` does.
    is_broken: bool,
}

impl Console for StandardStreams {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        let written = match stream {
            Stream::Stdout => write(io::stdout(), bytes),
            Stream::Stderr => write(io::stderr(), bytes),
        };
        self.is_broken |= written.is_err();
    }

    fn read(&mut self) -> Supply {
        let mut stdin = io::stdin().lock();
        let mut bytes = stdin.fill_buf().unwrap_or_default().to_vec();
        stdin.consume(bytes.len());
        if bytes.is_empty() {
            return Supply::End;
        }
        // There, Enter types a carriage return too.
        if is_windows_console(&stdin) {
            bytes.retain(|&byte| byte != b'\r');
        }
        Supply::Bytes(bytes)
    }

    fn interrupted(&mut self) -> bool {
        self.is_broken
    }
}

fn write(mut stream: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    // It takes only text, and a stray byte would be an error that ends the run.
    if is_windows_console(&stream) {
        stream.write_all(String::from_utf8_lossy(bytes).as_bytes())?;
    } else {
        stream.write_all(bytes)?;
    }
    stream.flush()
}

fn is_windows_console(stream: &impl IsTerminal) -> bool {
    cfg!(windows) && stream.is_terminal()
}

#[cfg(not(windows))]
pub fn stderr_shows_colour() -> bool {
    io::stderr().is_terminal()
}

/// A console prints the codes for colours as they are, until this asks it not to.
#[cfg(windows)]
pub fn stderr_shows_colour() -> bool {
    console::colors_enabled_stderr()
}
