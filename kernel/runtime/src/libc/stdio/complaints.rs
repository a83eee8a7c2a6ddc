//! The functions that report an error on stderr: `perror`, `<err.h>` and `<error.h>`.

use super::Handle;
use super::printf::formatted;
use crate::call::{Call, Outcome, Pointer, Rest, VaList, Variadic};
use crate::libc::callbacks::Task;
use crate::libc::ending::exit;
use crate::libc::table::{Function, functions};
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "perror" => perror,
    "warn" => warn::<Rest, true>,
    "vwarn" => warn::<VaList, true>,
    "warnx" => warn::<Rest, false>,
    "vwarnx" => warn::<VaList, false>,
};

pub static EXITS: &[Function] = functions! {
    "err" => err::<Rest, true>,
    "verr" => err::<VaList, true>,
    "errx" => err::<Rest, false>,
    "verrx" => err::<VaList, false>,
    "error" => error,
};

fn complain(call: &mut Call, parts: [Option<Vec<u8>>; 2], cause: Option<Errno>) -> Outcome {
    let cause = cause.map(|errno| errno.message().into_bytes());
    let mut line = Vec::from_iter(parts.into_iter().chain([cause]).flatten()).join(&b": "[..]);
    line.push(b'\n');
    let written = Handle::STDERR.write(call, &line);
    call.recover(written).map(drop)
}

fn perror(call: &mut Call, prefix: Pointer) -> Outcome {
    let prefix = (!prefix.is_null()).then(|| call.string(prefix)).transpose()?;
    complain(call, [None, prefix.filter(|text| !text.is_empty())], Some(call.errno()))
}

fn warn<V: Variadic, const WITH_CAUSE: bool>(call: &mut Call, format: Pointer, rest: V) -> Outcome {
    let cause = WITH_CAUSE.then(|| call.errno());
    let message = match format.is_null() {
        true => cause.is_none().then(Vec::new),
        false => Some(formatted(call, format, rest)?),
    };
    complain(call, [Some(call.libc.short_program_name().into()), message], cause)
}

fn err<V: Variadic, const WITH_CAUSE: bool>(
    call: &mut Call,
    status: i32,
    format: Pointer,
    rest: V,
) -> Outcome {
    warn::<V, WITH_CAUSE>(call, format, rest)?;
    exit(call, status)
}

/// It exits unless the status is 0.
fn error(call: &mut Call, status: i32, number: i32, format: Pointer, rest: Rest) -> Outcome {
    Handle::STDOUT.flush(call).ok();
    let parts = [call.libc.program_name.clone().into(), formatted(call, format, rest)?];
    complain(call, parts.map(Some), (number != 0).then_some(Errno(number)))?;
    if status != 0 {
        return exit(call, status);
    }
    call.libc.tasks.begin(Task::Return);
    Ok(())
}
