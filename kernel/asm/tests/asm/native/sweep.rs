//! Every opcode, with seeded operands, is decoded and printed by iced-x86; the text must then
//! assemble to the bytes that the real assembler makes of it.

use std::collections::{BTreeMap, BTreeSet};

use asm::Options;
use iced_x86::{
    Code, CpuidFeature as Feature, Decoder, DecoderOptions, Formatter, GasFormatter, Instruction,
    IntelFormatter, MemorySizeOptions, Mnemonic, NasmFormatter, OpKind,
};
use program::{Syntax, Target};

use super::Native;
use super::features::EMULATED;
use crate::build;

/// Each instruction is padded to this size, so that the two outputs can be cut alike.
const CELL: usize = 16;
const SAMPLES_OF_A_FORM: usize = 8;
const ABOUT_THE_SYSTEM: [Feature; 4] =
    [Feature::CPUID, Feature::TSC, Feature::SYSCALL, Feature::RDRAND];

fn is_in_scope(instruction: &Instruction) -> bool {
    let is_branch = |kind| {
        use OpKind::*;
        matches!(kind, NearBranch16 | NearBranch32 | NearBranch64 | FarBranch16 | FarBranch32)
    };
    let is_far = instruction.is_call_far_indirect() || instruction.is_jmp_far_indirect();
    let is_system = instruction.op_code().may_require_cpl0()
        || instruction.op_code().must_be_cpl0()
        || matches!(
            instruction.mnemonic(),
            Mnemonic::Retf
                | Mnemonic::Arpl
                | Mnemonic::Verr
                | Mnemonic::Verw
                | Mnemonic::Pcmpestri64
                | Mnemonic::Pcmpestrm64
        );
    let is_left_out = instruction.is_invalid()
        || is_far
        || is_system
        || instruction.op_code().is_reserved_nop()
        || instruction.op_kinds().any(is_branch);
    !is_left_out
        && instruction
            .cpuid_features()
            .iter()
            .all(|feature| EMULATED.contains(feature) || ABOUT_THE_SYSTEM.contains(feature))
}

fn samples(target: Target) -> BTreeMap<Code, Vec<Instruction>> {
    let mut random = Random(1);
    let mut found = BTreeMap::<Code, Vec<Instruction>>::new();
    let prefixes: [&[u8]; 5] = [&[], &[0x66], &[0xf2], &[0xf3], &[0x66, 0xf2]];
    let escapes: [&[u8]; 5] = [&[], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a], &[0xc4]];
    for (prefix, escape) in prefixes.into_iter().flat_map(|prefix| escapes.map(|it| (prefix, it))) {
        let tries = if prefix.is_empty() || escape.len() < 2 { 256 * 256 } else { 256 * 24 };
        for attempt in 0..tries {
            let mut bytes =
                Vec::from_iter(random.pick(&[None, None, None, None, None, Some(0x64)]));
            let is_64 = target == Target::X86_64;
            bytes.extend((is_64 && random.next().is_multiple_of(12)).then_some(0x67));
            bytes.extend(prefix);
            bytes.extend(
                (is_64 && !random.next().is_multiple_of(3))
                    .then(|| 0x40 | random.next() as u8 & 15),
            );
            bytes.extend(escape);
            if escape == [0xc4] {
                bytes.extend([
                    random.next() as u8 & 0xe0 | random.pick(&[1, 2, 3]),
                    random.next() as u8 | random.pick(&[0, 0x78]),
                ]);
            }
            bytes.extend([attempt as u8, (attempt / 256 * 83) as u8, random.next() as u8]);
            let usual = random.pick(&[0, 0, 0xff]);
            bytes
                .extend((0..10).map(|_| random.pick(&[usual, usual, usual, usual, 1, 0x7f, 0x80])));
            let instruction =
                Decoder::new(8 * target.word() as u32, &bytes, DecoderOptions::NONE).decode();
            // In 32-bit code this prefix selects 16-bit addresses, which we refuse.
            let has_narrow_address = !is_64 && bytes[..instruction.len()].contains(&0x67);
            if is_in_scope(&instruction) && !has_narrow_address {
                let kept = found.entry(instruction.code()).or_default();
                // Later finds push out earlier ones, so that the samples are spread.
                match kept.len() {
                    SAMPLES_OF_A_FORM => {
                        kept[random.next() as usize % SAMPLES_OF_A_FORM] = instruction
                    }
                    _ => kept.push(instruction),
                }
            }
        }
    }
    found
}

fn lines(syntax: Syntax, target: Target) -> BTreeMap<String, Code> {
    let mut formatter: Box<dyn Formatter> = match syntax {
        Syntax::Att => Box::new(GasFormatter::new()),
        Syntax::Intel => Box::new(IntelFormatter::new()),
        Syntax::Nasm => Box::new(NasmFormatter::new()),
    };
    let mut random = Random(2);
    let mut lines = BTreeMap::new();
    for mut instruction in samples(target).into_values().flatten() {
        if !instruction.is_string_instruction() {
            instruction.set_has_repe_prefix(false);
            instruction.set_has_repne_prefix(false);
        }
        let options = formatter.options_mut();
        options.set_hex_prefix("0x");
        options.set_hex_suffix("");
        options.set_rip_relative_addresses(true);
        options.set_signed_immediate_operands(random.pick(&[true, false]));
        options.set_gas_show_mnemonic_size_suffix(random.pick(&[true, false]));
        options.set_memory_size_options(
            random.pick(&[MemorySizeOptions::Always, MemorySizeOptions::Default]),
        );
        let mut line = String::new();
        formatter.format(&instruction, &mut line);
        // Prefixes that change nothing are printed as words which no program has.
        const IDLE: [&str; 11] =
            ["retw", "a32", "o16", "o32", "o64", "rex", "addr32", "data16", "data32", "fs", "gs"];
        let first = line.split([' ', '.']).next().unwrap();
        if !IDLE.contains(&first) && !line.ends_with("to st0") && !line.contains("[a32") {
            lines.insert(line, instruction.code());
        }
    }
    lines
}

fn program(lines: &[(String, Code)], syntax: Syntax) -> String {
    let (header, padding) = match syntax {
        Syntax::Att => (".text", "; .balign 16, 0xcc\n"),
        Syntax::Intel => (".intel_syntax noprefix", "; .balign 16, 0xcc\n"),
        Syntax::Nasm => ("section .text", "\nalign 16, int3\n"),
    };
    format!("{header}\n{}", lines.iter().flat_map(|(line, _)| [line, padding]).collect::<String>())
}

fn check(syntax: Syntax, target: Target, at_least: usize) {
    let mut lines = Vec::from_iter(lines(syntax, target));
    let step = if syntax == Syntax::Nasm { 2 } else { 1 };
    // iced prints some things that the real assemblers refuse or doubt; those are no test.
    let native = loop {
        let (native, messages) = Native::assemble(&program(&lines, syntax), syntax, target);
        let number =
            |message: &str| Some((message.split(':').nth(1)?.parse::<usize>().ok()? - 2) / step);
        let refused: BTreeSet<usize> = messages.lines().filter_map(number).collect();
        if refused.is_empty() {
            break native.unwrap_or_else(|| panic!("{messages}"));
        }
        let mut indices = 0..;
        lines.retain(|_| !refused.contains(&indices.next().unwrap()));
    };
    let options = Options { target: Some(target), syntax: Some(syntax), ..Options::default() };
    let mut wrong = Vec::new();
    for (line, expected) in lines.iter().zip(native.section(".text").chunks(CELL)) {
        let built = build(&program(std::slice::from_ref(line), syntax), &options);
        let ours = built.value.map(|mut it| it.object.sections.swap_remove(0).bytes);
        if ours.as_deref() != Some(expected) {
            let hex = |bytes: &[u8]| format!("{bytes:02x?}").replace(", cc", "").replace(", ", "");
            let message = built.diagnostics.first().map_or("", |it| &it.message);
            wrong.push(format!(
                "{}: {} not {} {message}",
                line.0,
                hex(expected),
                hex(&ours.unwrap_or_default())
            ));
        }
    }
    let forms = lines.iter().map(|line| line.1).collect::<BTreeSet<_>>().len();
    println!("{syntax:?} on {target}: {} instructions of {forms} forms", lines.len());
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(forms >= at_least, "only {forms} forms were tried");
}

#[test]
fn att() {
    check(Syntax::Att, Target::X86_64, 900);
    check(Syntax::Att, Target::I386, 700);
}

#[test]
fn intel() {
    check(Syntax::Intel, Target::X86_64, 900);
    check(Syntax::Intel, Target::I386, 700);
}

#[test]
fn nasm() {
    check(Syntax::Nasm, Target::X86_64, 900);
    check(Syntax::Nasm, Target::I386, 700);
}

/// A small seeded generator, so that every run tries the same cases.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0 >> 33
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next() as usize % choices.len()]
    }
}
