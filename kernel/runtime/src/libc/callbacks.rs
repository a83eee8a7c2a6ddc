//! Library work that calls the guest back. The stub's loop makes each call, so its frames are real.

use machine::Reading;

use super::ending::Exit;
use super::stdlib::sort::{Search, Sort};
use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer};

pub static STEPS: &[Function] = functions! {
    "next callback" => next_callback,
};

#[derive(Clone)]
pub enum Task {
    /// The constructors that are still to run, last first.
    Construct(Vec<u64>),
    Exit(Exit),
    Sort(Sort),
    Search(Search),
    /// For a function that has turned out to have nothing to call.
    Return,
}

pub enum Next {
    Call { function: u64, arguments: [Pointer; 3] },
    Done(Pointer),
}

/// Innermost last. Each has the stack pointer of its loop, once that has started.
#[derive(Clone, Default)]
pub struct Tasks(Vec<(Option<u64>, Box<Task>)>);

impl Tasks {
    pub fn is_sorting(&self) -> bool {
        self.0.iter().any(|(_, task)| matches!(**task, Task::Sort(_)))
    }

    /// Drops those that a longjmp has left.
    pub fn abandon_below(&mut self, stack_pointer: u64) {
        while self.0.pop_if(|(own, _)| own.is_some_and(|own| own < stack_pointer)).is_some() {}
    }

    pub fn begin(&mut self, task: Task) {
        self.0.push((None, Box::new(task)));
    }
}

fn next_callback(call: &mut Call) -> Outcome {
    let stack_pointer = call.stack_pointer();
    call.libc.tasks.abandon_below(stack_pointer);
    let Some((started, mut task)) = call.libc.tasks.0.pop() else {
        call.set_scratch(0);
        return Ok(());
    };
    let answer = started.map(|_| call.callback_result());
    let next = match &mut *task {
        Task::Construct(waiting) => match waiting.pop() {
            Some(function) => {
                Next::Call { function, arguments: super::start::main_arguments(call)? }
            }
            None => Next::Done(Pointer::NULL),
        },
        Task::Exit(exit) => exit.next(call)?,
        Task::Sort(sort) => sort.next(call, answer)?,
        Task::Search(search) => search.next(answer),
        Task::Return => Next::Done(Pointer::NULL),
    };
    match next {
        // Calling null must fault, and not look like the end of the task.
        Next::Call { function: 0, .. } => call.check(Pointer::NULL, 1, Reading::Copy)?,
        Next::Call { function, arguments } => {
            call.libc.tasks.0.push((Some(stack_pointer), task));
            call.pass_arguments(arguments)?;
            call.set_scratch(function);
        }
        Next::Done(result) => {
            call.set_pointer_result(result);
            call.set_scratch(0);
        }
    }
    Ok(())
}
