//! The built-in functions that C cannot express. The rest are written in `built-in.h`.

use program::Target;
use program::diagnostic::counted;
use program::types::{Float, Type, TypeId};

use super::convert::Purpose;
use super::{Checker, Space};
use crate::context::Outcome;
use crate::parse::syntax::{self, Identifier, TypeName};
use crate::sources::Extent;
use crate::tree::*;
use crate::{float, library};

#[derive(Clone, Copy)]
enum Intrinsic {
    VaStart,
    VaEnd,
    VaCopy,
    Alloca,
    Expect,
    IsConstant,
    Choose,
    ClassifyType,
    Trap,
    /// Takes the frame's level.
    OfFrame(fn(u32) -> Builtin),
    /// The `long double` that has the value of the `float` with these bits.
    LongDouble(u32),
}

/// From its name after `__builtin_`; with its number of arguments.
fn intrinsic(name: &str) -> Option<(Intrinsic, usize)> {
    Some(match name {
        "va_start" => (Intrinsic::VaStart, 2),
        "va_end" => (Intrinsic::VaEnd, 1),
        "va_copy" => (Intrinsic::VaCopy, 2),
        "alloca" => (Intrinsic::Alloca, 1),
        "expect" => (Intrinsic::Expect, 2),
        "constant_p" => (Intrinsic::IsConstant, 1),
        "choose_expr" => (Intrinsic::Choose, 3),
        "classify_type" => (Intrinsic::ClassifyType, 1),
        "trap" | "unreachable" => (Intrinsic::Trap, 0),
        "frame_address" => (Intrinsic::OfFrame(Builtin::FrameAddress), 1),
        "return_address" => (Intrinsic::OfFrame(Builtin::ReturnAddress), 1),
        "infl" => (Intrinsic::LongDouble(f32::INFINITY.to_bits()), 0),
        "nanl" => (Intrinsic::LongDouble(0x7fc0_0000), 1),
        _ => return None,
    })
}

/// What `__has_builtin` and `__has_attribute` give.
pub fn has_feature(name: &str) -> bool {
    match name.strip_prefix("__builtin_") {
        Some(plain) => {
            intrinsic(plain).is_some()
                || crate::lex::Kind::keyword(name).is_some()
                || [name, plain]
                    .iter()
                    .any(|it| library::entries(it, Target::X86_64).next().is_some())
        }
        None => super::attribute::is_honoured(name),
    }
}

impl Checker<'_> {
    pub(super) fn builtin(
        &mut self,
        name: Identifier,
        arguments: &[syntax::Expr],
        extent: Extent,
    ) -> Option<Outcome<Expr>> {
        let text = self.context.text(name.name);
        let key = (Space::Ordinary, name.name);
        let is_alloca = &**text == "alloca" && !self.defines(key) && self.blocks.get(key).is_none();
        let plain = if is_alloca { &**text } else { text.strip_prefix("__builtin_")? };
        let (intrinsic, count) = intrinsic(plain)?;
        let message = format!("`{plain}` takes {}", counted(count, "argument"));
        Some(match arguments.len() == count {
            true => self.builtin_call(intrinsic, arguments, extent),
            false => self.fail(extent, message),
        })
    }

    fn builtin_call(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[syntax::Expr],
        extent: Extent,
    ) -> Outcome<Expr> {
        let builtin = |builtin, ty| Expr { kind: ExprKind::Builtin(builtin), ty, extent };
        Ok(match intrinsic {
            Intrinsic::VaStart => {
                builtin(Builtin::VaStart(self.va_start(arguments, extent)?.into()), TypeId::VOID)
            }
            Intrinsic::VaEnd => {
                self.va_list(&arguments[0])?.inside(ExprKind::Convert, TypeId::VOID)
            }
            Intrinsic::VaCopy => {
                let (to, from) = (self.va_list(&arguments[0])?, self.va_list(&arguments[1])?);
                Expr::assign(self.deref(to)?, self.deref(from)?)
                    .inside(ExprKind::Convert, TypeId::VOID)
            }
            Intrinsic::Alloca => {
                let size = self.operand(&arguments[0])?;
                let size = self.convert_for(Purpose::Assign, size, self.types.size_t())?;
                self.body.grows_stack = true;
                builtin(Builtin::Alloca(size.into()), TypeId::VOID_POINTER)
            }
            Intrinsic::Expect => {
                let (value, hint) = self.operands(&arguments[0], &arguments[1])?;
                let value = self.convert_for(Purpose::Assign, value, TypeId::LONG)?;
                if self.is_constant(&hint) { value } else { Expr::comma(hint, value) }
            }
            Intrinsic::IsConstant => {
                let value = self.unevaluated(|it| it.operand(&arguments[0]))?;
                let is_string = matches!(arguments[0].kind, syntax::ExprKind::String(_));
                let is_number = matches!(value.kind, ExprKind::Integer(_) | ExprKind::Float(_));
                Expr::integer((is_string || is_number).into(), TypeId::INT, extent)
            }
            Intrinsic::Choose => {
                let first = self.integer_constant(&arguments[0], "this choice")? != 0;
                self.expression(&arguments[if first { 1 } else { 2 }])?
            }
            Intrinsic::ClassifyType => {
                let ty = self.unevaluated(|it| it.operand(&arguments[0]))?.ty;
                Expr::integer(self.type_class(ty), TypeId::INT, extent)
            }
            Intrinsic::OfFrame(kind) => {
                let Ok(level @ ..1000) =
                    u32::try_from(self.integer_constant(&arguments[0], "a frame's level")?)
                else {
                    return self.fail(extent, "a frame's level must be from 0 to 999");
                };

                builtin(kind(level), TypeId::VOID_POINTER)
            }
            Intrinsic::LongDouble(bits) => {
                let kind =
                    ExprKind::Float(float::convert(bits.into(), Float::Float, Float::LongDouble));
                Expr { kind, ty: TypeId::LONG_DOUBLE, extent }
            }
            Intrinsic::Trap => {
                self.body.reachable = false;
                builtin(Builtin::Trap, TypeId::VOID)
            }
        })
    }

    /// gcc's numbering.
    fn type_class(&self, ty: TypeId) -> i64 {
        match self.types.get(ty) {
            Type::Pointer(_) => 5,
            Type::Float(_) => 8,
            Type::Record(_) => 12 + i64::from(self.types.is_union(ty)),
            _ => 1,
        }
    }

    fn va_start(&mut self, arguments: &[syntax::Expr], at: Extent) -> Outcome<Expr> {
        let function = self.body.owner.map_or(TypeId::ERROR, |id| self.global(id).ty);
        if !self.types.signature(function).is_some_and(|signature| signature.variadic) {
            return self.fail(
                at,
                "`va_start` can only be used in a function whose parameters end with `...`",
            );
        }
        self.unevaluated(|it| it.expression(&arguments[1]))?;
        self.va_list(&arguments[0])
    }

    /// A pointer to the list.
    fn va_list(&mut self, written: &syntax::Expr) -> Outcome<Expr> {
        let list = if self.target == Target::X86_64 {
            self.operand(written)
        } else {
            self.address_of_written(written)
        }?;
        let suits = self.types.pointee(list.ty).is_some_and(|it| match self.types.record(it) {
            Some(record) => record.tag.as_deref() == Some("__va_list_tag"),
            None => self.target != Target::X86_64 && self.types.pointee(it) == Some(TypeId::CHAR),
        });
        if suits { Ok(list) } else { self.fail(written.extent, "this must be a `va_list`") }
    }

    pub(super) fn va_arg(&mut self, list: &syntax::Expr, name: &TypeName) -> Outcome<Expr> {
        let (list, ty) = (self.va_list(list)?, self.type_name(name)?.unqualified());
        let at = name.specifiers.extent;
        self.require_complete(ty, at)?;
        if self.types.element(ty).is_some() {
            return self.fail(at, "an array is passed as a pointer, so `va_arg` cannot take one");
        }
        let passed = self.types.argument_promoted(ty);
        if self.types.size(passed) != self.types.size(ty) {
            self.context.warn(
                at,
                format!("{} is passed through `...` as {}", self.show(ty), self.show(passed)),
            );
            self.context.help("give that type to `va_arg`: under gcc this aborts");
        }
        let value = list.inside(|it| ExprKind::Builtin(Builtin::VaArg(it)), passed);
        Ok(self.convert(value, ty))
    }
}
