//! Turns iced-x86's `op_code_info` into static tables. iced builds its own at first use, which
//! takes longer than a whole cell may.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use iced_x86::{
    Code, EncodingKind, MandatoryPrefix, Mnemonic, OpCodeInfo, OpCodeOperandKind, OpCodeTableKind,
    Register,
};

#[expect(dead_code, reason = "most fields are only printed here")]
#[path = "src/encode/form.rs"]
mod form;

use form::{Class, Field, Form, Slot};

fn main() {
    println!("cargo::rerun-if-changed=src/encode/form.rs");
    let mut by_mnemonic = BTreeMap::<Mnemonic, Vec<Form>>::new();
    for info in Code::values().map(Code::op_code).filter(|info| is_wanted(info)) {
        by_mnemonic.entry(info.mnemonic()).or_default().extend(form_of(info));
    }
    by_mnemonic.retain(|_, forms| !forms.is_empty());
    by_mnemonic.values_mut().for_each(|forms| rank(forms));
    let folder = std::env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    let text = tables(&by_mnemonic).expect("a string takes any text");
    std::fs::write(Path::new(&folder).join("tables.rs"), text).expect("OUT_DIR is writable");
}

/// Leaves out other makers' instructions, far branches and 16-bit addressing.
fn is_wanted(info: &OpCodeInfo) -> bool {
    let is_far = matches!(info.mnemonic(), Mnemonic::Call | Mnemonic::Jmp)
        && info.op0_kind() == OpCodeOperandKind::mem;
    let is_loop = matches!(info.mnemonic(), Mnemonic::Loop | Mnemonic::Loope | Mnemonic::Loopne);
    info.is_instruction()
        && matches!(info.encoding(), EncodingKind::Legacy | EncodingKind::VEX)
        && (info.mode32() || info.mode64())
        && info.decoder_option() == 0
        && !info.is_reserved_nop()
        && !is_far
        && !(is_loop && info.address_size() != info.operand_size())
}

fn form_of(info: &OpCodeInfo) -> Option<Form> {
    let mut slots = [Slot::None; 4];
    let written = written_operands(info);
    if written.len() > slots.len() {
        return None;
    }
    for (slot, &kind) in slots.iter_mut().zip(written) {
        *slot = slot_of(kind, info)?;
    }
    let operand_size = (info.operand_size() / 8) as u8;
    let memory_size = info.memory_size().size() as u16;
    let register_size = slots.iter().find_map(|slot| slot.integer_size());
    let suffix_size = match register_size {
        _ if info.mnemonic() == Mnemonic::Crc32 => memory_size,
        _ if operand_size != 0 => operand_size.into(),
        _ if info.mnemonic() == Mnemonic::Out => 1,
        Some(size) => size.into(),
        None => memory_size,
    };
    let is_vex = info.encoding() == EncodingKind::VEX;
    let is_sized_for_64 = info.default_op_size64() || info.force_op_size64();
    Some(Form {
        slots,
        count: written.len() as u8,
        in_32: info.mode32(),
        in_64: info.mode64(),
        operand_size,
        address_size: (info.address_size() / 8) as u8,
        memory_size,
        suffix_size,
        only_by_suffix: false,
        wide: if is_vex { info.w() == 1 } else { operand_size == 8 && !is_sized_for_64 },
        vex_length: is_vex.then_some(info.l() as u8),
        waits: info.fwait(),
        lockable: info.can_use_lock_prefix(),
        prefix: match info.mandatory_prefix() {
            MandatoryPrefix::P66 => 0x66,
            MandatoryPrefix::PF3 => 0xf3,
            MandatoryPrefix::PF2 => 0xf2,
            _ => 0,
        },
        map: match info.table() {
            OpCodeTableKind::Normal => 0,
            OpCodeTableKind::T0F => 1,
            OpCodeTableKind::T0F38 => 2,
            OpCodeTableKind::T0F3A => 3,
            _ => return None,
        },
        opcode: info.op_code() as u16,
        opcode_length: info.op_code_len() as u8,
        group: u8::try_from(info.group_index()).ok(),
    })
}

/// String instructions and the like name their memory only for show.
fn written_operands(info: &OpCodeInfo) -> &[OpCodeOperandKind] {
    use OpCodeOperandKind::{es_rDI, seg_rBX_al, seg_rDI, seg_rSI};
    match info.op_kinds() {
        [seg_rDI, rest @ ..] => rest,
        kinds if kinds.iter().any(|kind| matches!(kind, seg_rSI | es_rDI | seg_rBX_al)) => &[],
        kinds => kinds,
    }
}

fn slot_of(kind: OpCodeOperandKind, info: &OpCodeInfo) -> Option<Slot> {
    use OpCodeOperandKind as Kind;
    let immediate = |bytes, extended| Slot::Immediate { bytes, extended };
    Some(match kind {
        Kind::mem => Slot::Memory,
        Kind::mem_offs => Slot::MemoryOffset,
        Kind::imm8_const_1 => Slot::One,
        Kind::imm8 => immediate(1, 1),
        Kind::imm8sex16 => immediate(1, 2),
        Kind::imm8sex32 => immediate(1, 4),
        Kind::imm8sex64 => immediate(1, 8),
        Kind::imm16 => immediate(2, 2),
        Kind::imm32 => immediate(4, 4),
        Kind::imm32sex64 => immediate(4, 8),
        Kind::imm64 => immediate(8, 8),
        Kind::br32_1 | Kind::br64_1 => Slot::Branch(1),
        Kind::br32_4 | Kind::br64_4 | Kind::xbegin_4 => Slot::Branch(4),
        Kind::sti_opcode => Slot::Register(Class::Float, Field::Opcode),
        // The other kinds are a register's name, or a class and where it is encoded.
        _ => {
            let name = format!("{kind:?}");
            let Some((class, field)) = name.split_once('_') else {
                return Register::values().find(|&r| name_of(r) == name).map(Slot::Fixed);
            };
            let class = match class {
                "r8" => Class::Byte,
                "r16" => Class::Word,
                "r32" => Class::Long,
                "r64" => Class::Quad,
                "seg" => Class::Segment,
                "cr" => Class::Control,
                "dr" => Class::Debug,
                "mm" => Class::Mmx,
                "xmm" => Class::Xmm,
                "ymm" => Class::Ymm,
                _ => return None,
            };
            match field {
                "or_mem" => Slot::RegisterOrMemory(class),
                "reg" => Slot::Register(class, Field::Reg),
                "rm" if !info.is_rm_group() => Slot::Register(class, Field::Rm),
                "opcode" => Slot::Register(class, Field::Opcode),
                "vvvv" => Slot::Register(class, Field::Vvvv),
                "is4" => Slot::Register(class, Field::Is4),
                _ => return None,
            }
        }
    })
}

impl Slot {
    /// The size of the general register that fits here.
    fn integer_size(self) -> Option<u8> {
        match self {
            Slot::Register(class, _) | Slot::RegisterOrMemory(class) => match class {
                Class::Byte => Some(1),
                Class::Word => Some(2),
                Class::Long => Some(4),
                Class::Quad => Some(8),
                _ => None,
            },
            Slot::Fixed(register) if register.is_gpr() => Some(register.size() as u8),
            _ => None,
        }
    }
}

/// Puts the shortest form first, so that the first that fits is the one assemblers take.
fn rank(forms: &mut [Form]) {
    let sizes: Vec<u8> = forms.iter().map(|form| form.operand_size).collect();
    for form in forms.iter_mut() {
        let shows_size = form.slots.iter().any(|slot| slot.integer_size().is_some());
        let is_unusual = form.operand_size == 2 || form.wide;
        let has_usual = sizes.iter().any(|&size| size > 2 && size != form.operand_size);
        form.only_by_suffix = is_unusual && has_usual && !shows_size;
    }
    forms.sort_by_key(|form| {
        let immediates = form.slots.iter().map(|slot| match *slot {
            Slot::Immediate { bytes, .. } | Slot::Branch(bytes) => bytes,
            _ => 0,
        });
        let immediates: u8 = immediates.sum();
        let length = form.map.min(2) + form.opcode_length + u8::from(form.has_modrm());
        (length + u8::from(form.wide) + immediates, immediates)
    });
}

fn name_of(item: impl std::fmt::Debug) -> String {
    format!("{item:?}").to_lowercase()
}

fn tables(by_mnemonic: &BTreeMap<Mnemonic, Vec<Form>>) -> Result<String, std::fmt::Error> {
    let mut text = String::from("static FORMS: &[Form] = &[\n");
    let mut firsts = vec![0];
    for mnemonic in Mnemonic::values() {
        let forms = by_mnemonic.get(&mnemonic).map_or(&[][..], Vec::as_slice);
        firsts.push(firsts[firsts.len() - 1] + forms.len());
        for form in forms {
            let slots = form.slots.map(|slot| match slot {
                Slot::Register(class, field) => {
                    format!("Register(Class::{class:?}, Field::{field:?})")
                }
                Slot::RegisterOrMemory(class) => format!("RegisterOrMemory(Class::{class:?})"),
                Slot::Fixed(register) => format!("Fixed(Register::{register:?})"),
                _ => format!("{slot:?}"),
            });
            let slots = format!("[Slot::{}]", slots.join(", Slot::"));
            writeln!(
                text,
                "{},",
                format!("{form:?}").replace(&format!("{:?}", form.slots), &slots)
            )?;
        }
    }
    writeln!(text, "];\nstatic FIRST_FORMS: &[u16] = &{firsts:?};")?;
    let is_named = |register: &Register| {
        !(*register == Register::None || register.is_k() || name_of(register).starts_with("dont"))
    };
    let registers = Register::values().filter(is_named).filter(|r| !(r.is_tr() || r.is_bnd()));
    name_table(&mut text, "Mnemonic", by_mnemonic.keys().map(|m| (name_of(m), *m)))?;
    // iced says `r8l` where assemblers say `r8b`.
    let register_name = |register: Register| match name_of(register) {
        name if register >= Register::R8L && register <= Register::R15L => name.replace('l', "b"),
        name => name,
    };
    name_table(&mut text, "Register", registers.map(|r| (register_name(r), r)))?;
    Ok(text)
}

fn name_table<T: std::fmt::Debug>(
    text: &mut String,
    kind: &str,
    entries: impl Iterator<Item = (String, T)>,
) -> std::fmt::Result {
    writeln!(text, "static {}S: &[(&str, {kind})] = &[", kind.to_uppercase())?;
    for (name, item) in entries.collect::<BTreeMap<_, _>>() {
        writeln!(text, "({name:?}, {kind}::{item:?}),")?;
    }
    writeln!(text, "];")
}
