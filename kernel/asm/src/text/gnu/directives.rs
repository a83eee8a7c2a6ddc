//! GNU's directives by name, and those that deal with symbols.

use program::diagnostic::did_you_mean;
use program::object::{Binding, SectionKind};
use program::{Syntax, Target};

use super::{Block, Gnu, symbol_name};
use crate::instruction::Label;
use crate::text::lexer::{Kind, Token, Tokens};
use crate::text::line::Line;
use crate::text::problem::{Error, Parsed, Problem};

#[derive(Clone, Copy)]
enum Directive {
    /// Says nothing that changes the program.
    Ignored,
    Refused(&'static str),
    /// Read by [`Gnu::conditional`], or closes a block.
    Structure,
    Macro,
    ExitMacro,
    PurgeMacro,
    Repeat,
    RepeatForEach {
        by_character: bool,
    },
    Include,
    End,
    Section,
    PushSection,
    PopSection,
    PreviousSection,
    /// `.text`, and Mach-O's shorthands.
    UsualSection(SectionKind),
    Struct,
    Syntax(Syntax),
    Mode(Target),
    Message {
        is_error: bool,
    },
    Bind(Binding),
    Type,
    Size,
    Equate {
        may_change: bool,
    },
    Common {
        is_local: bool,
    },
    ZeroFill,
    Integers(usize),
    Floats(usize),
    Strings {
        terminated: bool,
    },
    Space(usize),
    Fill,
    Align {
        is_power: bool,
    },
    Origin,
    IncludeBytes,
}

/// Each directive with its names.
const DIRECTIVES: &[(Directive, &[&str])] = &[
    (Directive::Integers(1), &[".byte", ".dc.b"]),
    (Directive::Integers(2), &[".short", ".word", ".value", ".hword", ".2byte", ".dc.w"]),
    (Directive::Integers(4), &[".long", ".int", ".4byte", ".dc.l"]),
    (Directive::Integers(8), &[".quad", ".8byte"]),
    (Directive::Integers(16), &[".octa"]),
    (Directive::Floats(4), &[".float", ".single"]),
    (Directive::Floats(8), &[".double"]),
    (Directive::Floats(10), &[".tfloat"]),
    (Directive::Strings { terminated: false }, &[".ascii"]),
    (Directive::Strings { terminated: true }, &[".string", ".asciz", ".string8"]),
    (Directive::Space(1), &[".zero", ".space", ".skip", ".ds.b", ".dcb.b"]),
    (Directive::Space(2), &[".ds", ".ds.w", ".dcb", ".dcb.w"]),
    (Directive::Space(4), &[".ds.l", ".dcb.l"]),
    (Directive::Fill, &[".fill"]),
    (Directive::Align { is_power: false }, &[".align", ".balign"]),
    (Directive::Align { is_power: true }, &[".p2align"]),
    (Directive::Origin, &[".org"]),
    (Directive::IncludeBytes, &[".incbin"]),
    (Directive::UsualSection(SectionKind::Text), &[".text"]),
    (Directive::UsualSection(SectionKind::Data), &[".data", ".const_data"]),
    (Directive::UsualSection(SectionKind::Bss), &[".bss"]),
    (
        Directive::UsualSection(SectionKind::Rodata),
        &[".rodata", ".cstring", ".const", ".literal4", ".literal8", ".literal16"],
    ),
    (Directive::Section, &[".section"]),
    (Directive::PushSection, &[".pushsection"]),
    (Directive::PopSection, &[".popsection"]),
    (Directive::PreviousSection, &[".previous"]),
    (Directive::Struct, &[".struct", ".offset"]),
    (Directive::Bind(Binding::Global), &[".globl", ".global"]),
    (Directive::Bind(Binding::Weak), &[".weak", ".weak_definition", ".weak_reference"]),
    (Directive::Bind(Binding::Local), &[".local"]),
    (Directive::Type, &[".type"]),
    (Directive::Size, &[".size"]),
    (Directive::Equate { may_change: true }, &[".equ", ".set"]),
    (Directive::Equate { may_change: false }, &[".equiv", ".eqv"]),
    (Directive::Common { is_local: false }, &[".comm", ".common"]),
    (Directive::Common { is_local: true }, &[".lcomm"]),
    (Directive::ZeroFill, &[".zerofill"]),
    (Directive::Syntax(Syntax::Att), &[".att_syntax"]),
    (Directive::Syntax(Syntax::Intel), &[".intel_syntax"]),
    (Directive::Mode(Target::I386), &[".code32"]),
    (Directive::Mode(Target::X86_64), &[".code64"]),
    (Directive::Macro, &[".macro"]),
    (Directive::ExitMacro, &[".exitm"]),
    (Directive::PurgeMacro, &[".purgem"]),
    (Directive::Repeat, &[".rept", ".rep"]),
    (Directive::RepeatForEach { by_character: false }, &[".irp"]),
    (Directive::RepeatForEach { by_character: true }, &[".irpc"]),
    (Directive::Include, &[".include"]),
    (Directive::End, &[".end"]),
    (Directive::Message { is_error: true }, &[".error", ".err", ".abort"]),
    (Directive::Message { is_error: false }, &[".warning"]),
    (
        Directive::Structure,
        &[".if", ".ifdef", ".ifndef", ".else", ".elseif", ".endif", ".endm", ".endr"],
    ),
    (Directive::Refused("16-bit code"), &[".code16", ".code16gcc"]),
    (Directive::Refused("`.altmacro`"), &[".altmacro"]),
    (Directive::Refused("thread-local storage"), &[".tbss", ".tdata", ".tls_common"]),
    (Directive::Refused("LEB128 data outside debug sections"), &[".uleb128", ".sleb128"]),
    (
        Directive::Ignored,
        &[".file", ".loc", ".ident", ".extern", ".hidden", ".protected", ".internal"],
    ),
    (Directive::Ignored, &[".addrsig", ".addrsig_sym", ".arch", ".symver", ".version", ".line"]),
    (Directive::Ignored, &[".func", ".endfunc", ".stabs", ".stabn", ".stabd", ".noaltmacro"]),
    (Directive::Ignored, &[".list", ".nolist", ".title", ".sbttl", ".psize", ".eject", ".print"]),
    (Directive::Ignored, &[".build_version", ".macosx_version_min", ".subsections_via_symbols"]),
    (
        Directive::Ignored,
        &[".private_extern", ".no_dead_strip", ".data_region", ".end_data_region"],
    ),
    (
        Directive::Ignored,
        &[".weak_def_can_be_hidden", ".linker_option", ".intel_mnemonic", ".att_mnemonic"],
    ),
];

fn directive_named(lower: &str) -> Option<Directive> {
    if lower.starts_with(".cfi_") || lower == ".loc" {
        return Some(Directive::Ignored);
    }
    DIRECTIVES.iter().find(|(_, names)| names.contains(&lower)).map(|&(directive, _)| directive)
}

pub fn is_directive(lower: &str) -> bool {
    lower.starts_with('.') && directive_named(lower).is_some()
}

pub fn unknown(token: Token) -> Box<Error> {
    let similar =
        did_you_mean(token.text, DIRECTIVES.iter().flat_map(|(_, names)| names.iter().copied()));
    Problem::UnknownDirective { name: token.text.to_owned(), similar }.at(token.range())
}

impl Gnu<'_, '_> {
    pub(super) fn directive(
        &mut self,
        lower: &str,
        name: Token,
        line: &Line,
        tokens: &mut Tokens,
        block: &mut Block,
    ) -> Parsed<()> {
        match directive_named(lower).ok_or_else(|| unknown(name))? {
            Directive::Ignored => return Ok(()),
            Directive::Structure => return Err(Problem::NotInBlock("macro or repeat").into()),
            Directive::Macro => self.define_macro(tokens, block)?,
            Directive::ExitMacro if self.expansions == 0 => {
                self.assembler.warn(Problem::NotInBlock("macro or repeat"))
            }
            Directive::ExitMacro => self.is_leaving_macro = true,
            Directive::PurgeMacro => {
                drop(self.macros.remove(&tokens.advance().text.to_ascii_lowercase()))
            }
            Directive::Repeat => self.repeat(tokens, block)?,
            Directive::RepeatForEach { by_character } => {
                self.repeat_for_each(by_character, tokens, block)?
            }
            Directive::Include => self.include(line, tokens)?,
            Directive::End => {
                self.has_ended = true;
                return Ok(());
            }
            Directive::Section => self.section(tokens)?,
            Directive::PushSection => {
                self.pushed_sections.push(self.assembler.bookmark());
                self.section(tokens)?;
            }
            Directive::PopSection => {
                let pushed = self.pushed_sections.pop();
                self.assembler.return_to(pushed.ok_or(Problem::NotInBlock("`.pushsection`"))?);
            }
            Directive::PreviousSection => self.previous_section(),
            Directive::UsualSection(kind) => self.usual_section(kind, tokens)?,
            Directive::Syntax(syntax) => {
                self.assembler.syntax = syntax;
                tokens.rest();
            }
            Directive::Mode(target) => self.assembler.declare_target(target)?,
            Directive::Bind(binding) => loop {
                let label = self.symbol(tokens)?;
                self.assembler.builder.set_binding(label, binding);
                if !tokens.eat(",") || tokens.at_end() {
                    break;
                }
            },
            Directive::Common { is_local } => self.common(is_local, tokens)?,
            Directive::ZeroFill => self.zero_fill(tokens)?,
            Directive::Equate { may_change } => {
                let name = tokens.advance();
                tokens.expect("`,`")?;
                self.assign(name, tokens, may_change)?;
            }
            _ if self.assembler.sections.is_discarding => {
                return Ok(());
            }
            Directive::Refused(what) => {
                return Err(Problem::Unsupported(what.to_owned()).at(name.range()));
            }
            Directive::Struct => {
                self.assembler.sections.counter = Some(self.assembler.constant(tokens)?)
            }
            Directive::Message { is_error } => {
                let text = self.assembler.string(tokens).map_or(lower.to_owned(), |(text, _)| text);
                if is_error {
                    return Err(Problem::FromSource(text).into());
                }
                self.assembler.warn(Problem::FromSource(text));
            }
            Directive::Type => {
                let label = self.symbol(tokens)?;
                self.assembler.loose.routines.insert(label);
                tokens.rest();
            }
            Directive::Size => {
                let label = self.symbol(tokens)?;
                tokens.expect("`,`")?;
                let size = self.assembler.value(tokens)?;
                self.assembler.builder.set_size(label, size);
            }

            Directive::Integers(size) => self.integers(size, tokens)?,
            Directive::Floats(size) => self.floats(size, tokens)?,
            Directive::Strings { terminated } => self.strings(terminated, tokens)?,
            Directive::Space(size) => self.space(size, tokens)?,
            Directive::Fill => self.fill(tokens)?,
            Directive::Align { is_power } => {
                self.align(is_power || (lower == ".align" && self.assembler.is_macho), tokens)?;
            }
            Directive::Origin => self.origin(tokens)?,
            Directive::IncludeBytes => self.assembler.store_file(line, tokens)?,
        }
        tokens.expect_end()
    }

    pub(super) fn symbol(&mut self, tokens: &mut Tokens) -> Parsed<Label> {
        let token = tokens.advance();
        match token.kind {
            Kind::Name | Kind::String => Ok(self.assembler.label_named(&symbol_name(token))),
            _ => Err(token.unexpected("a name")),
        }
    }

    pub(super) fn assign(
        &mut self,
        name: Token,
        tokens: &mut Tokens,
        may_change: bool,
    ) -> Parsed<()> {
        if name.is(".") {
            return self.origin(tokens);
        }
        if !matches!(name.kind, Kind::Name | Kind::String) {
            return Err(name.unexpected("a name"));
        }
        let sum = self.assembler.expression(tokens)?;
        tokens.expect_end()?;
        let is_known =
            sum.labels.iter().all(|&(label, _)| self.assembler.builder.is_defined(label));
        if self.assembler.sections.is_discarding && !is_known {
            return Ok(());
        }
        let defined = self.assembler.define_equate(&symbol_name(name), sum, may_change);
        defined.map_err(|problem| problem.at(name.range()))
    }

    /// common = name "," size ["," alignment]
    fn common(&mut self, is_local: bool, tokens: &mut Tokens) -> Parsed<()> {
        let label = self.symbol(tokens)?;
        tokens.eat(",");
        let size = self.assembler.count(tokens)?;
        let alignment = match tokens.eat(",") {
            true if self.assembler.is_macho => self.alignment(true, tokens)?,
            true => self.alignment(false, tokens)?,
            false if is_local => 1 << size.clamp(1, 8).ilog2(),
            false => size.clamp(1, 16).next_power_of_two() as i64,
        };
        if is_local || self.assembler.builder.binding_of(label) == Some(Binding::Local) {
            return Ok(self.assembler.reserve_in_bss(label, size, alignment)?);
        }
        Ok(self.assembler.common(label, size, alignment)?)
    }
}
