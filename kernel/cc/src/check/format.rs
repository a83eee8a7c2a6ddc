//! Warnings about the formats of the printf and scanf families.

use program::types::{Float, Integer, Type, TypeId};

use super::{Checker, Space};
use crate::parse::syntax;
use crate::tree::{Expr, GlobalId};

/// A conversion that takes an argument.
struct Conversion<'f> {
    text: &'f str,
    wanted: TypeId,
}

/// The position of the format among the arguments, and whether the function reads.
fn family(name: &str) -> Option<(usize, bool)> {
    Some(match name {
        "printf" => (0, false),
        "fprintf" | "sprintf" | "dprintf" | "asprintf" => (1, false),
        "snprintf" => (2, false),
        "scanf" => (0, true),
        "fscanf" | "sscanf" => (1, true),
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn check_format(
        &mut self,
        function: GlobalId,
        written: &[syntax::Expr],
        arguments: &[Expr],
    ) {
        let name = self.global(function).name.clone();
        let Some((position, scans)) = family(&name) else { return };
        let Some(syntax::Expr { kind: syntax::ExprKind::String(pieces), extent, .. }) =
            written.get(position)
        else {
            return;
        };
        let key = (Space::Ordinary, self.context.intern(&name));
        let format = self.string_text(pieces);
        if self.defines(key) || format.contains('$') {
            return;
        }
        let conversions = match self
            .conversions(format.split('\0').next().unwrap_or_default(), scans)
        {
            Ok(conversions) => conversions,
            Err(text) => {
                self.context.warn(
                    *extent,
                    format!("`{}` is not a conversion that `{name}` knows", text.escape_debug()),
                );
                self.context.help("a percent sign is written `%%`");
                return;
            }
        };
        let arguments = &arguments[position + 1..];
        if let Some(unmatched) = conversions.get(arguments.len()) {
            self.context.warn(*extent, format!("there is no argument for `{}`", unmatched.text));
        } else if let Some(extra) = arguments.get(conversions.len()) {
            self.context.warn(extra.extent, "the format has no conversion for this argument");
        }
        for (conversion, argument) in conversions.iter().zip(arguments) {
            self.check_conversion(conversion, argument, scans);
        }
    }

    fn check_conversion(&mut self, conversion: &Conversion, argument: &Expr, scans: bool) {
        let given = self.types.argument_promoted(self.promoted_type(argument));
        if self.suits_conversion(given, conversion.wanted) {
            return;
        }
        let (wanted, subject, ty) =
            (self.show(conversion.wanted), self.mention(argument.extent), self.show(argument.ty));
        self.context.warn(
            argument.extent,
            format!("`{}` needs {wanted}, but {subject} has type {ty}", conversion.text),
        );
        let stored = self.types.pointee(argument.ty).filter(|_| scans).unwrap_or(argument.ty);
        if scans && !self.types.is_pointer(argument.ty) {
            let text = self.context.sources.text(argument.extent);
            self.context.help(format!("`&` is missing: pass the address to store into, `&{text}`"));
        } else if let Some(letters) = self.conversion_for(stored, scans) {
            self.context.help(format!("the conversion for {} is `%{letters}`", self.show(stored)));
        } else {
            self.suggest_indirection(argument, conversion.wanted);
        }
    }

    /// Signedness does not matter, nor which of two types of one size is used.
    fn suits_conversion(&self, given: TypeId, wanted: TypeId) -> bool {
        match (self.types.get(given), self.types.get(wanted)) {
            (Type::Pointer(given), Type::Pointer(wanted)) => {
                self.types.is_void(wanted)
                    || self.types.is_void(given)
                    || self.suits_conversion(given, wanted)
            }
            (given, wanted @ Type::Float(_)) => given == wanted,
            _ => {
                self.types.is_integer(given)
                    && self.types.is_integer(wanted)
                    && self.types.size(given) == self.types.size(wanted)
            }
        }
    }

    fn conversion_for(&self, ty: TypeId, scans: bool) -> Option<&'static str> {
        Some(match self.types.get(ty) {
            _ if self.types.typedef_name(ty) == Some("size_t") => "zu",
            Type::Float(Float::Double) if scans => "lf",
            Type::Float(Float::LongDouble) => "Lf",
            Type::Float(_) => "f",
            Type::Pointer(to) if !scans && self.types.get(to) == Type::Integer(Integer::Char) => {
                "s"
            }
            _ => match self.types.integer(ty)? {
                Integer::Char => "c",
                Integer::Short if scans => "hd",
                Integer::Bool
                | Integer::SignedChar
                | Integer::UnsignedChar
                | Integer::UnsignedShort
                    if scans =>
                {
                    return None;
                }
                Integer::UnsignedInt => "u",
                Integer::Long => "ld",
                Integer::UnsignedLong => "lu",
                Integer::LongLong => "lld",
                Integer::UnsignedLongLong => "llu",
                _ => "d",
            },
        })
    }

    /// The `Err` is a conversion that makes no sense.
    fn conversions<'f>(
        &mut self,
        mut format: &'f str,
        scans: bool,
    ) -> Result<Vec<Conversion<'f>>, &'f str> {
        let mut conversions = Vec::new();
        while let Some(start) = format.find('%').map(|at| &format[at..]) {
            let after_flags = start[1..]
                .trim_start_matches(|it: char| it.is_ascii_digit() || "-+ #'.*".contains(it));
            let after_length =
                after_flags.trim_start_matches(|it| "hlLqjzZt".contains(it) || scans && it == 'm');
            let (flags, length) = (before(start, after_flags), before(after_flags, after_length));
            let letter = after_length.chars().next().ok_or(start)?;
            format = &after_length[letter.len_utf8()..];
            if letter == '[' && scans {
                let set = format.strip_prefix('^').unwrap_or(format);
                format = set.strip_prefix(']').unwrap_or(set).split_once(']').ok_or(start)?.1;
            }
            let text = before(start, format);
            if letter == '%' || letter == 'm' || scans && flags.contains('*') {
                continue;
            }
            conversions
                .extend(flags.matches('*').map(|text| Conversion { text, wanted: TypeId::INT }));
            conversions.push(Conversion {
                text,
                wanted: self.converted_type(letter, length, scans).ok_or(text)?,
            });
        }
        Ok(conversions)
    }

    fn converted_type(&mut self, letter: char, length: &str, scans: bool) -> Option<TypeId> {
        let stores = scans || letter == 'n';
        let ty = match (letter, length) {
            ('d' | 'i' | 'o' | 'u' | 'x' | 'X' | 'b' | 'n', _) => {
                let kind = match length {
                    "hh" if stores => Integer::SignedChar,
                    "h" if stores => Integer::Short,
                    "" | "h" | "hh" => Integer::Int,
                    "l" | "z" | "Z" | "t" => Integer::Long,
                    _ => Integer::LongLong,
                };
                TypeId::integer(if "din".contains(letter) { kind } else { kind.unsigned() })
            }
            ('a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G', _) => match length {
                "" if scans => TypeId::FLOAT,
                "" | "l" => TypeId::DOUBLE,
                _ => TypeId::LONG_DOUBLE,
            },
            ('c', _) if !scans => TypeId::INT,
            ('c' | 's' | '[', "") if letter != '[' || scans => {
                return Some(self.types.pointer_to(TypeId::CHAR));
            }
            ('c' | 's' | '[' | 'S', _) => return Some(TypeId::VOID_POINTER),
            ('p', _) => TypeId::VOID_POINTER,
            _ => return None,
        };
        Some(if stores { self.types.pointer_to(ty) } else { ty })
    }
}

/// The part of `text` before its tail `rest`.
fn before<'t>(text: &'t str, rest: &str) -> &'t str {
    &text[..text.len() - rest.len()]
}
