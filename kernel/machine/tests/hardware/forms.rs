//! Which instruction forms are tested, and random instances of each with a state to run in.

use iced_x86::{
    Code, Decoder, DecoderOptions, Encoder, EncodingKind, Instruction, InstructionInfoFactory,
    MandatoryPrefix, MemorySize, Mnemonic, OpCodeOperandKind, OpCodeTableKind, OpKind, Register,
};

use crate::features::EMULATED;
use crate::operands::Random;
use crate::state::{CODE, DATA, DATA_SIZE, MXCSR, ST0, STATUS_WORD, State, TAGS, XMM0, put};

pub struct Case {
    pub instruction: Instruction,
    pub before: State,
    /// Where in the data the memory operand is.
    pub operand: usize,
}

/// Forms whose result depends on the system: on its segments, its kernel or its processor's name.
fn is_about_the_system(code: Code) -> bool {
    use Mnemonic::*;
    use OpCodeOperandKind::{cs, ds, es, fs, gs, seg_reg, ss};
    let names_segment = |kind: &_| matches!(kind, seg_reg | es | cs | ss | ds | fs | gs);
    let is_far = code.is_call_far()
        || code.is_jmp_far()
        || code.is_call_far_indirect()
        || code.is_jmp_far_indirect();
    is_far
        || code.op_code().is_privileged()
        || code.op_code().op_kinds().iter().any(names_segment)
        || [
            Cpuid, Int, Int1, Int3, Into, Iret, Iretd, Iretq, Retf, Lds, Les, Lfs, Lgs, Lss, Arpl,
            Lar, Lsl, Verr, Verw, Sgdt, Sidt, Sldt, Smsw, Str,
        ]
        .contains(&code.mnemonic())
}

/// Every form that iced-x86 tells apart, but for those with 16-bit addresses or jumps.
pub fn forms(bitness: u32) -> Vec<Code> {
    let is_tested = |code: &Code| {
        let form = code.op_code();
        let jumps = code.flow_control() != iced_x86::FlowControl::Next;
        let moves_frame = matches!(code.mnemonic(), Mnemonic::Enter | Mnemonic::Leave);
        form.is_instruction()
            && if bitness == 64 { form.intel_decoder64() } else { form.intel_decoder32() }
            && form.decoder_option() == 0
            && !form.fwait()
            && !form.is_reserved_nop()
            && form.address_size() != 16
            && !(form.operand_size() == 16
                && (jumps || moves_frame || code.mnemonic() == Mnemonic::Bswap))
            && code.cpuid_features().iter().all(|feature| EMULATED.contains(feature))
            && !is_about_the_system(*code)
    };
    Code::values().filter(is_tested).collect()
}

/// The form's opcode, with random bits wherever it leaves a choice. They may spell another form.
fn random_bytes(code: Code, bitness: u32, random: &mut Random) -> Vec<u8> {
    let form = code.op_code();
    let (table, escape): (u8, &[u8]) = match form.table() {
        OpCodeTableKind::T0F => (1, &[0x0f]),
        OpCodeTableKind::T0F38 => (2, &[0x0f, 0x38]),
        OpCodeTableKind::T0F3A => (3, &[0x0f, 0x3a]),
        _ => (0, &[]),
    };
    let prefixes = [MandatoryPrefix::P66, MandatoryPrefix::PF3, MandatoryPrefix::PF2];
    let prefix = prefixes.iter().position(|&it| it == form.mandatory_prefix());
    let mut bytes = Vec::new();
    if form.encoding() == EncodingKind::VEX {
        let unused_register = if random.one_in(2) { 0x78 } else { 0 };
        let last =
            random.next() as u8 & 0xf8 | unused_register | prefix.map_or(0, |it| it as u8 + 1);
        bytes.extend([0xc4, random.next() as u8 & 0xe0 | table, last]);
    } else {
        let is_short = form.address_size() == 32 || form.address_size() == 0 && random.one_in(12);
        bytes.extend((bitness == 64 && is_short).then_some(0x67));
        bytes.extend((form.operand_size() == 16).then_some(0x66));
        bytes.extend((form.can_use_lock_prefix() && random.one_in(8)).then_some(0xf0));
        if code.is_string_instruction() && random.one_in(2) {
            bytes.push(if form.can_use_repne_prefix() { random.pick(&[0xf2, 0xf3]) } else { 0xf3 });
        }
        bytes.extend(prefix.map(|index| [0x66, 0xf3, 0xf2][index]));
        bytes.extend((bitness == 64 && random.one_in(2)).then(|| 0x40 | random.below(16) as u8));
        bytes.extend(escape);
    }
    bytes.extend(&form.op_code().to_be_bytes()[4 - form.op_code_len() as usize..]);
    if random.one_in(2) {
        *bytes.last_mut().unwrap() |= random.below(8) as u8;
    }
    if random.one_in(3) {
        bytes.push(0xc0 | random.next() as u8);
    } else if !random.one_in(4) {
        bytes.push(random.next() as u8);
    }
    bytes.extend([random.integer(), random.integer()].map(u64::to_le_bytes).as_flattened());
    bytes
}

fn random_instruction(code: Code, bitness: u32, random: &mut Random) -> Instruction {
    let attempt = |_| {
        let bytes = random_bytes(code, bitness, random);
        let instruction = Decoder::with_ip(bitness, &bytes, CODE, DecoderOptions::NONE).decode();
        let (base, index) = (instruction.memory_base(), instruction.memory_index());
        let is_solvable = index == Register::None || index != base;
        let moves_stack =
            instruction.is_stack_instruction() && base.full_register() == Register::RSP;
        (instruction.code() == code && is_solvable && !moves_stack).then_some(instruction)
    };
    (0..100_000).find_map(attempt).unwrap_or_else(|| panic!("no encoding found for {code:?}"))
}

fn random_state(instruction: &Instruction, bitness: u32, random: &mut Random) -> State {
    let mut state = State {
        fxsave: [0; 512],
        data: [0; DATA_SIZE],
        code: [0; 16],
        registers: [0; 16],
        pc: CODE,
        flags: random.next() & 0xcd5 | 0x202,
        signal: 0,
    };
    for at in (0..DATA_SIZE).step_by(8) {
        put(&mut state.data, at, 8, random.next().into());
    }
    let common = random.integer();
    for register in &mut state.registers[..bitness as usize / 4] {
        *register =
            if random.one_in(5) { common } else { random.integer() } & u64::MAX >> (64 - bitness);
    }

    // Exceptions stay masked; every other mode is varied.
    let mut sometimes =
        |bits: u64| u128::from(if random.one_in(2) { random.next() & bits } else { 0 });
    let (control, mxcsr) =
        (0x037f ^ sometimes(0x0f00), 0x1f80 | sometimes(0xe040) | sometimes(0x3f));
    put(&mut state.fxsave, 0, 2, control);
    put(&mut state.fxsave, MXCSR, 4, mxcsr);
    let top = random.below(8) as u32;
    put(
        &mut state.fxsave,
        STATUS_WORD,
        2,
        u128::from(random.next() & 0x4700 | u64::from(top) << 11),
    );
    let names_st7 =
        (0..instruction.op_count()).any(|op| instruction.op_register(op) == Register::ST7);
    let usual = if names_st7 { 0xff } else { 0x7f };
    let occupied = if random.one_in(8) { random.next() as u8 } else { usual };
    state.fxsave[TAGS] = occupied.rotate_left(top);
    for at in (ST0..XMM0).step_by(16) {
        put(&mut state.fxsave, at, 10, random.extended());
    }
    let element = instruction.op_code().memory_size().element_type();
    for op in 0..instruction.op_count() {
        match instruction.op_register(op) {
            register if register.is_xmm() => {
                put(&mut state.fxsave, XMM0 + 16 * register.number(), 16, random.vector(element));
            }
            register if register.is_mm() => {
                let at = ST0 + 16 * ((register.number() + 8 - top as usize) % 8);
                put(&mut state.fxsave, at, 8, random.vector(element));
            }
            _ => {}
        }
    }
    if random.one_in(2) {
        put(&mut state.fxsave, XMM0, 16, random.vector(element));
    }
    state
}

/// Sets the base register, or else the displacement, so that the operand is at `address`.
fn aim(instruction: &mut Instruction, registers: &mut [u64; 16], bitness: u32, address: u64) {
    let (base, index) = (instruction.memory_base(), instruction.memory_index());
    let mut scaled = 0;
    if index.is_gpr() {
        let index = &mut registers[index.full_register().number()];
        *index %= if base.is_gpr() { u64::MAX } else { 4096 };
        scaled = index.wrapping_mul(instruction.memory_index_scale().into());
    }
    let rest = address.wrapping_sub(scaled);
    if base.is_gpr() {
        let value = rest.wrapping_sub(instruction.memory_displacement64());
        registers[base.number()] = value & u64::MAX >> (64 - bitness);
    } else {
        instruction.set_memory_displacement64(rest);
    }
}

pub fn random_case(code: Code, bitness: u32, random: &mut Random) -> Case {
    let mut instruction = random_instruction(code, bitness, random);
    let mut before = random_state(&instruction, bitness, random);
    let is_bit_test =
        matches!(code.mnemonic(), Mnemonic::Bt | Mnemonic::Btc | Mnemonic::Btr | Mnemonic::Bts);
    let has_operand = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    if is_bit_test && has_operand && instruction.op1_kind() == OpKind::Register {
        let index = instruction.op1_register().full_register();
        if index == instruction.memory_base().full_register() || instruction.memory_index().is_gpr()
        {
            return random_case(code, bitness, random);
        }
        before.registers[index.number()] =
            random.below(2000).wrapping_sub(1000) & u64::MAX >> (64 - bitness);
    }
    for implied in InstructionInfoFactory::new().info(&instruction).used_memory() {
        if implied.base().is_gpr() {
            before.registers[implied.base().number()] = DATA + 320 + 8 * random.below(20);
        }
    }
    if matches!(code.mnemonic(), Mnemonic::Popfd | Mnemonic::Popfq) {
        // Alignment checking would stop the harness itself.
        before.data[(before.registers[4] - DATA) as usize + 2] &= !4;
    }
    if code.mnemonic() == Mnemonic::Enter {
        instruction.set_immediate16(random.below(64) as u16);
    }
    let operand = 144 + if random.one_in(8) { random.below(16) } else { 0 } as usize;
    if has_operand && code != Code::Xlat_m8 {
        aim(&mut instruction, &mut before.registers, bitness, DATA + operand as u64);
        let value = match instruction.memory_size() {
            MemorySize::UInt32 if code.mnemonic() == Mnemonic::Ldmxcsr => {
                random.below(0x11000).into()
            }
            size if size.size() <= 8 && random.one_in(6) => before.registers[0].into(),
            size => random.vector(size.element_type()),
        };
        put(&mut before.data, operand, 16, value);
        put(&mut before.data, operand + MXCSR, 4, random.below(0x10000).into());
    }

    let mut encoder = Encoder::new(bitness);
    // Without its idle prefixes, a short jump may no longer reach.
    let Ok(length) = encoder.encode(&instruction, CODE) else {
        return random_case(code, bitness, random);
    };
    before.code[..length].copy_from_slice(&encoder.take_buffer());
    Case { instruction, before, operand }
}
