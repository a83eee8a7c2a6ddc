//! Which stage of a call an instruction belongs to. In C the compiler says where the prologue and
//! the epilogue are; in assembly the instructions around it must tell.

use machine::{Machine, Register};
use program::Target;
use program::image::Site;

use super::action::{Action, Decoded, decode, instructions};
use crate::Memo;

/// In the order in which a call goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Of the call at this address.
    Arguments(u64),
    Call,
    SaveFramePointer,
    SetFramePointer,
    SaveRegisters,
    MakeSpace,
    CopyParameters,
    /// The function's own work.
    Body,
    Result,
    Teardown,
    Return,
    RemoveArguments,
}

pub const ARGUMENT_REGISTERS: [Register; 6] =
    [Register::RDI, Register::RSI, Register::RDX, Register::RCX, Register::R8, Register::R9];

/// How many instructions ahead are looked at.
const FAR: usize = 200;
const NEAR: usize = 16;

impl Stage {
    /// Of the instruction that runs next.
    pub fn next(machine: &Machine) -> Stage {
        let Some(instruction) = decode(machine, machine.pc()) else { return Stage::Body };
        match instruction.action {
            Action::Call(_) => Stage::Call,
            Action::Return(_) => Stage::Return,
            Action::SetFramePointer => Stage::SetFramePointer,
            Action::DropFrame => Stage::Teardown,
            Action::Push(Some(Register::RBP)) if is_frame_empty(machine) => Stage::SaveFramePointer,
            _ => {
                let site = machine.image().site(machine.pc());
                let in_c = site.and_then(|site| in_c(machine, site, &instruction));
                in_c.unwrap_or_else(|| in_assembly(machine, &instruction))
            }
        }
    }
}

/// [`Stage::next`] for the many steps of one run.
#[derive(Default)]
pub struct Stages(Memo<(u64, bool, bool), Stage>);

impl Stages {
    pub fn next(&self, machine: &Machine) -> Stage {
        let key = (machine.pc(), is_frame_empty(machine), machine.calls().is_empty());
        self.0.get(key, || Stage::next(machine))
    }
}

fn is_frame_empty(machine: &Machine) -> bool {
    machine.calls().last().is_some_and(|call| call.return_slot == machine.stack_pointer())
}

fn in_c(machine: &Machine, site: Site, instruction: &Decoded) -> Option<Stage> {
    let (function, start) = site.function()?;
    let body = start + u64::from(function.body.start)..start + u64::from(function.body.end);
    if instruction.address < body.start {
        return Some(match instruction.action {
            Action::Push(_) => Stage::SaveRegisters,
            Action::MoveStack(_) | Action::AlignStack => Stage::MakeSpace,
            _ => Stage::CopyParameters,
        });
    }
    if instruction.address >= body.end || leads_to_return(machine, instruction.address) {
        return Some(Stage::Teardown);
    }
    if matches!(instruction.action, Action::MoveStack(1..)) {
        return Some(Stage::RemoveArguments);
    }

    let image = machine.image();
    let starts_statement = |address| {
        let Some(site) = image.site(address) else { return true };
        site.line().is_some_and(|line| line.offset == site.offset && line.starts_statement)
    };
    let rest_of_statement = instructions(machine, instruction.next);
    let call =
        call_ahead(instruction, rest_of_statement.take_while(|it| !starts_statement(it.address)));
    let types = &site.module.object.debug.as_ref()?.types;
    let returns_value = !types.is_void(types.signature(function.ty)?.result);
    let is_last = |last: &Decoded| match last.action {
        Action::Jump(target) => target == Some(body.end),
        _ => last.next == body.end || leads_to_return(machine, last.next),
    };
    let is_before_jump = decode(machine, instruction.next)
        .is_some_and(|next| next.action == Action::Jump(Some(body.end)));
    Some(match call {
        Some(call) => Stage::Arguments(call),
        None if returns_value && instruction.action != Action::Nothing => {
            if is_last(instruction) || is_before_jump { Stage::Result } else { Stage::Body }
        }
        None => Stage::Body,
    })
}

fn in_assembly(machine: &Machine, instruction: &Decoded) -> Stage {
    let target = machine.target();
    let ahead = || instructions(machine, instruction.next);
    let call = call_ahead(instruction, ahead().take(NEAR));
    let is_restored = |register| {
        let mut routine =
            ahead().take(FAR).take_while(|it| !matches!(it.action, Action::Return(_)));
        Register::is_callee_saved(register, target)
            && routine.any(|it| it.action == Action::Pop(Some(register)))
    };
    let grows = |it: Decoded| matches!(it.action, Action::MoveStack(..=0));
    let is_last_space = |call| !ahead().take_while(|it| it.address < call).any(grows);
    let sets_a_register = instruction.action == Action::Other && instruction.destination.is_some();
    let on_stack = target != Target::X86_64;
    let in_routine = !machine.calls().is_empty();
    match (instruction.action, call) {
        (Action::Push(Some(register)), _) if in_routine && is_restored(register) => {
            Stage::SaveRegisters
        }
        (Action::MoveStack(1..), _) if on_stack && follows_call(machine, instruction.address) => {
            Stage::RemoveArguments
        }
        _ if in_routine && leads_to_return(machine, instruction.address) => Stage::Teardown,
        (Action::MoveStack(..=0), None) => Stage::MakeSpace,
        (Action::MoveStack(..=0) | Action::Other, Some(call))
            if target == Target::Cs107 && is_last_space(call) && !sets_a_register =>
        {
            Stage::Arguments(call)
        }
        (Action::MoveStack(..=0), _) => Stage::MakeSpace,
        (Action::Push(_), Some(call)) if on_stack => Stage::Arguments(call),
        (_, Some(call)) if sets_argument(machine, instruction, call) => Stage::Arguments(call),
        _ if in_routine
            && instruction.sets(Register::result(target))
            && leads_to_return(machine, instruction.next) =>
        {
            Stage::Result
        }
        _ => Stage::Body,
    }
}

/// The call that control runs straight into.
fn call_ahead(first: &Decoded, rest: impl Iterator<Item = Decoded>) -> Option<u64> {
    let mut rest = rest.take(if first.goes_straight_on() { FAR } else { 0 });
    let last = rest.find(|instruction| !instruction.goes_straight_on())?;
    matches!(last.action, Action::Call(_)).then_some(last.address)
}

/// Whether it gives an argument register the value that it will have at `call`, and is not just
/// passing a value through it.
pub fn sets_argument(machine: &Machine, instruction: &Decoded, call: u64) -> bool {
    let Some((register, _)) = instruction.destination else { return false };
    let mut later = instructions(machine, instruction.next).take_while(|it| it.address < call);
    machine.target() == Target::X86_64
        && ARGUMENT_REGISTERS.contains(&register)
        && !later.any(|it| it.sets(register) || it.reads.contains(&register))
}

/// Whether nothing but the frame's teardown stands between here and a return.
fn leads_to_return(machine: &Machine, address: u64) -> bool {
    let tears_down = |instruction: &Decoded| match instruction.action {
        Action::Pop(register) => register.is_some_and(|it| it.is_callee_saved(machine.target())),
        Action::MoveStack(1..) | Action::DropFrame => !follows_call_with_more(machine, instruction),
        _ => false,
    };
    let mut ahead = instructions(machine, address).take(NEAR);
    ahead.find(|it| !tears_down(it)).is_some_and(|it| matches!(it.action, Action::Return(_)))
}

/// Arguments that are removed just before the teardown are still not part of it.
fn follows_call_with_more(machine: &Machine, instruction: &Decoded) -> bool {
    matches!(instruction.action, Action::MoveStack(_))
        && machine.target() != Target::X86_64
        && follows_call(machine, instruction.address)
}

/// Code cannot be read backwards with certainty, so this tries the usual lengths of a call.
fn follows_call(machine: &Machine, address: u64) -> bool {
    let lengths: &[u64] = if machine.target() == Target::Cs107 { &[4] } else { &[5, 2] };
    let before = lengths.iter().filter_map(|&length| decode(machine, address.wrapping_sub(length)));
    before.into_iter().any(|it| matches!(it.action, Action::Call(_)) && it.next == address)
}
