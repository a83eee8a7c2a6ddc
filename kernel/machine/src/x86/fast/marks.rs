//! The checks and bookkeeping that marks, scopes and the calling convention ask for.

use program::types::TypeId;

use super::control::as_of;
use super::integer::steps;
use super::op::{Either, Next, ON, Op, Run, Step};
use super::operands::{B4, Frame, Source, stack_cell};
use crate::memory::state;
use crate::word::{Tag, sign_extend};

/// The `immediate` bytes at `displacement(base)` become unset.
pub type Unset = Either<UnsetAt<true>, UnsetAt<false>>;
/// `link` is the variable, `displacement` its offset and `immediate` its size.
pub type PointToLocal = Either<PointToKnownLocal, PointToNewLocal>;

steps! {
    UnsetAt<; NEAR>(run, op) {
        let address = run.machine.cpu.value(op.base).wrapping_add(op.displacement);
        let size = op.immediate as usize;
        let cell = stack_cell::<NEAR>(run, address, size, true)?;
        if NEAR { cell.set_few_states(size, state::UNSET)? } else { cell.set_states(size, state::UNSET)? }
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
        let product = sign_extend(run.machine.cpu.value(op.first), size).checked_mul(op.immediate as i64)?;
        (sign_extend(product as u64, size) == product).then_some(Next::Operation)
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
