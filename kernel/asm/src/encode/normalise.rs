//! Rewrites the spellings that assemblers take to the ones in the tables.

use iced_x86::{Mnemonic, Register};
use smallvec::SmallVec;

use super::{Request, Width};
use crate::instruction::Operand;

pub fn normalise(request: &mut Request) {
    use Mnemonic as M;
    use Operand::{Immediate, Memory, Register as Reg};
    let (is_nasm, is_64) = (request.is_nasm(), request.is_64);
    let is_shortest = request.wishes.immediate == Width::Shortest;
    let Request { mnemonic, operands, size, .. } = request;
    if *mnemonic == M::Sal {
        *mnemonic = M::Shl;
    }
    let is_accumulator = |r| matches!(r, Register::AX | Register::EAX | Register::RAX);
    match (*mnemonic, operands.as_slice()) {
        (M::Shl | M::Shr | M::Sar | M::Rol | M::Ror | M::Rcl | M::Rcr, [_]) => {
            operands.push(1.into());
        }
        (M::Shld | M::Shrd, [_, _]) => operands.push(Register::CL.into()),
        // What these always use may be written out.
        (
            M::Div | M::Idiv,
            &[Reg(Register::AL | Register::AX | Register::EAX | Register::RAX), Reg(_)],
        ) if !is_nasm => {
            operands.remove(0);
        }
        (M::Div | M::Idiv, &[Reg(first), Memory(from)]) if is_accumulator(first) && !is_nasm => {
            *operands = [from.sized(first.size() as u8).into()].into_iter().collect();
        }
        (M::Loop | M::Loope | M::Loopne, &[_, Reg(counter)])
            if counter == if is_64 { Register::RCX } else { Register::ECX } =>
        {
            operands.truncate(1)
        }
        (M::Movzx | M::Movsx, &[Reg(to), Memory(from)]) if to.is_gpr16() && from.size == 0 => {
            operands[1] = from.sized(1).into()
        }
        (M::Aam | M::Aad, []) => operands.push(10.into()),
        (M::Imul, &[to @ Reg(_), Immediate(_)]) => operands.insert(0, to),
        (M::Test | M::Xchg, [Reg(_), Memory(_)]) => operands.swap(0, 1),
        (M::Xchg, [Reg(Register::RAX), Reg(Register::RAX)]) if !is_nasm => {
            *mnemonic = M::Nop;
            operands.clear();
            *size = 0;
        }
        (M::Xchg, &[Reg(first), Reg(second)])
            if is_accumulator(first) || (is_nasm && !is_accumulator(second)) =>
        {
            operands.swap(0, 1);
        }
        (M::Int, [Immediate(number)]) if number.constant() == Some(3) && !is_nasm => {
            *mnemonic = M::Int3;
            operands.clear();
        }
        (M::Mov, &[Reg(to), Immediate(value)]) if is_nasm && is_shortest && to.is_gpr64() => {
            if value.constant().is_some_and(|number| u32::try_from(number).is_ok()) {
                operands[0] = to.full_register32().into();
            }
        }
        (M::Mov, &[Reg(to), Reg(from)]) if to.is_segment_register() && from.is_gpr() => {
            (operands[1], *size) = (from.full_register32().into(), 0);
        }
        (M::Mov, &[Reg(to), Reg(from)]) if from.is_segment_register() && to.is_gpr64() => {
            (operands[0], *size) = (to.full_register32().into(), 0);
        }
        // A segment register in memory is 2 bytes whatever the operand size, so it needs no prefix.
        (M::Mov, &[Reg(segment), Memory(_)] | &[Memory(_), Reg(segment)])
            if segment.is_segment_register() =>
        {
            *size = 4
        }
        (M::Movsx, [Reg(to), Reg(from)]) if to.is_gpr64() && from.is_gpr32() => {
            *mnemonic = M::Movsxd;
        }
        (M::Movsx, [Reg(to), Memory(from)]) if to.is_gpr64() && from.size == 4 => {
            *mnemonic = M::Movsxd;
        }
        (M::Movd, [Reg(r), _] | [_, Reg(r)]) if r.is_gpr64() && is_64 => *mnemonic = M::Movq,
        // These use only the low half of a 64-bit register, and so are written without REX.W.
        (
            M::Pmovmskb | M::Movmskps | M::Movmskpd | M::Pextrb | M::Pextrw | M::Extractps,
            &[Reg(to), ..],
        ) if to.is_gpr64() && (!is_nasm || *mnemonic == M::Pextrb) => {
            operands[0] = to.full_register32().into();
        }
        (M::Pinsrb | M::Pinsrw, &[_, Reg(from), _])
            if from.is_gpr() && !(is_nasm && from.is_gpr64() && *mnemonic == M::Pinsrw) =>
        {
            operands[1] = from.full_register32().into();
        }
        (M::Pblendvb | M::Blendvps | M::Blendvpd | M::Sha256rnds2, [_, _, Reg(Register::XMM0)]) => {
            operands.pop();
        }
        (M::Fstsw | M::Fnstsw, []) => operands.push(Register::AX.into()),
        _ => complete_x87(mnemonic, operands),
    }
}

/// Fills in the `st(0)` and `st(1)` that x87 instructions may leave out.
fn complete_x87(mnemonic: &mut Mnemonic, operands: &mut SmallVec<[Operand; 3]>) {
    use Mnemonic as M;
    const TOP: Operand = Operand::Register(Register::ST0);
    let popping = match *mnemonic {
        M::Fadd | M::Faddp => M::Faddp,
        M::Fmul | M::Fmulp => M::Fmulp,
        M::Fsub | M::Fsubp => M::Fsubp,
        M::Fsubr | M::Fsubrp => M::Fsubrp,
        M::Fdiv | M::Fdivp => M::Fdivp,
        M::Fdivr | M::Fdivrp => M::Fdivrp,
        M::Fxch | M::Fcom | M::Fcomp | M::Fucom | M::Fucomp => M::INVALID,
        M::Fcomi | M::Fcomip | M::Fucomi | M::Fucomip => M::INVALID,
        M::Fcmovb | M::Fcmove | M::Fcmovbe | M::Fcmovu => M::INVALID,
        M::Fcmovnb | M::Fcmovne | M::Fcmovnbe | M::Fcmovnu => M::INVALID,
        _ => return,
    };
    if operands.is_empty() {
        operands.push(Register::ST1.into());
        if popping != M::INVALID {
            *mnemonic = popping;
        }
    }
    match operands.as_slice() {
        [Operand::Register(_)] if *mnemonic == popping => operands.push(TOP),
        [Operand::Register(_)] => operands.insert(0, TOP),
        [_, TOP] if *mnemonic == M::Fxch => operands.swap(0, 1),
        [TOP, _] if matches!(mnemonic, M::Faddp | M::Fmulp) => operands.swap(0, 1),
        _ => {}
    }
}
