//! What an expression evaluates to.

use machine::Machine;
use program::types::{Float, Type, TypeId, Types};

use super::ExpressionError;
use crate::listing::place_name;
use crate::value::{Shape, Typed, places};

/// A number's type is always a built-in one, which is the same in every unit's table.
#[derive(Clone)]
pub enum Operand<'a> {
    /// It lies in memory, and has not been read.
    Object(Typed<'a>),
    /// Already wrapped to its type.
    Integer(i64, TypeId),
    Float(f64, TypeId),
    /// To this.
    Pointer(Typed<'a>),
}

impl<'a> Operand<'a> {
    /// Reads an object. Arrays, functions and labels become pointers.
    pub fn value(self, machine: &Machine) -> Result<Operand<'a>, ExpressionError> {
        let Operand::Object(object) = self else { return Ok(self) };
        let types = object.types;
        match (object.shape(), types.get(object.ty)) {
            (Shape::Array { .. }, _) => return Ok(Operand::Pointer(object.element(0))),
            (_, Type::Function(_) | Type::Void) => return Ok(Operand::Pointer(object)),
            (Shape::Record(_), _) => {
                return Err(ExpressionError::WrongType {
                    ty: object.type_name(),
                    done: "used as a number",
                });
            }
            (Shape::Scalar, _) => {}
        }
        let bits =
            object.raw_bits(machine).map_err(|_| match machine.peek(object.address, &mut [0]) {
                true => ExpressionError::Uninitialized(object.address),
                false => ExpressionError::Unmapped(object.address),
            })?;
        Ok(match (types.pointee(object.ty), types.integer(object.ty), object.size()) {
            (Some(pointee), ..) => Operand::Pointer(object.other(pointee, bits as u64)),
            (_, Some(kind), _) => {
                Operand::Integer(object.integer(bits) as i64, TypeId::integer(kind))
            }
            (.., 4) => Operand::Float(f32::from_bits(bits as u32).into(), TypeId::FLOAT),
            (.., 8) => Operand::Float(f64::from_bits(bits as u64), TypeId::DOUBLE),
            _ => Operand::Float(extended_to_double(machine, bits), TypeId::DOUBLE),
        })
    }

    pub fn is_true(self, machine: &Machine) -> Result<bool, ExpressionError> {
        match self.value(machine)? {
            Operand::Float(number, _) => Ok(number != 0.0),
            other => Ok(other.whole(machine)? != 0),
        }
    }

    /// As an integer or an address.
    pub fn whole(self, machine: &Machine) -> Result<i64, ExpressionError> {
        Ok(match self.value(machine)? {
            Operand::Integer(number, _) => number,
            Operand::Float(number, _) => number as i64,
            Operand::Pointer(target) | Operand::Object(target) => target.address as i64,
        })
    }

    pub fn address(self, machine: &Machine) -> Result<u64, ExpressionError> {
        Ok(self.whole(machine)? as u64 & (u64::MAX >> (64 - 8 * machine.target().word())))
    }

    /// As gdb prints it.
    pub fn shown(&self, machine: &Machine) -> Result<String, ExpressionError> {
        match self {
            Operand::Object(object) if !machine.peek(object.address, &mut [0]) => {
                Err(ExpressionError::Unmapped(object.address))
            }
            _ => Ok(self.text(machine)),
        }
    }

    /// A label of data stands for that data.
    pub fn unlabelled(self, machine: &'a Machine) -> Operand<'a> {
        match &self {
            Operand::Object(label) if label.types.is_void(label.ty) => {
                places::in_image(machine.image(), label.address)
                    .map_or(self, |it| Operand::Object(it.value))
            }
            _ => self,
        }
    }

    pub fn in_memory(self) -> Result<Typed<'a>, ExpressionError> {
        if let Operand::Object(object) = self {
            Ok(object)
        } else {
            Err(ExpressionError::NotInMemory)
        }
    }

    pub fn size(&self, types: &Types) -> u64 {
        match self {
            Operand::Object(object) => object.size(),
            Operand::Integer(_, ty) | Operand::Float(_, ty) => types.size(*ty),
            Operand::Pointer(_) => types.target().word(),
        }
    }

    fn text(&self, machine: &Machine) -> String {
        let types = Types::new(machine.target());
        let held = |ty, bytes: &[u8]| Typed::held(&types, ty, bytes).line(machine);
        match self {
            Operand::Object(object) => match object.types.get(object.ty) {
                Type::Function(_) | Type::Void => Operand::Pointer(object.clone()).text(machine),
                _ => object.line(machine),
            },
            Operand::Integer(number, ty) => held(*ty, &number.to_le_bytes()),
            Operand::Float(number, ty) if types.size(*ty) == 4 => {
                held(*ty, &(*number as f32).to_le_bytes())
            }
            Operand::Float(number, _) => held(TypeId::float(Float::Double), &number.to_le_bytes()),
            Operand::Pointer(target) => {
                let mut types = target.types.clone();
                let pointer = types.pointer_to(target.ty);
                let address = match place_name(machine.image(), target.address) {
                    Some(name) if target.size() == 0 => format!("{:#x} <{name}>", target.address),
                    _ => Typed::held(&types, pointer, &target.address.to_le_bytes()).line(machine),
                };
                format!("({}) {address}", types.display(pointer))
            }
        }
    }
}

pub(super) fn extended_to_double(machine: &Machine, bits: u128) -> f64 {
    machine.fpu().clone().store(machine::float::F80::from_bits(bits))
}
