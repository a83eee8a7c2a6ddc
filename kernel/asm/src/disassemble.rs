//! Machine code to text, written as `gcc -S` writes it.

use iced_x86::{
    Decoder, DecoderOptions, Formatter, FormatterOutput, FormatterTextKind, GasFormatter,
    Instruction, IntelFormatter, MemorySizeOptions, Mnemonic, NasmFormatter, NumberBase,
    NumberKind, OpKind, Register,
};
use program::{Syntax, Target};

/// Gives the name to show for an address (`main`, `table+8`, `printf@plt`), if it has one.
pub type SymbolLookup<'a> = &'a dyn Fn(u64) -> Option<String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembled {
    pub address: u64,
    pub length: usize,
    /// The mnemonic, one space and the operands: `movl $0, -4(%rbp)`.
    pub text: String,
    /// Where a direct jump or call goes.
    pub branch_target: Option<u64>,
}

/// The instructions in `bytes`, which lie at `address`, decoded as they are asked for.
pub fn disassemble<'a>(
    target: Target,
    syntax: Syntax,
    bytes: &'a [u8],
    address: u64,
    symbols: SymbolLookup<'a>,
) -> Box<dyn Iterator<Item = Disassembled> + 'a> {
    if target == Target::Cs107 {
        return Box::new(crate::cs107::disassemble(bytes, address, symbols));
    }
    let mut formatter = formatter(syntax);
    let decoder = Decoder::with_ip(8 * target.word() as u32, bytes, address, DecoderOptions::NONE);
    Box::new(decoder.into_iter().map(move |instruction| {
        let mut writer = Writer { text: String::new(), syntax, symbols };
        let options = formatter.options_mut();
        options.set_gas_show_mnemonic_size_suffix(takes_suffix(&instruction));
        options.set_signed_immediate_operands(instruction.mnemonic() != Mnemonic::Int);
        if instruction.is_string_instruction() {
            formatter.format_mnemonic(&instruction, &mut writer);
        } else {
            formatter.format(&instruction, &mut writer);
        }
        let branch_target = is_branch(&instruction).then(|| instruction.near_branch_target());
        Disassembled {
            address: instruction.ip(),
            length: instruction.len(),
            text: writer.text,
            branch_target,
        }
    }))
}

fn formatter(syntax: Syntax) -> Box<dyn Formatter> {
    let mut formatter: Box<dyn Formatter> = match syntax {
        Syntax::Att => Box::new(GasFormatter::new()),
        Syntax::Intel => Box::new(IntelFormatter::new()),
        Syntax::Nasm => Box::new(NasmFormatter::new()),
    };
    let options = formatter.options_mut();
    options.set_number_base(NumberBase::Decimal);

    options.set_space_after_operand_separator(true);
    options.set_show_branch_size(false);
    options.set_rip_relative_addresses(syntax != Syntax::Nasm);
    options.set_uppercase_keywords(syntax == Syntax::Intel);
    if syntax == Syntax::Intel {
        options.set_memory_size_options(MemorySizeOptions::Always);
    }

    formatter
}

fn is_branch(instruction: &Instruction) -> bool {
    matches!(instruction.op0_kind(), OpKind::NearBranch32 | OpKind::NearBranch64)
}

fn takes_suffix(instruction: &Instruction) -> bool {
    use Mnemonic::{Bswap, Call, Enter, Jmp, Leave, Nop, Ret};
    let is_conditional = instruction.condition_code() != iced_x86::ConditionCode::None;
    !is_conditional
        && !matches!(instruction.mnemonic(), Call | Jmp | Ret | Leave | Enter | Nop | Bswap)
}

/// Puts names in place of addresses, and writes large numbers in hexadecimal.
struct Writer<'a> {
    text: String,
    syntax: Syntax,
    symbols: SymbolLookup<'a>,
}

/// Smaller numbers are not taken for addresses.
const LOWEST_ADDRESS: u64 = 0x10_0000;

impl FormatterOutput for Writer<'_> {
    fn write(&mut self, text: &str, _: FormatterTextKind) {
        self.text.push_str(text);
    }

    fn write_mnemonic(&mut self, instruction: &Instruction, text: &str) {
        let is_sal = instruction.mnemonic() == Mnemonic::Shl && self.syntax != Syntax::Nasm;
        self.text.push_str(&if is_sal { text.replace("shl", "sal") } else { text.to_owned() });
    }

    fn write_number(
        &mut self,
        instruction: &Instruction,
        _: u32,
        operand: Option<u32>,
        text: &str,
        value: u64,
        _: NumberKind,
        _: FormatterTextKind,
    ) {
        let kind = operand.map(|operand| instruction.op_kind(operand));
        let is_memory = kind == Some(OpKind::Memory);
        let is_relative = is_memory && instruction.memory_base() == Register::RIP;
        let is_negative = self.text.ends_with('-');
        let address = if is_relative { instruction.ip_rel_memory_address() } else { value };
        let is_address = is_relative || (address >= LOWEST_ADDRESS && !is_negative);
        let Some(name) = is_address.then(|| (self.symbols)(address)).flatten() else {
            let is_hexadecimal = is_branch(instruction)
                || instruction.mnemonic() == Mnemonic::Int
                || (is_address && is_memory && !is_relative);
            return self.text.push_str(&if is_hexadecimal {
                format!("{value:#x}")
            } else {
                text.to_owned()
            });
        };
        if is_negative {
            self.text.pop();
            self.text.extend((self.syntax == Syntax::Intel).then_some('+'));
        }
        if self.syntax == Syntax::Intel && !is_memory && !is_branch(instruction) {
            self.text.push_str("OFFSET FLAT:");
        }
        self.text.push_str(&name);
    }
}
