//! The operations of a trace, and how control is threaded from each to the next.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use iced_x86::ConditionCode;
use program::object::Language;

use crate::Machine;
use crate::calls::Traits;
use crate::cpu::Register;
use crate::float;
use crate::memory::page::Shadowed;
use crate::notes::FunctionNotes;
use crate::word::ObjectId;
use crate::x86::alu::Operation;

pub const UNLINKED: u32 = u32::MAX;

/// Runs the first of the operations and goes on to the others. The page is the running frame's.
pub type Handler = fn(&mut Machine, &mut Shadowed, &[Op], &Context) -> Exit;

/// An instruction, or a check that a mark asks for. Which fields count depends on the handler.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Op {
    pub handler: Handler,
    /// The instruction's address.
    pub pc: u64,
    pub displacement: u64,
    /// For a jump or a call, its target.
    pub immediate: u64,
    /// The first operation of the trace at the target.
    pub link: u32,
    /// The globals that the displacement and the immediate point into.
    pub displacement_object: ObjectId,
    pub immediate_object: ObjectId,
    /// For the shape `InGlobal`, where that global starts; `link` is the last offset that fits.
    pub global_start: u32,
    /// How many of the trace's instructions come before this one.
    pub steps: u8,
    pub length: u8,
    pub first: Register,
    pub second: Register,
    pub base: Register,
    pub index: Register,
    pub scale: u8,
    pub operation: Operation,
    pub float_operation: float::Operation,
    pub condition: ConditionCode,
    /// Bits 0, 1 and 2 say whether a branch is taken on less, equal and greater.
    pub orders: u8,
    pub traits: Traits,
    /// Whether overflow is a mistake. Steps that cannot overflow say what else it means to them.
    pub signed: bool,
    pub in_assembly: bool,
    /// Whether the instruction itself is done by the time this runs.
    pub is_after: bool,
    /// Whether `displacement(%rbp)` must lie in the frame's page.
    pub needs_frame: bool,
}

/// A trace's start, as returns and indirect jumps find it.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Entry {
    pub pc: u64,
    pub link: u32,
    pub language: Language,
    /// At a host call `link` leads nowhere. These are the call's number and the trace to go on with.
    pub host: Option<(u32, u32)>,
}

pub const ENTRIES: usize = 1024;

#[inline(always)]
pub fn entry_slot(pc: u64) -> usize {
    pc as usize % ENTRIES
}

pub struct Context<'a> {
    pub ops: &'a [Op],
    pub entries: &'a [Entry; ENTRIES],
    pub functions: &'a [Arc<FunctionNotes>],
    /// No trace is begun after this step.
    pub last_start: u64,
    /// No call is made at this depth, nor a return at that.
    pub deepest: usize,
    pub shallowest: usize,
}

/// Where a chain of operations ended.
#[derive(Clone, Copy)]
pub struct Exit {
    /// How many operations there are from the one that ended it on.
    pub remaining: usize,
    /// If so the program counter and the steps are up to date. If not, the operation has declined.
    pub has_jumped: bool,
}

pub struct Run<'a> {
    pub machine: &'a mut Machine,
    /// It is not in the machine's memory meanwhile, so nothing here may open or read pages there.
    pub frame: &'a mut Shadowed,
    pub context: &'a Context<'a>,
}

pub enum Next {
    Operation,
    Trace {
        pc: u64,
        link: u32,
    },
    /// Another handler is to do this operation.
    Instead(Handler),
}

pub const ON: Option<Next> = Some(Next::Operation);

pub trait Step: 'static {
    /// An operation that meets anything unusual declines, having changed nothing, and leaves its
    /// instruction to the careful path. So none of them reports or faults.
    fn run(run: &mut Run, op: &Op) -> Option<Next>;
}

/// Declares steps that have nothing but type parameters, and the body of each.
macro_rules! steps {
    ($($(#[$doc:meta])* $name:ident<$($type:ident: $bound:path),* $(; $($constant:ident),*)?>
        ($run:ident, $op:ident) $body:block)*) => {$(
        $(#[$doc])*
        pub struct $name<$($type,)* $($(const $constant: bool,)*)?>(
            std::marker::PhantomData<($($type,)*)>,
        );

        impl<$($type: $bound,)* $($(const $constant: bool,)*)?> Step
            for $name<$($type,)* $($($constant,)*)?>
        {
            #[inline(always)]
            fn run($run: &mut Run, $op: &Op) -> Option<Next> $body
        }
    )*};
}
pub(super) use steps;

/// Tries `Quick`, and keeps `Thorough` in a handler of its own so that the first stays small.
pub struct Either<Quick, Thorough>(PhantomData<(Quick, Thorough)>);

impl<Quick: Step, Thorough: Step> Step for Either<Quick, Thorough> {
    #[inline(always)]
    fn run(run: &mut Run, op: &Op) -> Option<Next> {
        Quick::run(run, op).or_else(|| {
            std::hint::cold_path();
            Some(Next::Instead(handle::<Then<Thorough, Dispatch>>))
        })
    }
}

/// Some steps that one handler runs.
pub trait Chain: 'static {
    const LENGTH: usize;
    fn run(run: Run, ops: &[Op]) -> Exit;
}

pub struct Then<First, Rest>(PhantomData<(First, Rest)>);
pub struct Dispatch;

impl Chain for Dispatch {
    const LENGTH: usize = 0;

    #[inline(always)]
    fn run(Run { machine, frame, context }: Run, ops: &[Op]) -> Exit {
        (ops[0].handler)(machine, frame, ops, context)
    }
}

impl<First: Step, Rest: Chain> Chain for Then<First, Rest> {
    const LENGTH: usize = 1 + Rest::LENGTH;

    #[inline(always)]
    fn run(mut run: Run, ops: &[Op]) -> Exit {
        let (op, remaining) = (&ops[0], ops.len());
        match First::run(&mut run, op) {
            Some(Next::Operation) => Rest::run(run, &ops[1..]),
            Some(Next::Trace { pc, link }) => {
                run.machine.steps += u64::from(op.steps) + 1;
                let link = link as usize;
                if link < run.context.ops.len() && run.machine.steps <= run.context.last_start {
                    let ops = &run.context.ops[link..];
                    return Dispatch::run(run, ops);
                }
                std::hint::cold_path();
                run.machine.cpu.pc = pc;
                Exit { remaining, has_jumped: true }
            }
            Some(Next::Instead(handler)) => handler(run.machine, run.frame, ops, run.context),
            None => {
                std::hint::cold_path();
                Exit { remaining, has_jumped: false }
            }
        }
    }
}

/// Optimised builds turn the call of the next handler into a jump. Where they do not,
/// [`Context::last_start`] bounds the depth.
#[inline(never)]
pub fn handle<C: Chain>(
    machine: &mut Machine,
    frame: &mut Shadowed,
    ops: &[Op],
    context: &Context,
) -> Exit {
    if ops.len() <= C::LENGTH {
        std::hint::cold_path();
        return Exit { remaining: ops.len(), has_jumped: false };
    }
    C::run(Run { machine, frame, context }, ops)
}

/// A step as the translator knows it.
#[derive(Clone, Copy)]
pub struct Kind {
    pub id: TypeId,
    pub handler: Handler,
}

pub fn kind<S: Step>() -> Kind {
    Kind { id: TypeId::of::<S>(), handler: handle::<Then<S, Dispatch>> }
}
