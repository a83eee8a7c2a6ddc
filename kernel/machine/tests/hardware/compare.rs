//! How an emulated result differs from the real one, in what the manuals define.

use iced_x86::{FlowControl, Mnemonic, OpKind, RflagsBits};

use crate::forms::Case;
use crate::state::{DATA, MXCSR, ST0, STATUS_WORD, State, TAGS, XMM0, get};

const SIGBUS: u64 = 7;
const SIGSEGV: u64 = 11;
const TRAP_FLAG: u8 = 1;
const C1: u128 = 0x200;
const C2: u128 = 0x400;

fn bits_where(undefined: u32, table: &[(u32, u32)]) -> u128 {
    table.iter().filter(|(name, _)| undefined & name != 0).map(|(_, bit)| 1 << bit).sum()
}

fn shift_count(Case { instruction, before, .. }: &Case) -> u64 {
    let last = instruction.op_count() - 1;
    let is_in_cl = instruction.op_kind(last) == OpKind::Register;
    (if is_in_cl { before.registers[1] } else { instruction.immediate(last) }) % 32
}

fn first_operand_bits(case: &Case) -> u64 {
    let instruction = &case.instruction;
    let is_register = instruction.op0_kind() == OpKind::Register;
    8 * if is_register {
        instruction.op0_register().size()
    } else {
        instruction.memory_size().size()
    } as u64
}

/// Whether two 80-bit numbers are equal but for their last two bits.
fn are_close(a: u128, b: u128) -> bool {
    let rank = |bits: u128| bits >> 64 << 63 | bits & (u64::MAX >> 1) as u128;
    rank(a).abs_diff(rank(b)) <= 2
}

fn lanes_agree(a: u128, b: u128, bits: u32, agree: impl Fn(u64, u64) -> bool) -> bool {
    let lane =
        |vector: u128, index: u32| (vector >> (bits * index)) as u64 & u64::MAX >> (64 - bits);
    (0..128 / bits).map(|at| (lane(a, at), lane(b, at))).all(|(a, b)| a == b || agree(a, b))
}

fn vectors_agree(mnemonic: Mnemonic, a: u128, b: u128) -> bool {
    use Mnemonic::*;
    let single = |bits: u64| f32::from_bits(bits as u32);
    match mnemonic {
        Rcpps | Rcpss | Rsqrtps | Rsqrtss => lanes_agree(a, b, 32, |a, b| {
            (single(a) - single(b)).abs()
                <= (single(a).abs() / 2048.0).max(1.001 * f32::MIN_POSITIVE)
        }),
        // Which of several NaNs comes out is left to the maker.
        Dpps => lanes_agree(a, b, 32, |a, b| single(a).is_nan() && single(b).is_nan()),
        Dppd => {
            lanes_agree(a, b, 64, |a, b| f64::from_bits(a).is_nan() && f64::from_bits(b).is_nan())
        }
        _ => a == b,
    }
}

/// The bytes of a saved x87 state that tell of the last instruction, or of the processor.
fn unkept_bytes(case: &Case) -> std::ops::Range<usize> {
    match case.instruction.memory_size().size() {
        14 | 94 => 6..14,
        28 | 108 => 12..28,
        512 => 6..24,
        _ => 0..0,
    }
}

pub fn differences(case: &Case, bitness: u32, real: &State, ours: &State) -> Vec<String> {
    use Mnemonic::*;
    let (instruction, mnemonic) = (&case.instruction, case.instruction.mnemonic());
    let mut found = Vec::new();
    let mut check = |name: &dyn std::fmt::Display, real: u128, ours: u128| {
        if real != ours {
            found.push(format!("{name}: real {real:#x}, ours {ours:#x}"));
        }
    };
    let signal = if real.signal == SIGBUS { SIGSEGV } else { real.signal };
    // A jump to an impossible address faults at once on the CPU, and here at the next step.
    let jumps = instruction.flow_control() != FlowControl::Next;
    if jumps && signal == SIGSEGV && !(-1 << 47..1 << 47).contains(&(ours.pc as i64)) {
        return found;
    }
    if signal != 0 || ours.signal != 0 {
        check(&"signal", signal.into(), ours.signal.into());
        return found;
    }

    let mut undefined = instruction.rflags_undefined();
    match mnemonic {
        Shld | Shrd if shift_count(case) > first_operand_bits(case) => return found,
        Fyl2xp1 if (0x3ffd..0x7fff).contains(&(get(&case.before.fxsave, ST0 + 8, 2) & 0x7fff)) => {
            return found;
        }
        // Intel clears it, and AMD does not.
        Fcomi | Fcomip | Fucomi | Fucomip => undefined |= RflagsBits::C1,
        Shl | Sal | Shr if shift_count(case) >= first_operand_bits(case) => {
            undefined |= RflagsBits::CF
        }
        _ => {}
    }
    let names = [
        RflagsBits::CF,
        RflagsBits::PF,
        RflagsBits::AF,
        RflagsBits::ZF,
        RflagsBits::SF,
        RflagsBits::OF,
    ];
    let table: Vec<_> = names.into_iter().zip([0, 2, 4, 6, 7, 11]).collect();
    let defined = 0xcd5 & !bits_where(undefined, &table);
    check(&"flags", u128::from(real.flags) & defined, u128::from(ours.flags) & defined);
    check(&"pc", real.pc.into(), ours.pc.into());
    for number in 0..bitness as usize / 4 {
        let name = format_args!("register {number}");
        check(&name, real.registers[number].into(), ours.registers[number].into());
    }

    let mut data = real.data;
    if matches!(mnemonic, Pushf | Pushfd | Pushfq) {
        data[(real.registers[4] - DATA) as usize + 1] &= !TRAP_FLAG;
    }
    let mxcsr_mask = if matches!(mnemonic, Fxsave | Fxsave64) { MXCSR + 4..ST0 } else { 0..0 };
    for at in unkept_bytes(case).chain(mxcsr_mask) {
        data[case.operand + at] = ours.data[case.operand + at];
    }
    for at in (0..data.len()).step_by(16).filter(|_| data != ours.data) {
        check(&format_args!("data+{at}"), get(&data, at, 16), get(&ours.data, at, 16));
    }

    let both = |at, size| (get(&real.fxsave, at, size), get(&ours.fxsave, at, size));
    for (name, at, size) in [("control", 0, 2), ("tags", TAGS, 1), ("mxcsr", MXCSR, 4)] {
        let (real, ours) = both(at, size);
        check(&name, real, ours);
    }
    let (real_status, our_status) = both(STATUS_WORD, 2);
    let codes =
        [(RflagsBits::C0, 8), (RflagsBits::C1, 9), (RflagsBits::C2, 10), (RflagsBits::C3, 14)];
    let is_approximate =
        matches!(mnemonic, Fsin | Fcos | Fsincos | Fptan | Fpatan | F2xm1 | Fyl2x | Fyl2xp1);
    // How far a partial remainder gets is left to the maker.
    let is_partial = matches!(mnemonic, Fprem | Fprem1) && real_status & C2 != 0;
    let defined = match () {
        _ if is_partial => C2,
        _ if is_approximate => !(bits_where(undefined, &codes) | C1 | 0x30),
        _ => !bits_where(undefined, &codes),
    };
    check(&"status", real_status & defined, our_status & defined);
    for index in usize::from(is_partial)..8 {
        let (real, ours) = both(ST0 + 16 * index, 10);
        if !(is_approximate && are_close(real, ours)) {
            check(&format_args!("st{index}"), real, ours);
        }
    }
    for number in 0..bitness as usize / 4 {
        let (real, ours) = both(XMM0 + 16 * number, 16);
        if !vectors_agree(mnemonic, real, ours) {
            check(&format_args!("xmm{number}"), real, ours);
        }
    }
    found
}
