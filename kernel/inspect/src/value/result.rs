//! The value that a C function hands back, read from where the calling convention puts it.

use machine::Register;
use program::Target;
use program::debug::Role;
use program::types::{Float, Type};

use super::{Activation, Shape, Typed, float};

impl Activation<'_> {
    /// Right from the start of the function's epilogue until just after its return.
    pub fn result(&self) -> Option<String> {
        let (function, types, _) = self.c?;
        let (machine, target) = (self.machine, self.machine.target());
        let ty = types.signature(function.ty)?.result;
        let first = machine.register(Register::result(target));
        let is_in_x87 =
            |kind| target == Target::I386 || (kind, target) == (Float::LongDouble, Target::X86_64);
        let bytes = match types.get(ty) {
            Type::Void => return None,
            Type::Float(kind) if is_in_x87(kind) => {
                let bits = machine.fpu().peek(0)?.to_bits();
                let text = float(bits, Float::LongDouble, 10);
                let narrow = text.parse::<f32>().ok().filter(|_| kind == Float::Float);
                return Some(narrow.map_or(text, |it| float(it.to_bits().into(), kind, 4)));
            }
            Type::Record(_)
                if function.variables.iter().any(|it| it.role == Role::ReturnPointer) =>
            {
                return Some(Typed::new(types, ty, first).line(machine));
            }
            _ if target == Target::X86_64 => self.eightbytes(&Typed::new(types, ty, 0)),
            Type::Record(_) => return None,
            _ => {
                let high = machine.register(if target == Target::I386 {
                    Register::RDX
                } else {
                    Register(1)
                });
                (first | high << 32).to_le_bytes().to_vec()
            }
        };
        let text = Typed::held(types, ty, &bytes).line(machine);
        // What a pointer points to says more than its digits.
        let meaning = text.split_once(' ').filter(|_| types.is_pointer(ty)).map(|(_, rest)| rest);
        Some(
            match meaning
                .map(|it| it.strip_prefix('<').and_then(|it| it.strip_suffix('>')).ok_or(it))
            {
                Some(Err(string)) => string.to_owned(),
                Some(Ok(name))
                    if !name.contains(' ') && !["dangling", "invalid"].contains(&name) =>
                {
                    format!("&{name}")
                }
                _ => text,
            },
        )
    }

    /// Each half comes from an xmm register if it holds only floats, and else from rax or rdx.
    fn eightbytes(&self, value: &Typed) -> Vec<u8> {
        let machine = self.machine;
        let mut integers =
            [Register::RAX, Register::RDX].map(|it| machine.register(it)).into_iter();
        let mut floats = machine.sse().xmm.iter().map(|&xmm| xmm as u64);
        let halves = [0, 8].map(|start| match has_integer(value, start) {
            true => integers.next(),
            false => floats.next(),
        });
        halves.into_iter().flatten().flat_map(u64::to_le_bytes).collect()
    }
}

fn has_integer(value: &Typed, start: u64) -> bool {
    machine::overlap(&value.range(), &(start..start + 8))
        && match value.shape() {
            Shape::Scalar => value.types.float(value.ty).is_none(),
            _ => value.children().any(|(_, part)| has_integer(&part, start)),
        }
}
