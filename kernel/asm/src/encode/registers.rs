//! Register classes and numbers, and which registers a mode has.

use iced_x86::Register;

use super::form::Class;
use super::{Mismatch, Request};
use crate::instruction::Operand;

pub fn is_in(register: Register, class: Class) -> bool {
    match class {
        Class::Byte => register.is_gpr8(),
        Class::Word => register.is_gpr16(),
        Class::Long => register.is_gpr32(),
        Class::Quad => register.is_gpr64(),
        Class::Segment => register.is_segment_register(),
        Class::Control => register.is_cr(),
        Class::Debug => register.is_dr(),
        Class::Float => register.is_st(),
        Class::Mmx => register.is_mm(),
        Class::Xmm => register.is_xmm() && register.number() < 16,
        Class::Ymm => register.is_ymm() && register.number() < 16,
    }
}

/// The number in the encoding: `spl` to `dil` share theirs with `ah` to `bh`.
pub fn number(register: Register) -> u8 {
    let after_high_bytes = register.is_gpr8() && register >= Register::SPL;
    register.number() as u8 - if after_high_bytes { 4 } else { 0 }
}

pub fn is_high_byte(register: Register) -> bool {
    (Register::AH..=Register::BH).contains(&register)
}

pub fn needs_rex(register: Register) -> bool {
    (Register::SPL..=Register::DIL).contains(&register) || number(register) >= 8
}

pub fn needs_64_bits(register: Register) -> bool {
    register.is_gpr64() || register.is_ip() || needs_rex(register)
}

pub fn check(request: &Request) -> Result<(), Mismatch> {
    if request.is_64 {
        return Ok(());
    }
    for (index, operand) in request.operands.iter().enumerate() {
        let used = match *operand {
            Operand::Register(register) => [register, Register::None],
            Operand::Memory(memory) => [memory.base, memory.index],
            Operand::Immediate(_) => continue,
        };
        if let Some(register) = used.into_iter().find(|&register| needs_64_bits(register)) {
            return Err(Mismatch::RegisterNeeds64 { register, index });
        }
    }
    Ok(())
}
