//! The ways a program ends itself: exit and its handlers, abort, assert and the canary.

use super::callbacks::{Next, Task};
use super::table::{Function, functions};
use super::{start, stdio};
use crate::call::{Call, Outcome, Pointer};
use crate::ending::{Abort, Ending};
use crate::malloc;
use crate::system::Errno;

const MAX_HANDLERS: usize = 10_000;

pub static FUNCTIONS: &[Function] = functions! {
    "_exit" | "_Exit" => |_: &mut Call, status: i32| end(Ending::Exit(status as u8)),
    "atexit" => |call: &mut Call, function| register(call, function, Pointer::NULL, false),
    "__cxa_atexit" => |call: &mut Call, function, argument| {
        register(call, function, argument, false)
    },
    "at_quick_exit" => |call: &mut Call, function| register(call, function, Pointer::NULL, true),
    "abort" => |_: &mut Call| end(Ending::Abort(Abort::Called)),
    "__assert_fail" => assertion_failed,
    "__assert_rtn" => |call: &mut Call, function, file, line, condition| {
        assertion_failed(call, condition, file, line, function)
    },
    "__stack_chk_fail" | "__stack_chk_fail_local" => |call: &mut Call| abort(call, Abort::Canary),
};

pub static EXITS: &[Function] = functions! {
    "exit" => exit,
    "quick_exit" => |call: &mut Call, status: i32| {
        call.libc.tasks.begin(Task::Exit(Exit { status, is_quick: true, destructors: Vec::new() }));
        Ok(())
    },
};

#[derive(Clone)]
pub struct Handler {
    function: u64,
    argument: Pointer,
    is_quick: bool,
}

impl Handler {
    pub fn pointers(&self) -> [Pointer; 2] {
        [self.function.into(), self.argument]
    }
}

#[derive(Clone)]
pub struct Exit {
    status: i32,
    is_quick: bool,
    /// Those still to run, last first.
    destructors: Vec<u64>,
}

impl Exit {
    pub fn next(&mut self, call: &mut Call) -> Outcome<Next> {
        let handlers = &mut call.libc.exit_handlers;
        let handler = handlers.iter().rposition(|handler| handler.is_quick == self.is_quick);
        let handler = handler.map(|index| handlers.remove(index));
        let destructor = || Some((self.destructors.pop()?, Pointer::NULL));
        let due = handler.map(|handler| (handler.function, handler.argument)).or_else(destructor);
        if let Some((function, argument)) = due {
            return Ok(Next::Call {
                function,
                arguments: [argument, Pointer::NULL, Pointer::NULL],
            });
        }
        if !self.is_quick {
            let flushed = stdio::flush_all(call);
            call.recover(flushed)?;
            malloc::report_leaks(call);
        }
        Err(Ending::Exit(self.status as u8).into())
    }
}

pub fn exit(call: &mut Call, status: i32) -> Outcome {
    let destructors = start::function_array(call, "__fini_array_start", "__fini_array_end")?;
    call.libc.tasks.begin(Task::Exit(Exit { status, is_quick: false, destructors }));
    Ok(())
}

fn end(ending: Ending) -> Outcome {
    Err(ending.into())
}

fn register(call: &mut Call, function: Pointer, argument: Pointer, is_quick: bool) -> Outcome<i32> {
    if call.libc.exit_handlers.len() >= MAX_HANDLERS {
        return Err(Errno::NO_MEMORY.into());
    }
    call.libc.exit_handlers.push(Handler { function: function.value, argument, is_quick });
    Ok(0)
}

/// Prints glibc's message, past the streams: what they hold is lost.
pub fn abort(call: &mut Call, cause: Abort) -> Outcome {
    call.system.write(2, format!("{cause}\n").as_bytes()).ok();
    end(Ending::Abort(cause))
}

/// The check of the `__..._chk` functions, which `_FORTIFY_SOURCE` calls.
pub fn check_room(call: &mut Call, needed: u64, room: u64) -> Outcome {
    if needed > room { abort(call, Abort::Fortify) } else { Ok(()) }
}

fn assertion_failed(
    call: &mut Call,
    condition: Pointer,
    file: Pointer,
    line: u32,
    function: Pointer,
) -> Outcome {
    let program = call.libc.short_program_name().to_owned();
    let mut text = |pointer| call.string(pointer).map(|s| String::from_utf8_lossy(&s).into_owned());
    let function = if function.is_null() { String::new() } else { text(function)? + ": " };
    let (file, condition) = (text(file)?, text(condition)?);
    let message = format!("{program}: {file}:{line}: {function}Assertion `{condition}' failed.");
    abort(call, Abort::Assertion(message))
}
