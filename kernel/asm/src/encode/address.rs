//! A memory operand as ModRM, SIB and displacement.

use iced_x86::Register;

use super::registers::number;
use super::select::holds;
use super::{Mismatch, Request, Width};
use crate::instruction::Memory;

pub struct Address {
    /// `mod` and `rm`, in place.
    pub modrm: u8,
    pub sib: Option<u8>,
    pub displacement_size: u8,
    /// REX.X and REX.B, in place.
    pub rex: u8,
    /// Uses 32-bit registers in 64-bit code.
    pub is_narrow: bool,
}

const NEEDS_SIB: u8 = 4;
const NO_INDEX: u8 = 4;
const NO_BASE: u8 = 5;

pub fn address(memory: &Memory, request: &Request) -> Result<Address, Mismatch> {
    let Memory { base, index, scale, .. } = *memory;
    let size = register_size(memory)?;
    let is_narrow = request.is_64 && size == Some(4);
    let constant = memory.displacement.constant();
    let extended = if request.is_64 && !is_narrow { 8 } else { 4 };
    if let Some(number) = constant.filter(|&number| !holds(number, 4, extended)) {
        return Err(Mismatch::DisplacementTooLarge(number));
    }
    let plain = |modrm, sib| Address { modrm, sib, displacement_size: 4, rex: 0, is_narrow };
    if base.is_ip() || (size.is_none() && !request.is_64) {
        return Ok(plain(NO_BASE, None));
    }
    let index_number = if index == Register::None { NO_INDEX } else { number(index) };
    let scale_bits = if index == Register::None { 0 } else { scale.trailing_zeros() as u8 };
    let sib = |base: u8| Some(scale_bits << 6 | (index_number & 7) << 3 | base & 7);
    let rex = index_number >> 3 << 1;
    if base == Register::None {
        return Ok(Address { rex, ..plain(NEEDS_SIB, sib(NO_BASE)) });
    }
    let base = number(base);
    let (mode, displacement_size) = match (request.wishes.displacement, constant) {
        (Width::Shortest, Some(0)) if base & 7 != NO_BASE => (0, 0),
        (Width::Shortest, Some(number)) if holds(number, 1, extended) => (1, 1),
        (Width::Exactly(1), _) => (1, 1),
        _ => (2, 4),
    };
    let needs_sib = index != Register::None || base & 7 == NEEDS_SIB;
    Ok(Address {
        modrm: mode << 6 | if needs_sib { NEEDS_SIB } else { base & 7 },
        sib: sib(base).filter(|_| needs_sib),
        displacement_size,
        rex: rex | base >> 3,
        is_narrow,
    })
}

/// Checks the registers of an address, and gives their size if there are any.
fn register_size(memory: &Memory) -> Result<Option<usize>, Mismatch> {
    let Memory { base, index, scale, .. } = *memory;
    let mut size = None;
    for register in [base, index].into_iter().filter(|&register| register != Register::None) {
        if !(register.is_gpr32() || register.is_gpr64() || register.is_ip()) {
            return Err(Mismatch::NotAnAddressRegister(register));
        }
        if size.replace(register.size()).is_some_and(|other| other != register.size()) {
            return Err(Mismatch::AddressSizesDiffer(base, index));
        }
    }
    match index {
        Register::ESP | Register::RSP => Err(Mismatch::StackPointerIndex(index)),
        _ if index.is_ip() || (base.is_ip() && index != Register::None) => Err(Mismatch::IndexedIp),
        _ if !matches!(scale, 1 | 2 | 4 | 8) => Err(Mismatch::BadScale(scale.into())),
        _ => Ok(size),
    }
}

/// The override prefix, if one is needed. GNU as leaves out one that changes nothing.
pub fn segment_prefix(memory: &Memory, request: &Request) -> Option<u8> {
    let is_stack = matches!(memory.base.full_register(), Register::RSP | Register::RBP);
    let usual = if is_stack { Register::SS } else { Register::DS };
    match memory.segment {
        segment if segment == usual && !request.is_nasm() => None,
        segment => crate::instruction::segment_prefix(segment),
    }
}
