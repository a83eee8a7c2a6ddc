//! The checks and bookkeeping that marks, scopes and the calling convention ask for.

use program::types::TypeId;

use super::control::as_of;
use super::integer::tolerate;
use super::op::{Either, Next, ON, Op, Run, Step, steps};
use super::operands::{B4, Frame, Source, stack_cell};
use crate::cpu::Register;
use crate::memory::state;
use crate::word::{Tag, Word, sign_extend};

/// The `immediate` bytes at `displacement(base)` become unset.
pub type Unset = Either<UnsetAt<true>, UnsetAt<false>>;
/// `link` is the variable, `displacement` its offset and `immediate` its size.
pub type PointToLocal = Either<PointToKnownLocal, PointToNewLocal>;

#[inline(always)]
fn unset_within_a_page(run: &mut Run, address: u64, size: u64) -> Option<()> {
    let size = usize::try_from(size).ok()?;
    stack_cell::<false>(run, address, size, true)?.set_states(size, state::UNSET)
}

steps! {
    UnsetAt<; NEAR>(run, op) {
        let address = run.machine.cpu.value(op.base).wrapping_add(op.displacement);
        if !NEAR {
            return unset_within_a_page(run, address, op.immediate).and(ON);
        }
        let size = op.immediate as usize;
        stack_cell::<true>(run, address, size, true)?.set_few_states(size, state::UNSET).and(ON)
    }

    /// Before `sub second, %rsp`. The displacement is how far below the stack pointer they lie.
    UnsetTaken<>(run, op) {
        let size = run.machine.cpu.value(op.second);
        let end = run.machine.cpu.value(Register::RSP).wrapping_sub(op.displacement);
        unset_within_a_page(run, end.wrapping_sub(size), size).and(ON)
    }

    NoteDynamicSize<>(run, op) {
        run.machine.pending.dynamic_size = run.machine.cpu.value(op.first);
        ON
    }

    /// For an array of the size last noted. `link` is the variable.
    PointToDynamic<>(run, op) {
        let (start, size) = (run.machine.cpu.value(op.first), run.machine.pending.dynamic_size);
        unset_within_a_page(run, start, size)?;
        let tag = as_of(run, op, |machine| machine.renew_local(Some(op.link), start..start + size));
        run.machine.cpu.tags[op.first.index()] = tag;
        ON
    }

    /// The register, masked by the immediate, is less than the displacement.
    CheckIndex<>(run, op) {
        (run.machine.cpu.value(op.first) & op.immediate < op.displacement).then_some(Next::Operation)
    }

    /// The same, with the length in the frame.
    CheckVariableIndex<>(run, op) {
        let length = Frame::read::<B4, false>(run, op)?.value;
        (run.machine.cpu.value(op.first) & op.immediate < length).then_some(Next::Operation)
    }

    /// The register's low `scale` bytes times the immediate fit as many.
    CheckProduct<>(run, op) {
        let size = usize::from(op.scale).clamp(1, 8);
        let product = sign_extend(run.machine.cpu.value(op.first), size).checked_mul(op.immediate as i64);
        tolerate(run, op, product.is_none_or(|it| sign_extend(it as u64, size) != it)).and(ON)
    }

    PointToKnownLocal<>(run, op) {
        run.machine.cpu.tags[op.first.index()] = run.machine.known_local(op.link)?;
        ON
    }

    PointToNewLocal<>(run, op) {
        let (offset, size) = (op.displacement as i32, op.immediate as u32);
        run.machine.cpu.tags[op.first.index()] = as_of(run, op, |machine| machine.local(op.link, offset, size));
        ON
    }

    EndLocal<>(run, op) {
        as_of(run, op, |machine| machine.end_local(op.link));
        ON
    }

    Narrow<>(run, op) {
        run.machine.narrow(op.first, op.displacement as i32, op.immediate as u32);
        ON
    }

    Widen<>(run, op) {
        let tag = &mut run.machine.cpu.tags[op.first.index()];
        *tag = tag.widened();
        ON
    }

    /// `link` is the type.
    UsedAs<>(run, op) {
        let pointer = run.machine.cpu.get(op.first);
        run.machine.objects.note_use(pointer, op.pc, TypeId(op.link));
        ON
    }

    Forget<>(run, op) {
        run.machine.cpu.tags[op.first.index()] = Tag::NONE;
        ON
    }

    /// Lets assembly reach its frame as C does: rbp belongs to no object, and the stack pointer is
    /// not above `displacement(%rbp)`.
    ExpectFrame<>(run, op) {
        let cpu = &run.machine.cpu;
        let Word { value, tag } = cpu.get(Register::RBP).offset(op.displacement);
        (tag == Tag::NONE && value >= cpu.value(Register::RSP)).then_some(Next::Operation)
    }

    /// A straight run of assembly reads the registers in `displacement` before it writes them, and
    /// writes those in `immediate`. Those in `link` it reads and does not write after.
    UseRegisters<>(run, op) {
        let convention = &mut run.machine.convention;
        if convention.destroyed & op.displacement as u32 != 0 {
            return None;
        }
        convention.note_use(op.displacement as u32, op.link, op.immediate as u32);
        ON
    }
}
