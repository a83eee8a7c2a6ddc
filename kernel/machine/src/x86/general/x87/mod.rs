//! The x87 instructions.

mod saved_state;

use std::cmp::Ordering;

use iced_x86::{MemorySize, Mnemonic, OpKind};

use super::access::{CF, General, Outcome, PF, STATUS, ZF, sign_extend};
use crate::float::condition::{C0, C1, C2, C3};
use crate::float::{Constant, F80, Fpu, Operation, Trigonometric};

/// Operands keep their format until they are used, since a narrow denormal raises a flag.
#[derive(Clone, Copy)]
enum Source {
    Single(f32),
    Double(f64),
    Extended(F80),
}

macro_rules! with_source {
    ($source:expr, $value:ident => $body:expr) => {
        match $source {
            Source::Single($value) => $body,
            Source::Double($value) => $body,
            Source::Extended($value) => $body,
        }
    };
}

/// ZF, PF and CF after `fcomi` and `comisd`.
pub fn comparison_flags(order: Option<Ordering>) -> u64 {
    match order {
        None => ZF | PF | CF,
        Some(Ordering::Less) => CF,
        Some(Ordering::Equal) => ZF,
        Some(Ordering::Greater) => 0,
    }
}

impl General<'_, '_> {
    pub(super) fn x87_instruction(&mut self) -> Outcome {
        use Mnemonic::*;
        let mnemonic = self.mnemonic();
        let waits = !matches!(mnemonic, Fninit | Fnclex | Fnstsw | Fnstcw | Fnstenv | Fnsave);
        if waits && self.fpu().pending_exceptions() != 0 {
            return Err(self.floating_point_fault());
        }
        match mnemonic {
            Fld | Fild | Fbld => {
                let underflows = self.names_empty_register(0);
                let value = match self.x87_source(0)? {
                    _ if self.fpu().peek(7).is_some() => F80::INDEFINITE,
                    Source::Single(value) => self.fpu().load(value),
                    Source::Double(value) => self.fpu().load(value),
                    Source::Extended(value) => value,
                };
                self.fpu().push(value);
                if underflows {
                    self.fpu().set_conditions(C1, 0);
                }
            }
            Fstpnce if self.fpu().peek(0).is_none() => self.fpu().set_conditions(C1, 0),
            Fst | Fstp | Fstpnce | Fist | Fistp | Fisttp | Fbstp => self.x87_store()?,
            Fadd | Faddp | Fiadd => self.x87_arithmetic(Operation::Add, false)?,
            Fsub | Fsubp | Fisub => self.x87_arithmetic(Operation::Subtract, false)?,
            Fsubr | Fsubrp | Fisubr => self.x87_arithmetic(Operation::Subtract, true)?,
            Fmul | Fmulp | Fimul => self.x87_arithmetic(Operation::Multiply, false)?,
            Fdiv | Fdivp | Fidiv => self.x87_arithmetic(Operation::Divide, false)?,
            Fdivr | Fdivrp | Fidivr => self.x87_arithmetic(Operation::Divide, true)?,
            Fcom | Fcomp | Fcompp | Ficom | Ficomp | Fucom | Fucomp | Fucompp | Ftst | Fcomi
            | Fcomip | Fucomi | Fucomip => self.x87_compare()?,
            Fcmovb | Fcmovnb => self.x87_move_if(CF, mnemonic == Fcmovb),
            Fcmove | Fcmovne => self.x87_move_if(ZF, mnemonic == Fcmove),
            Fcmovbe | Fcmovnbe => self.x87_move_if(CF | ZF, mnemonic == Fcmovbe),
            Fcmovu | Fcmovnu => self.x87_move_if(PF, mnemonic == Fcmovu),
            Fxch => {
                let index = self.instruction.op1_register().number();
                let fpu = self.fpu();
                let (top, other) = (fpu.st(0), fpu.st(index));
                fpu.set_st(0, other);
                fpu.set_st(index, top);
                fpu.set_conditions(C1, 0);
            }
            Ffree | Ffreep => {
                let index = self.instruction.op0_register().number();
                self.fpu().stack.free(index);
            }
            _ if operate_on_stack(self.fpu(), mnemonic).is_some() => {}
            _ => self.x87_state_instruction()?,
        }
        let pops = match mnemonic {
            Fcompp | Fucompp => 2,
            Fstp | Fstpnce | Fistp | Fisttp | Fbstp | Faddp | Fsubp | Fsubrp | Fmulp | Fdivp
            | Fdivrp | Fcomp | Ficomp | Fucomp | Fcomip | Fucomip | Ffreep | Fyl2x | Fyl2xp1
            | Fpatan => 1,
            _ => 0,
        };
        (0..pops).for_each(|_| self.fpu().pop());
        Ok(())
    }

    fn names_empty_register(&mut self, operand: u32) -> bool {
        let named = self.instruction.op_register(operand);
        named.is_st() && self.fpu().peek(named.number()).is_none()
    }

    fn x87_source(&mut self, operand: u32) -> Outcome<Source> {
        if self.instruction.op_kind(operand) == OpKind::Register {
            let index = self.instruction.op_register(operand).number();
            return Ok(Source::Extended(self.fpu().st(index)));
        }
        let bits = self.read_wide(operand)?;
        Ok(match self.instruction.memory_size() {
            MemorySize::Float32 => Source::Single(f32::from_bits(bits as u32)),
            MemorySize::Float64 => Source::Double(f64::from_bits(bits as u64)),
            MemorySize::Float80 => Source::Extended(F80::from_bits(bits)),
            MemorySize::Bcd => {
                let digit = |place: u32| (bits >> (4 * place) & 0xf) as i64 * 10i64.pow(place);
                let magnitude = F80::from((0..18).map(digit).sum::<i64>());
                Source::Extended(if bits >> 79 == 0 { magnitude } else { -magnitude })
            }
            _ => Source::Extended(sign_extend(bits as u64, self.bits(operand)).into()),
        })
    }

    fn x87_store(&mut self) -> Outcome {
        let (instruction, bits) = (self.instruction, self.bits(0));
        let fpu = self.fpu();
        let value = fpu.st(0);
        fpu.set_conditions(C1, 0);
        if instruction.op0_kind() == OpKind::Register {
            fpu.set_st(instruction.op0_register().number(), value);
            return Ok(());
        }
        let stored = match instruction.memory_size() {
            MemorySize::Float32 => fpu.store::<f32>(value).to_bits().into(),
            MemorySize::Float64 => fpu.store::<f64>(value).to_bits().into(),
            MemorySize::Float80 => value.to_bits(),
            MemorySize::Bcd => fpu.packed_decimal(value),
            _ => fpu.to_integer(value, bits, instruction.mnemonic() == Mnemonic::Fisttp) as u128,
        };
        self.write_wide(0, stored)
    }

    fn x87_arithmetic(&mut self, operation: Operation, reversed: bool) -> Outcome {
        let last = self.instruction.op_count() - 1;
        let destination = if last == 0 { 0 } else { self.instruction.op0_register().number() };
        let (source, is_empty) = (self.x87_source(last)?, self.names_empty_register(last));
        let fpu = self.fpu();
        let own = fpu.st(destination);
        let result = with_source!(source, other => match reversed {
            _ if is_empty || fpu.peek(destination).is_none() => F80::INDEFINITE,
            false => fpu.arithmetic(operation, own, other),
            true => fpu.arithmetic(operation, other, own),
        });
        fpu.set_st(destination, result);
        Ok(())
    }

    fn x87_compare(&mut self) -> Outcome {
        use Mnemonic::*;
        let mnemonic = self.mnemonic();
        let source = match self.instruction.op_count() {
            0 if mnemonic == Ftst => Source::Single(0.0),
            0 => Source::Extended(self.fpu().st(1)),
            count => self.x87_source(count - 1)?,
        };
        let quiet = matches!(mnemonic, Fucom | Fucomp | Fucompp | Fucomi | Fucomip);
        let top = self.fpu().st(0);
        let flags = comparison_flags(with_source!(source, b => self.fpu().compare(top, b, quiet)));
        if matches!(mnemonic, Fcomi | Fcomip | Fucomi | Fucomip) {
            self.set_flags(STATUS, flags);
        } else {
            // The codes lie where `fnstsw %ax` and `sahf` turn them into those flags.
            self.fpu().set_conditions(C0 | C2 | C3, (flags << 8) as u16);
        }
        Ok(())
    }

    fn x87_move_if(&mut self, flags: u64, wanted: bool) {
        let moves = self.flag(flags) == wanted;
        let index = self.instruction.op1_register().number();
        let fpu = self.fpu();
        let (own, other) = (fpu.st(0), fpu.st(index));
        let chosen = if moves { other } else { own };
        fpu.set_st(
            0,
            if fpu.peek(0).and(fpu.peek(index)).is_some() { chosen } else { F80::INDEFINITE },
        );
    }
}

/// The instructions without operands that work on the top of the stack; `None` for any other.
fn operate_on_stack(fpu: &mut Fpu, mnemonic: Mnemonic) -> Option<()> {
    use Mnemonic::*;
    match mnemonic {
        Fldz => fpu.push(0.into()),
        Fld1 => fpu.push(1.into()),
        Fldpi => fpu.push(fpu.constant(Constant::Pi)),
        Fldl2t => fpu.push(fpu.constant(Constant::Log2Of10)),
        Fldl2e => fpu.push(fpu.constant(Constant::Log2OfE)),
        Fldlg2 => fpu.push(fpu.constant(Constant::Log10Of2)),
        Fldln2 => fpu.push(fpu.constant(Constant::LnOf2)),
        Fchs => unary(fpu, |_, value| -value),
        Fabs => unary(fpu, |_, value| value.abs()),
        Fsqrt => unary(fpu, Fpu::square_root),
        Frndint => unary(fpu, Fpu::round_to_whole),
        F2xm1 => unary(fpu, Fpu::power_of_two_minus_one),
        Fscale => binary(fpu, 0, Fpu::scale),
        Fprem | Fprem1 => {
            binary(fpu, 0, |fpu, a, b| fpu.partial_remainder(a, b, mnemonic == Fprem1))
        }
        Fyl2x | Fyl2xp1 => {
            binary(fpu, 1, |fpu, x, y| fpu.scaled_logarithm(y, x, mnemonic == Fyl2xp1))
        }
        Fpatan => binary(fpu, 1, |fpu, x, y| fpu.angle(y, x)),
        Fsincos | Fptan | Fxtract if fpu.peek(7).is_some() => {
            let underflows = fpu.peek(0).is_none();
            fpu.set_st(0, F80::INDEFINITE);
            fpu.push(F80::INDEFINITE);
            fpu.set_conditions(C1 | C2, if underflows { 0 } else { C1 });
        }
        Fsin | Fcos | Fsincos | Fptan => trigonometry(fpu, mnemonic),
        Fxtract => {
            let value = fpu.st(0);
            let (exponent, significand) = fpu.extract(value);
            fpu.set_st(0, exponent);
            fpu.push(significand);
        }
        Fxam => fpu.examine(),
        Fincstp | Fdecstp => {
            fpu.stack.rotate(if mnemonic == Fincstp { 1 } else { 7 });
            fpu.set_conditions(C1, 0);
        }
        Fnop | Fneni | Fndisi | Fnsetpm => {}
        _ => return None,
    }
    Some(())
}

fn unary(fpu: &mut Fpu, operation: impl FnOnce(&mut Fpu, F80) -> F80) {
    fpu.set_conditions(C1, 0);
    let result = match fpu.peek(0) {
        Some(value) => operation(fpu, value),
        None => fpu.st(0),
    };
    fpu.set_st(0, result);
}

fn binary(fpu: &mut Fpu, destination: usize, operation: impl FnOnce(&mut Fpu, F80, F80) -> F80) {
    let (top, next) = (fpu.st(0), fpu.st(1));
    let result = match fpu.peek(0).and(fpu.peek(1)) {
        Some(_) => operation(fpu, top, next),
        None => operation(fpu, F80::INDEFINITE, F80::INDEFINITE),
    };
    fpu.set_st(destination, result);
}

fn trigonometry(fpu: &mut Fpu, mnemonic: Mnemonic) {
    let angle = fpu.st(0);
    let function = match mnemonic {
        Mnemonic::Fcos => Trigonometric::Cosine,
        Mnemonic::Fptan => Trigonometric::Tangent,
        _ => Trigonometric::Sine,
    };
    let Some(result) = fpu.trigonometric(function, angle) else {
        return fpu.set_conditions(C1 | C2, C2);
    };
    fpu.set_conditions(C2, 0);
    fpu.set_st(0, result);
    let second = match mnemonic {
        Mnemonic::Fsincos => fpu.trigonometric(Trigonometric::Cosine, angle),
        Mnemonic::Fptan => Some(if result.is_nan() { result } else { 1.into() }),
        _ => None,
    };
    if let Some(second) = second {
        fpu.push(second);
    }
}
