//! Where arguments and results go, by the System V ABI for x86-64 and for i386.

use program::Target;
use program::types::{Convention, Float, RecordKind, Signature, Type, TypeId, Types};
use smallvec::{SmallVec, smallvec};

use super::classify::{Kind, classify};
use super::register::{AX, CX, DI, DX, Reg, SI, XMM0};

pub const GENERAL_ARGUMENTS: [Reg; 6] = [DI, SI, DX, CX, Reg(8), Reg(9)];
pub const VECTOR_ARGUMENTS: u32 = 8;

/// Each register with the offset of the bytes that it holds.
pub type Pieces = SmallVec<[(Reg, u8); 2]>;

#[derive(Clone, Debug)]
pub enum Passing {
    Registers(Pieces),
    /// At this offset from the stack pointer just before the call.
    Stack(u32),
}

#[derive(Clone, Debug)]
pub enum Returning {
    /// None for `void`.
    Registers(Pieces),
    X87,
    /// Through a pointer that the caller passes like this, and the callee returns.
    Memory(Passing),
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub arguments: Vec<Passing>,
    pub result: Returning,
    pub stack_bytes: u32,
    /// How many of those the callee removes.
    pub popped: u32,
    pub general_used: u32,
    pub vector_used: u32,
}

/// The alignment of an argument on the stack.
pub fn stack_alignment(types: &Types, ty: TypeId) -> u32 {
    let (ty, word) = (types.resolved(ty), types.target().word());
    let is_heeded = types.target() == Target::X86_64 || holds_aligned_scalar(types, ty);
    (if is_heeded { types.align(ty).max(word) } else { word }) as u32
}

/// i386 aligns an argument only for the sake of a scalar that a typedef has aligned as a vector.
fn holds_aligned_scalar(types: &Types, ty: TypeId) -> bool {
    types.align(ty) >= 16
        && match (types.record(ty), types.element(ty)) {
            (Some(record), _) => record.members.iter().any(|it| holds_aligned_scalar(types, it.ty)),
            (_, Some(element)) => holds_aligned_scalar(types, element),
            _ => types.float(ty) != Some(Float::LongDouble),
        }
}

pub fn plan(types: &Types, signature: &Signature, arguments: impl Iterator<Item = TypeId>) -> Plan {
    let convention = if signature.variadic { Convention::Default } else { signature.convention };
    let mut planner = Planner { types, convention, stack_bytes: 0, general: 0, vector: 0 };
    let result = planner.result(signature.result);
    let hidden_bytes = planner.stack_bytes;
    let arguments = arguments.map(|ty| planner.argument(ty)).collect();
    let Planner { stack_bytes, general, vector, .. } = planner;
    let popped = if convention == Convention::Default { hidden_bytes } else { stack_bytes };
    Plan { arguments, result, stack_bytes, popped, general_used: general, vector_used: vector }
}

struct Planner<'a> {
    types: &'a Types,
    convention: Convention,
    stack_bytes: u32,
    general: u32,
    vector: u32,
}

impl Planner<'_> {
    fn result(&mut self, ty: TypeId) -> Returning {
        let types = self.types;
        let in_registers = match types.get(ty) {
            Type::Void => Some(Pieces::new()),
            _ if types.target() == Target::X86_64 => match classify(types, ty) {
                Some([Kind::X87, _]) => return Returning::X87,
                kinds => kinds.and_then(|kinds| assign(kinds, &[AX, DX], &mut 0, &mut 0)),
            },
            Type::Float(_) => return Returning::X87,
            Type::Record(_) => None,
            _ if types.size(ty) == 8 => Some(smallvec![(AX, 0), (DX, 4)]),
            _ => Some(smallvec![(AX, 0)]),
        };
        match in_registers {
            Some(pieces) => Returning::Registers(pieces),
            None => Returning::Memory(self.argument(TypeId::VOID_POINTER)),
        }
    }

    fn argument(&mut self, ty: TypeId) -> Passing {
        if let Some(pieces) = self.in_registers(ty) {
            return Passing::Registers(pieces);
        }
        let offset = self.stack_bytes.next_multiple_of(stack_alignment(self.types, ty));
        let size = self.types.size(ty).next_multiple_of(self.types.target().word());
        self.stack_bytes = (u64::from(offset) + size).min(1 << 30) as u32;
        Passing::Stack(offset)
    }

    fn in_registers(&mut self, ty: TypeId) -> Option<Pieces> {
        let types = self.types;
        if types.target() == Target::X86_64 {
            let (mut general, mut vector) = (self.general, self.vector);
            let pieces =
                assign(classify(types, ty)?, &GENERAL_ARGUMENTS, &mut general, &mut vector)?;
            (self.general, self.vector) = (general, vector);
            return Some(pieces);
        }
        if self.convention != Convention::Fastcall || is_one_float(types, ty) {
            return None;
        }
        // A struct or a long long goes on the stack, and still uses its registers up.
        let register = [CX, DX].get(self.general as usize).copied();
        self.general = self.general.saturating_add(types.size(ty).div_ceil(4) as u32);
        register.filter(|_| types.is_scalar(ty) && types.size(ty) <= 4).map(|it| smallvec![(it, 0)])
    }
}

/// gcc takes a struct or an array that holds nothing else for the number itself.
fn is_one_float(types: &Types, ty: TypeId) -> bool {
    let fills = |part| types.size(part) == types.size(ty) && is_one_float(types, part);
    match (types.record(ty), types.element(ty)) {
        (Some(record), _) => {
            record.kind == RecordKind::Struct && record.members.iter().any(|it| fills(it.ty))
        }
        (_, Some(element)) => fills(element),
        _ => types.float(ty).is_some(),
    }
}

/// Gives each piece the next register of its kind, if there are enough.
fn assign(kinds: [Kind; 2], from: &[Reg], general: &mut u32, vector: &mut u32) -> Option<Pieces> {
    let mut pieces = Pieces::new();
    for (kind, offset) in kinds.into_iter().zip([0, 8]) {
        match kind {
            Kind::Padding => {}
            Kind::General => {
                pieces.push((*from.get(*general as usize)?, offset));
                *general += 1;
            }
            Kind::Vector if *vector < VECTOR_ARGUMENTS => {
                pieces.push((Reg(XMM0.0 + *vector), offset));
                *vector += 1;
            }
            Kind::Vector | Kind::X87 | Kind::X87Upper => return None,
        }
    }
    Some(pieces)
}
