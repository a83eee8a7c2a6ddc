//! C types, as the compiler checks them and the diagrams show them.

mod compare;
mod display;
mod layout;
mod record;
mod scalar;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use record::{BitField, Member, MemberDeclaration, Packing, Record, RecordKind};
pub use scalar::{Float, Integer, Qualifiers};

use crate::target::Target;

/// A type with its qualifiers. Two ids may differ and mean the same type, since typedef names
/// are kept for display: compare with [`Types::compatible`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub u32);

impl TypeId {
    pub const ERROR: TypeId = TypeId::at(0);
    pub const VOID: TypeId = TypeId::at(1);

    pub const CHAR: TypeId = TypeId::integer(Integer::Char);
    pub const INT: TypeId = TypeId::integer(Integer::Int);
    pub const UNSIGNED: TypeId = TypeId::integer(Integer::UnsignedInt);
    pub const LONG: TypeId = TypeId::integer(Integer::Long);
    pub const FLOAT: TypeId = TypeId::float(Float::Float);
    pub const DOUBLE: TypeId = TypeId::float(Float::Double);
    pub const LONG_DOUBLE: TypeId = TypeId::float(Float::LongDouble);
    pub const VOID_POINTER: TypeId = TypeId::at(2 + Integer::ALL.len() + Float::ALL.len());

    pub const fn integer(kind: Integer) -> TypeId {
        TypeId::at(2 + kind as usize)
    }

    pub const fn float(kind: Float) -> TypeId {
        TypeId::at(2 + Integer::ALL.len() + kind as usize)
    }

    const fn at(index: usize) -> TypeId {
        TypeId((index as u32) << Qualifiers::BITS)
    }

    fn index(self) -> usize {
        (self.0 >> Qualifiers::BITS) as usize
    }

    /// An array has its element's qualifiers.
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers(self.0 as u8 & Qualifiers::ALL.0)
    }

    pub fn unqualified(self) -> TypeId {
        TypeId::at(self.index())
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    fn with(self, qualifiers: Qualifiers) -> TypeId {
        TypeId(self.0 | u32::from(qualifiers.0))
    }
}

/// What a type is, with typedef names and qualifiers looked through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of something already reported as wrong. It never reaches a back end.
    Error,
    Void,
    Integer(Integer),
    Float(Float),
    Pointer(TypeId),
    Array(TypeId, Length),
    Function(SignatureId),
    Record(RecordId),
    Enum(EnumId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    /// `[]`
    Unknown,
    Variable(LengthId),
}

/// The number of elements of a variable-length array, which its function keeps in a hidden
/// `size_t` slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LengthId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub result: TypeId,
    /// Arrays and functions have become pointers.
    pub parameters: Vec<TypeId>,
    pub variadic: bool,
    /// False for `f()` and for K&R definitions.
    pub prototyped: bool,
    pub convention: Convention,
}

impl Signature {
    /// `result f(void)`
    pub fn returning(result: TypeId) -> Signature {
        let (parameters, convention) = (Vec::new(), Convention::Default);
        Signature { result, parameters, variadic: false, prototyped: true, convention }
    }
}

/// Always `Default` except on i386.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    #[default]
    Default,
    Stdcall,
    Fastcall,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub tag: Option<Arc<str>>,
    pub underlying: Integer,
    /// Empty until it is defined.
    pub constants: Vec<(Arc<str>, i64)>,
}

#[derive(Clone, Debug)]
struct Entry {
    kind: Type,
    /// The typedef name, and the type that it stands for.
    alias: Option<(Arc<str>, TypeId)>,
    /// Set by an attribute.
    align: Option<u64>,
    complexity: u32,
}

/// The types of one translation unit.
#[derive(Clone, Debug)]
pub struct Types {
    target: Target,
    entries: Vec<Entry>,
    derived: FxHashMap<Type, TypeId>,
    signatures: Vec<Arc<Signature>>,
    records: Vec<Record>,
    enums: Vec<Enum>,
    /// The source text of each variable length.
    lengths: Vec<Arc<str>>,
}

impl Default for Types {
    fn default() -> Types {
        Types::new(Target::default())
    }
}

impl Types {
    pub fn new(target: Target) -> Types {
        let entries = [Type::Error, Type::Void]
            .into_iter()
            .chain(Integer::ALL.map(Type::Integer))
            .chain(Float::ALL.map(Type::Float))
            .map(|kind| Entry { kind, alias: None, align: None, complexity: 1 });
        let mut types = Types {
            target,
            entries: entries.collect(),
            derived: FxHashMap::default(),
            signatures: Vec::new(),
            records: Vec::new(),
            enums: Vec::new(),
            lengths: Vec::new(),
        };
        types.pointer_to(TypeId::VOID);
        types
    }

    pub fn target(&self) -> Target {
        self.target
    }

    pub fn get(&self, ty: TypeId) -> Type {
        self.entries[ty.index()].kind
    }

    pub fn typedef_name(&self, ty: TypeId) -> Option<&str> {
        self.entries[ty.index()].alias.as_ref().map(|(name, _)| &**name)
    }

    /// The same type without its outermost typedef names.
    pub fn resolved(&self, mut ty: TypeId) -> TypeId {
        while let Some((_, meaning)) = self.entries[ty.index()].alias {
            ty = meaning.unqualified().with(ty.qualifiers());
        }
        ty
    }

    /// For an enum, the integer type that holds it.
    pub fn integer(&self, ty: TypeId) -> Option<Integer> {
        match self.get(ty) {
            Type::Integer(kind) => Some(kind),
            Type::Enum(id) => Some(self.enums[id.0 as usize].underlying),
            _ => None,
        }
    }

    pub fn float(&self, ty: TypeId) -> Option<Float> {
        if let Type::Float(kind) = self.get(ty) { Some(kind) } else { None }
    }

    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let Type::Pointer(pointee) = self.get(ty) { Some(pointee) } else { None }
    }

    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        if let Type::Array(element, _) = self.get(ty) { Some(element) } else { None }
    }

    pub fn signature(&self, ty: TypeId) -> Option<&Arc<Signature>> {
        let Type::Function(id) = self.get(ty) else { return None };
        Some(&self.signatures[id.0 as usize])
    }

    pub fn record(&self, ty: TypeId) -> Option<&Record> {
        let Type::Record(id) = self.get(ty) else { return None };
        Some(&self.records[id.0 as usize])
    }

    pub fn enumeration(&self, ty: TypeId) -> Option<&Enum> {
        let Type::Enum(id) = self.get(ty) else { return None };
        Some(&self.enums[id.0 as usize])
    }

    /// Every type in the table, typedef names included, oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (0..self.entries.len()).map(TypeId::at)
    }

    pub fn is_void(&self, ty: TypeId) -> bool {
        self.get(ty) == Type::Void
    }

    pub fn is_integer(&self, ty: TypeId) -> bool {
        self.integer(ty).is_some()
    }

    pub fn is_bool(&self, ty: TypeId) -> bool {
        self.integer(ty) == Some(Integer::Bool)
    }

    pub fn is_character(&self, ty: TypeId) -> bool {
        self.integer(ty).is_some_and(Integer::is_character)
    }

    pub fn is_union(&self, ty: TypeId) -> bool {
        self.record(ty).is_some_and(|record| record.kind == RecordKind::Union)
    }

    pub fn is_signed(&self, ty: TypeId) -> bool {
        self.integer(ty).is_some_and(Integer::is_signed)
    }

    pub fn is_pointer(&self, ty: TypeId) -> bool {
        self.pointee(ty).is_some()
    }

    pub fn is_arithmetic(&self, ty: TypeId) -> bool {
        matches!(self.get(ty), Type::Integer(_) | Type::Enum(_) | Type::Float(_))
    }

    pub fn is_scalar(&self, ty: TypeId) -> bool {
        self.is_arithmetic(ty) || self.is_pointer(ty)
    }

    pub fn size_t(&self) -> TypeId {
        let wide = self.target == Target::X86_64;
        TypeId::integer(if wide { Integer::UnsignedLong } else { Integer::UnsignedInt })
    }

    pub fn ptrdiff_t(&self) -> TypeId {
        if self.target == Target::X86_64 { TypeId::LONG } else { TypeId::INT }
    }

    /// How many parts it has when written without typedef names. Comparing takes as many steps.
    pub fn complexity(&self, ty: TypeId) -> u32 {
        self.entries[ty.index()].complexity
    }

    fn push(&mut self, kind: Type) -> TypeId {
        let parts = match kind {
            Type::Pointer(inner) | Type::Array(inner, _) => self.complexity(inner),
            Type::Function(id) => {
                let Signature { result, parameters, .. } = &*self.signatures[id.0 as usize];
                parameters.iter().fold(self.complexity(*result), |sum, &it| {
                    sum.saturating_add(self.complexity(it))
                })
            }
            _ => 0,
        };
        self.entries.push(Entry {
            kind,
            alias: None,
            align: None,
            complexity: parts.saturating_add(1),
        });
        TypeId::at(self.entries.len() - 1)
    }

    fn derive(&mut self, kind: Type) -> TypeId {
        if let Some(&known) = self.derived.get(&kind) {
            return known;
        }
        let new = self.push(kind);
        self.derived.insert(kind, new);
        new
    }

    pub fn pointer_to(&mut self, pointee: TypeId) -> TypeId {
        self.derive(Type::Pointer(pointee))
    }

    pub fn array_of(&mut self, element: TypeId, length: Length) -> TypeId {
        self.derive(Type::Array(element, length)).with(element.qualifiers())
    }

    pub fn function(&mut self, signature: Signature) -> TypeId {
        self.signatures.push(Arc::new(signature));
        self.push(Type::Function(SignatureId(self.signatures.len() as u32 - 1)))
    }

    /// `ty` with more qualifiers. Those of an array go to its elements.
    pub fn qualified(&mut self, ty: TypeId, qualifiers: Qualifiers) -> TypeId {
        match self.get(ty) {
            _ if ty.qualifiers().contains(qualifiers) => ty,
            Type::Array(element, length) => {
                let element = self.qualified(element, qualifiers);
                self.array_of(element, length)
            }
            Type::Function(_) | Type::Error => ty,
            _ => ty.with(qualifiers),
        }
    }

    /// A typedef name for `meaning`, which may change its alignment.
    pub fn alias(&mut self, name: Arc<str>, meaning: TypeId, align: Option<u64>) -> TypeId {
        let Entry { kind, align: inherited, complexity, .. } = self.entries[meaning.index()];
        let alias = Some((name, meaning));
        self.entries.push(Entry { kind, alias, align: align.or(inherited), complexity });
        TypeId::at(self.entries.len() - 1).with(meaning.qualifiers())
    }

    pub fn new_length(&mut self, text: Arc<str>) -> LengthId {
        self.lengths.push(text);
        LengthId(self.lengths.len() as u32 - 1)
    }

    pub fn declare_enum(&mut self, tag: Option<Arc<str>>) -> TypeId {
        self.enums.push(Enum { tag, underlying: Integer::UnsignedInt, constants: Vec::new() });
        self.push(Type::Enum(EnumId(self.enums.len() as u32 - 1)))
    }

    pub fn define_enum(&mut self, ty: TypeId, definition: Enum) {
        if let Type::Enum(id) = self.get(ty) {
            self.enums[id.0 as usize] = definition;
        }
    }
}
