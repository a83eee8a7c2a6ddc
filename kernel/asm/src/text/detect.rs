//! Tells from the text which dialect it is in, and which target it is for.

use iced_x86::{Mnemonic, Register};
use program::{Syntax, Target};

use super::lexer::{Kind, Token, Tokens};
use super::{intel, mnemonic, nasm};
use crate::encode::needs_64_bits;
use crate::encode::tables::{forms, register_named};
use crate::instruction::{Instruction, Operand};

/// The dialect shows long before this many lines.
const LINES_READ: usize = 2000;
const CLEAR_LEAD: usize = 50;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub syntax: Syntax,
    /// Names no section and exports nothing: a fragment, or a filtered listing.
    pub is_bare: bool,
    /// C's names start with an underscore.
    pub is_macho: bool,
    /// Has `.intel_syntax`, and so is in AT&T syntax up to there.
    pub declares_intel: bool,
}

/// How many statements speak for each thing.
#[derive(Default)]
struct Votes {
    att: usize,
    intel_order: usize,
    gnu: usize,
    nasm: usize,
    semicolons: usize,
    hashes: usize,
}

impl Style {
    /// Intel syntax that does not say so was not written for GNU as.
    pub fn has_semicolon_comments(self) -> bool {
        self.syntax == Syntax::Intel && !self.declares_intel
    }

    pub fn of(text: &str, chosen: Option<Syntax>) -> Style {
        let starts_line = |words: &[&str]| {
            text.lines().any(|line| {
                let line = line.trim_start().trim_start_matches('[').as_bytes();
                words.iter().any(|word| match line.split_at_checked(word.len()) {
                    Some((start, rest)) => {
                        start.eq_ignore_ascii_case(word.as_bytes())
                            && rest.first().is_none_or(|next| {
                                !next.is_ascii_alphanumeric() && !b"_:".contains(next)
                            })
                    }
                    None => false,
                })
            })
        };
        let declares_intel = text.contains(".intel_syntax") && starts_line(&[".intel_syntax"]);
        let syntax = match chosen {
            _ if declares_intel => Syntax::Intel,
            Some(chosen) => chosen,
            None => Votes::of(text).syntax(),
        };
        let structure = [
            "section",
            "segment",
            "global",
            "%include",
            ".section",
            ".text",
            ".data",
            ".bss",
            ".globl",
            ".global",
            ".pushsection",
            ".include",
        ];
        let defines = |name: &str| {
            text.contains(name) && text.lines().any(|line| line.trim_start().starts_with(name))
        };
        Style {
            syntax,
            is_bare: !starts_line(&structure),
            is_macho: (text.contains("__TEXT,") && starts_line(&[".section"]))
                || (defines("_main:") && !defines("main:") && !defines("_start:")),
            declares_intel,
        }
    }
}

impl Votes {
    fn of(text: &str) -> Votes {
        let mut votes = Votes::default();
        let mut in_comment = false;
        for line in text.lines().take(LINES_READ) {
            let code = line.split([';', '#', '"']).next().unwrap_or_default();
            if in_comment || code.contains("/*") {
                in_comment = !line.contains("*/");
                votes.hashes += 1;
            } else {
                votes.semicolons += usize::from(line[code.len()..].starts_with(';'));
                votes.hashes += usize::from(line[code.len()..].starts_with('#'));
                votes.count(code.split("//").next().unwrap_or_default());
            }
            if votes.att.abs_diff(votes.intel_order) > CLEAR_LEAD && votes.gnu + votes.nasm > 0 {
                break;
            }
        }
        votes
    }

    fn count(&mut self, code: &str) {
        let mut tokens = Tokens::new(code, Syntax::Att);
        while tokens.peek_second().is(":") {
            self.gnu += usize::from(tokens.peek().kind == Kind::Number);
            tokens.nth(1);
        }
        let (first, second) = (tokens.advance(), tokens.peek());
        self.gnu += usize::from(
            second.kind == Kind::Number
                && second.text.ends_with('f')
                && !second.text.starts_with("0x")
                && first.text.starts_with(['j', 'c']),
        );
        let lower = first.text.to_ascii_lowercase();
        let is_percent_word = first.is("%") && second.kind == Kind::Name;
        if nasm::is_directive(&lower) || is_percent_word || first.is("[") {
            self.nasm += 1;
        } else if nasm::is_data_directive(&second.text.to_ascii_lowercase())
            && (!lower.starts_with('.') || !super::gnu::is_directive(&lower))
            && mnemonic::resolve(&lower, Syntax::Att).is_none()
        {
            self.nasm += 1;
        } else if super::gnu::is_directive(&lower) || second.is("=") {
            self.gnu += 1;
        } else if first.kind == Kind::Name {
            let is_att = mnemonic::resolve(&lower, Syntax::Nasm).is_none()
                && mnemonic::resolve(&lower, Syntax::Att).is_some();
            self.count_operands(is_att, &tokens.collect::<Vec<_>>());
        }
    }

    fn count_operands(&mut self, has_att_mnemonic: bool, tokens: &[Token]) {
        let is_register = |token: &Token| register_named(token.text).is_some();
        let has_sigil = |pair: &[Token]| {
            let is_value = pair[1].kind != Kind::Punctuation && pair[1].start == pair[0].end();
            (pair[0].is("%") && is_register(&pair[1])) || (pair[0].is("$") && is_value)
        };
        let has = |word: &str| tokens.iter().any(|token| token.is(word));
        let is_sized = tokens.iter().any(|token| intel::size_named(token.text).is_some());
        let is_number = matches!(tokens, [only] if only.kind == Kind::Number && !only.text.ends_with(['b', 'f']));
        let is_bare = is_number || (tokens.iter().any(is_register) && !has("%"));
        if (has("[") && !has("%")) || (is_bare && !has_att_mnemonic) {
            self.intel_order += 1;
        } else if has_att_mnemonic || tokens.windows(2).any(has_sigil) {
            self.att += 1;
            return;
        }
        let has_offset =
            tokens.windows(2).any(|pair| pair[0].is("offset") && pair[1].kind == Kind::Name);
        if (is_sized && has("ptr") && !has_bracketed(tokens, "ptr")) || has_offset || has("rip") {
            self.gnu += 1;
            self.intel_order += 1;
        } else if (is_sized && tokens.len() > 1) || has("wrt") || (has("rel") && has("[")) {
            self.nasm += 1;
        }
    }

    fn syntax(&self) -> Syntax {
        if self.att > self.intel_order && self.att > self.nasm {
            Syntax::Att
        } else if self.nasm > self.gnu {
            Syntax::Nasm
        } else if self.intel_order == 0 {
            if self.gnu == 0 && self.semicolons > self.hashes { Syntax::Nasm } else { Syntax::Att }
        } else if self.gnu > 0 || self.hashes > self.semicolons {
            Syntax::Intel
        } else {
            Syntax::Nasm
        }
    }
}

/// Whether the word is a variable's name, as in `qword [ptr]`.
fn has_bracketed(tokens: &[Token], word: &str) -> bool {
    tokens
        .iter()
        .take_while(|token| !token.is(word))
        .last()
        .is_some_and(|before| intel::size_named(before.text).is_none())
}

/// How many instructions belong in each mode.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    for_32: usize,
    for_64: usize,
    /// By `bits` or `.code32`.
    pub declared: Option<Target>,
}

impl Evidence {
    pub fn note(&mut self, Instruction { mnemonic, operands, .. }: &Instruction, size: u16) {
        let registers = operands.iter().flat_map(|operand| match *operand {
            Operand::Register(register) => [register, Register::None],
            Operand::Memory(memory) => [memory.base, memory.index],
            Operand::Immediate(_) => [Register::None; 2],
        });
        let forms = forms(*mnemonic);
        let uses_word =
            matches!(mnemonic, Mnemonic::Push | Mnemonic::Pop | Mnemonic::Call | Mnemonic::Jmp);
        let is_narrow = |operand: &Operand| match *operand {
            Operand::Register(register) => {
                register == Register::ESP || (uses_word && register.is_gpr32())
            }
            Operand::Memory(memory) => {
                let has_narrow_address = memory.base.is_gpr32() || memory.index.is_gpr32();
                (has_narrow_address && *mnemonic != Mnemonic::Lea)
                    || (uses_word && memory.size == 4)
            }
            Operand::Immediate(value) => {
                *mnemonic == Mnemonic::Int && value.constant() == Some(0x80)
            }
        };
        let has_wide_suffix = size == 8 && forms.iter().any(|form| form.operand_size == 8);
        let is_stack_work = uses_word || matches!(mnemonic, Mnemonic::Ret | Mnemonic::Leave);
        if registers.into_iter().any(needs_64_bits)
            || has_wide_suffix
            || *mnemonic == Mnemonic::Syscall
            || forms.iter().all(|form| !form.in_32)
        {
            self.for_64 += 1;
        } else if operands.iter().any(is_narrow)
            || (is_stack_work && size == 4)
            || forms.iter().all(|form| !form.in_64)
        {
            self.for_32 += 1;
        }
    }

    /// One 64-bit register rules out i386; 32-bit habits alone rule out x86-64.
    pub fn requires(&self, target: Target) -> bool {
        match (self.declared, target) {
            (Some(declared), _) => declared == target,
            (None, Target::X86_64) => self.for_64 > 0,
            (None, _) => self.for_32 > 0 && self.for_64 == 0,
        }
    }

    /// Whether to try `target`, given how the other one went.
    pub fn calls_for(&self, target: Target, has_assembled: bool) -> bool {
        self.requires(target) || (!has_assembled && self.likeliest() == Some(target))
    }

    /// Where neither target takes all of the text, the greater part decides what is a mistake.
    pub fn likeliest(&self) -> Option<Target> {
        self.declared.or(match (self.for_32, self.for_64) {
            (0, 0) => None,
            (narrow, wide) if narrow > wide => Some(Target::I386),
            _ => Some(Target::X86_64),
        })
    }
}
