//! The attributes that change what a program does. Others are passed over.

use program::Target;
use program::types::{Convention, Integer, TypeId};

use super::Checker;
use crate::context::Outcome;
use crate::parse::syntax::{Attribute, Declarator, Expr, ExprKind, Identifier, Specifiers};

const MAX_ALIGNMENT: i64 = 1 << 28;
use crate::tree::LAST_PRIORITY;

/// What `__has_attribute` gives.
pub fn is_honoured(name: &str) -> bool {
    const NAMES: [&str; 12] = [
        "alias",
        "aligned",
        "cleanup",
        "constructor",
        "destructor",
        "fallthrough",
        "mode",
        "noreturn",
        "packed",
        "section",
        "unused",
        "weak",
    ];
    NAMES.contains(&name.trim_matches('_'))
}

/// Whether to pass it over would change what a program does.
fn is_refused(name: &str, target: Target) -> bool {
    match name {
        "vector_size" | "naked" | "scalar_storage_order" | "ms_struct" | "ifunc" | "weakref" => {
            true
        }
        "regparm" | "sseregparm" | "thiscall" => target == Target::I386,
        "ms_abi" => target == Target::X86_64,
        _ => false,
    }
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub align: Option<u64>,
    /// Whether `_Alignas` gave an alignment, which has stricter rules than `aligned`.
    pub has_alignas: bool,
    pub packed: bool,
    pub noreturn: bool,
    pub weak: bool,
    /// Each is its priority.
    pub constructor: Option<i64>,
    pub destructor: Option<i64>,
    pub cleanup: Option<Identifier>,
    pub section: Option<String>,
    pub alias: Option<String>,
    pub convention: Convention,
    /// The size that `mode` gives an integer type.
    mode: Option<u64>,
}

impl Checker<'_> {
    /// `found` with these added.
    pub(super) fn attributes(&mut self, list: &[Attribute], mut found: Attributes) -> Attributes {
        for attribute in list {
            let _ = self.attribute(attribute, &mut found);
        }
        found
    }

    fn attribute(&mut self, attribute: &Attribute, found: &mut Attributes) -> Outcome<()> {
        let (text, at) = (self.text(attribute.name.name), attribute.name.extent);
        let argument = attribute.arguments.first();
        match (text.trim_matches('_'), argument.map(|it| &it.kind)) {
            (name @ ("aligned" | "Alignas"), _) => {
                let align =
                    argument.map_or(Ok(16), |it| self.integer_constant(it, "an alignment"))?;
                if !(0..=MAX_ALIGNMENT).contains(&align) || align.count_ones() > 1 {
                    return self.fail(at, "an alignment must be a power of two, up to 2^28");
                }
                found.align = found.align.max((align > 0).then_some(align as u64));
                found.has_alignas |= name == "Alignas" && align > 0;
            }
            ("packed", _) => found.packed = true,
            ("noreturn" | "Noreturn", _) => found.noreturn = true,
            ("weak", _) => found.weak = true,
            ("constructor", _) => found.constructor = Some(self.priority(argument)?),
            ("destructor", _) => found.destructor = Some(self.priority(argument)?),
            ("cleanup", Some(&ExprKind::Name(name))) => {
                found.cleanup = Some(Identifier { name, extent: at })
            }
            ("cleanup", _) => return self.fail(at, "`cleanup` needs the name of a function"),
            ("section", Some(ExprKind::String(name))) => {
                found.section = Some(self.string_text(name))
            }
            ("regparm", Some(_))
                if self.integer_constant(&attribute.arguments[0], "a count")? == 0 => {}
            ("alias", Some(ExprKind::String(name))) => found.alias = Some(self.string_text(name)),
            ("stdcall", _) if self.target == Target::I386 => found.convention = Convention::Stdcall,
            ("fastcall", _) if self.target == Target::I386 => {
                found.convention = Convention::Fastcall
            }
            ("mode", Some(&ExprKind::Name(mode))) => {
                found.mode = Some(match self.text(mode).trim_matches('_') {
                    "QI" | "byte" => 1,
                    "HI" => 2,
                    "SI" => 4,
                    "DI" => 8,
                    "word" | "pointer" => self.target.word(),
                    other => {
                        return self
                            .fail(at, format!("Stackbook does not support the mode `{other}`"));
                    }
                });
            }
            (name, _) if is_refused(name, self.target) => {
                return self.fail(at, format!("Stackbook does not support the `{name}` attribute"));
            }
            _ => {}
        }
        Ok(())
    }

    fn priority(&mut self, written: Option<&Expr>) -> Outcome<i64> {
        written.map_or(Ok(LAST_PRIORITY), |it| self.integer_constant(it, "a priority"))
    }

    /// Those of a declaration's specifiers and of one declarator.
    pub(super) fn attributes_of(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Attributes {
        let shared = self.attributes(&specifiers.attributes, Attributes::default());
        self.attributes(&declarator.attributes, shared)
    }

    pub(super) fn with_mode(&self, ty: TypeId, attributes: &Attributes) -> TypeId {
        match (attributes.mode, self.types.integer(ty)) {
            (Some(size), Some(old)) => TypeId::integer(self.integer_of_size(size, old.is_signed())),
            _ => ty,
        }
    }

    pub(super) fn integer_of_size(&self, size: u64, signed: bool) -> Integer {
        let mut kinds = Integer::ALL[Integer::SignedChar as usize..].iter().copied();
        let found = kinds.find(|kind| kind.size(self.target) >= size && kind.is_signed() == signed);
        found.unwrap_or(Integer::UnsignedLongLong)
    }
}
