//! NASM's directives, and the standard macros that act like them.

use program::Target;
use program::object::Binding;

use super::Nasm;
use crate::text::lexer::{Kind, Tokens};
use crate::text::line::Line;
use crate::text::problem::{Parsed, Problem};
use crate::text::sections::Attributes;
use crate::text::sum::Sum;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    Ignored,
    Section,
    Absolute,
    Global,
    Extern,
    Common,
    Bits,
    Use(i64),
    Default,
    Origin,
    Align { fill: u8 },
    Structure,
    EndStructure,
    Instance,
    At,
    EndInstance,
    Data(usize),
    Reserve(usize),
    Times,
    IncludeBytes,
    Equate,
}

fn directive_named(lower: &str) -> Option<Directive> {
    let size = |letters: &str| match letters {
        "b" => Some(1),
        "w" => Some(2),
        "d" => Some(4),
        "q" => Some(8),
        "t" => Some(10),
        "o" | "dq" => Some(16),
        _ => None,
    };
    Some(match lower {
        "section" | "segment" => Directive::Section,
        "absolute" => Directive::Absolute,
        "global" => Directive::Global,
        "extern" | "required" => Directive::Extern,
        "common" => Directive::Common,
        "bits" => Directive::Bits,
        "use16" => Directive::Use(16),
        "use32" => Directive::Use(32),
        "use64" => Directive::Use(64),
        "default" => Directive::Default,
        "org" => Directive::Origin,
        "align" => Directive::Align { fill: 0x90 },
        "alignb" => Directive::Align { fill: 0 },
        "struc" => Directive::Structure,
        "endstruc" => Directive::EndStructure,
        "istruc" => Directive::Instance,
        "at" => Directive::At,
        "iend" => Directive::EndInstance,
        "times" => Directive::Times,
        "incbin" => Directive::IncludeBytes,
        "equ" => Directive::Equate,
        "cpu" | "static" | "alignmode" | "sectalign" => Directive::Ignored,
        _ if lower.starts_with("res") => Directive::Reserve(size(&lower[3..])?),
        _ => Directive::Data(size(lower.strip_prefix('d')?)?),
    })
}

pub fn is_directive(lower: &str) -> bool {
    directive_named(lower).is_some()
}

/// Whether it usually has a label in front.
pub fn is_data_directive(lower: &str) -> bool {
    use Directive::{Data, Equate, IncludeBytes, Reserve, Times};
    matches!(directive_named(lower), Some(Data(_) | Reserve(_) | Times | IncludeBytes | Equate))
}

impl Nasm<'_, '_> {
    /// Returns whether a directive came next.
    pub(super) fn directive(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<bool> {
        let name = tokens.peek();
        let Some(directive) = directive_named(&name.text.to_ascii_lowercase()) else {
            return Ok(false);
        };
        tokens.advance();
        match directive {
            Directive::Ignored => drop(tokens.rest()),
            Directive::Section => self.section(tokens)?,
            Directive::Global => self.declare(tokens, true)?,
            Directive::Extern => self.declare(tokens, false)?,
            Directive::Common => {
                let label =
                    self.assembler.label_named(tokens.take_kind(Kind::Name, "a name")?.text);
                let size = self.assembler.count(tokens)?;
                let alignment = if tokens.eat(":") { self.assembler.constant(tokens)? } else { 4 };
                self.assembler.common(label, size, alignment)?;
            }
            Directive::Bits => {
                let bits = self.assembler.constant(tokens)?;
                self.bits(bits)?;
            }
            Directive::Use(bits) => self.bits(bits)?,
            Directive::Default => {
                let choice = tokens.take_kind(Kind::Name, "`rel` or `abs`")?;
                if choice.is("rel") || choice.is("abs") {
                    self.assembler.default_relative = choice.is("rel");
                }
            }
            Directive::Origin => {
                return Err(Problem::Unsupported("`org`, for flat binaries,".to_owned()).into());
            }
            Directive::Equate => return Err(name.unexpected("a label before `equ`")),
            Directive::Absolute => {
                self.assembler.sections.counter = Some(self.assembler.constant(tokens)?)
            }
            Directive::Structure => self.structure(tokens)?,
            Directive::EndStructure => {
                let (name, section) =
                    self.structure.take().ok_or(Problem::NotInBlock("`struc`"))?;
                let start = self.assembler.reference(&name);
                let size = self.assembler.current_address().plus(start.times(-1));
                self.assembler.return_to(section);
                self.assembler.define_equate(&format!("{name}_size"), size, false)?;
            }
            _ if self.assembler.sections.is_discarding
                && self.assembler.sections.counter.is_none() =>
            {
                tokens.rest();
            }
            Directive::Align { fill } => {
                let bytes = self.assembler.constant(tokens)?;
                let fill = match tokens.eat(",") {
                    true if tokens.eat("db") => self.assembler.constant(tokens)? as u8,
                    true if tokens.eat("int3") => 0xcc,
                    true if tokens.eat("nop") => 0x90,
                    true if tokens.eat("resb") => self.assembler.constant(tokens).map(|_| 0)?,
                    _ => fill,
                };
                self.assembler.align(bytes, Some(fill), u64::MAX)?;
            }
            Directive::Instance => {
                let name = tokens.take_kind(Kind::Name, "a structure's name")?.text.to_owned();
                self.assembler.begin_data();
                self.instance = Some((name, self.assembler.current_address()));
            }
            Directive::At => {
                let offset = self.field_offset(tokens)?;
                self.pad_instance(offset)?;
                if tokens.eat(",") && !tokens.at_end() {
                    self.nested_operation(line, tokens)?;
                }
            }
            Directive::EndInstance => {
                let name = self.instance.as_ref().map_or("", |(name, _)| name);
                let size = self.assembler.reference(&format!("{name}_size"));
                self.pad_instance(size)?;
                self.instance = None;
            }
            Directive::Data(size) => self.data(size, tokens)?,
            Directive::Reserve(size) => {
                self.assembler.begin_data();
                let count = self.assembler.count(tokens)?;
                tokens.eat(",");
                self.assembler.store(&[0], count.saturating_mul(size as u64))?;
            }
            Directive::Times => self.times(line, tokens)?,
            Directive::IncludeBytes => self.assembler.store_file(line, tokens)?,
        }
        tokens.expect_end().map(|()| true)
    }

    fn bits(&mut self, bits: i64) -> Result<(), Problem> {
        match bits {
            32 => self.assembler.declare_target(Target::I386),
            64 => self.assembler.declare_target(Target::X86_64),
            _ => Err(Problem::Unsupported(format!("{bits}-bit code"))),
        }
    }

    /// section = name {attribute}
    fn section(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let (first, text) = (tokens.peek(), tokens.rest());
        let mut words = text.split_whitespace();
        let name = words.next().ok_or_else(|| first.unexpected("a section's name"))?;
        let mut attributes = Attributes::default();
        let mut alignment = if name == ".text" { 16 } else { 4 };
        for word in words.map(str::to_ascii_lowercase) {
            match word.as_str() {
                "write" | "nowrite" => attributes.write = Some(word == "write"),
                "exec" | "noexec" => attributes.execute = Some(word == "exec"),
                "nobits" | "progbits" => attributes.is_empty = Some(word == "nobits"),
                _ if word.starts_with("align=") => {
                    alignment = crate::text::literal::nasm_integer(&word[6..])?
                }
                _ => {}
            }
        }
        self.last_section = format!("[section {text}]");
        self.assembler.open_section(name, attributes)?;
        if !self.assembler.sections.is_discarding {
            self.assembler
                .builder
                .align_section(crate::text::sections::checked_alignment(alignment)?);
        }
        Ok(())
    }

    /// declarations = name [":" type] {"," name [":" type]}
    fn declare(&mut self, tokens: &mut Tokens, is_global: bool) -> Parsed<()> {
        while !tokens.at_end() {
            let label = self.assembler.label_named(tokens.take_kind(Kind::Name, "a name")?.text);
            let kind: Vec<_> = tokens.by_ref().take_while(|token| !token.is(",")).collect();
            if kind.iter().any(|token| token.is("weak")) {
                self.assembler.builder.set_binding(label, Binding::Weak);
            } else if is_global || !self.assembler.builder.is_defined(label) {
                self.assembler.builder.set_binding(label, Binding::Global);
            }
        }
        Ok(())
    }

    /// structure = name ["," offset]
    fn structure(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let name = tokens.take_kind(Kind::Name, "a name")?;
        let start = if tokens.eat(",") { self.assembler.constant(tokens)? } else { 0 };
        self.structure = Some((name.text.to_owned(), self.assembler.bookmark()));
        self.assembler.sections.counter = Some(start);
        self.assembler.sections.is_discarding = false;
        self.define_label(name)
    }

    /// In `at .field`, the field is the structure's.
    fn field_offset(&mut self, tokens: &mut Tokens) -> Parsed<Sum> {
        let (name, _) = self.instance.clone().ok_or(Problem::NotInBlock("`istruc`"))?;
        let scope = std::mem::replace(&mut self.assembler.symbols.scope, name.clone());
        let offset = self.assembler.expression(tokens);
        self.assembler.symbols.scope = scope;
        Ok(offset?.plus(self.assembler.reference(&name).times(-1)))
    }

    fn pad_instance(&mut self, offset: Sum) -> Result<(), Problem> {
        let (_, start) = self.instance.clone().ok_or(Problem::NotInBlock("`istruc`"))?;
        let mut missing = start.plus(offset).plus(self.assembler.current_address().times(-1));
        let value = self.assembler.constant_of(&mut missing)?;
        let overrun =
            Problem::OutOfRange { what: "the room before this field", allowed: "0 or more", value };
        self.assembler.store(&[0], value.try_into().map_err(|_| overrun)?)
    }
}
