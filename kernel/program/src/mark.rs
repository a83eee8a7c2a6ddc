//! What the compiler and libc tell the emulator about an instruction. Marks add no code.
//!
//! Most checking needs no mark. In code compiled from C, the emulator takes it that:
//! - Every load uses its value, so its bytes must have been set. [`Mark::Copy`] says otherwise.
//! - A pointer keeps its object through `mov`, `push`, `pop`, `cmov`, `xchg`, `lea`, `add` and
//!   `sub` of a whole word, in registers and in memory, and an access through it must stay inside
//!   that object. Any other instruction gives a value with no object, of which nothing is said.
//! - An immediate or a `lea` with a relocation, and a relocated word of data, point into the
//!   relocation's symbol. So globals, statics and literals need only a symbol with a size.
//! - A local is unset whenever control enters its `debug::Variable::scope`, which must so begin
//!   before the initializer's first instruction, and it ends when control leaves that range or the
//!   function returns. Bytes that `sub` takes from the stack pointer are unset.
//!
//! An instruction may have several marks, which act in order. A register is given by its number in
//! the encoding (rax 0, rcx 1, rdx 2, rbx 3, rsp 4, rbp 5, rsi 6, rdi 7, r8 8...; Rn on CS107).

use crate::types::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The runtime carries out the library function with this number before the instruction runs.
    Host(u32),

    /// The instruction moves bytes without using their value: unset bytes raise nothing, and stay
    /// unset where they land. Put it on the load and on the store (or `push`) of:
    /// - each piece of a struct or union that is assigned, passed or returned;
    /// - a character that is assigned as it is (`*d++ = *s++`, `char t = a[i]`, `b[i] = t`);
    /// - any scalar assigned as it is when neither side is a plain variable (`to[i] = from[i]`).
    ///
    /// Also on the load with which a store to a bit-field begins, on a load whose value is thrown
    /// away (`(void)x`), and on spills and reloads of such bytes. `push` and `pop` of a register,
    /// and `rep movs`, always copy.
    Copy,
    /// The load fetches the unit around a bit-field, of which only some bytes need be set.
    BitField,
    /// Control fell off the end of a function, other than `main`, that should return a value. Put
    /// it on an instruction that `return` statements jump over (gcc's `nop`).
    NoResult,

    /// The instruction's result points into a variable of this frame: `&x`, an array that decays,
    /// `&a[i]`, `&s.member`, a compound literal. Put it on the instruction that brings in the
    /// frame pointer (`lea -32(%rbp), %rax`, `add %rbp, %rax`). `variable` indexes
    /// `debug::Function::variables`; its place must be `Place::Frame`.
    Local { variable: u32, size: u32 },
    /// A variable-length array's, or `alloca`'s, size in bytes is in this register.
    DynamicSize(When, u8),
    /// The register holds the start of a variable-length or over-aligned array (`variable`), or of
    /// `alloca`'s block (`None`). Its size is `size`, or else the latest [`Mark::DynamicSize`].
    Dynamic { when: When, register: u8, variable: Option<u32>, size: Option<u32> },
    /// The pointer in the register may from here on reach only the `size` bytes that start
    /// `offset` bytes from where it points. Use it where an array that is a struct's member, or a
    /// row of a larger array, decays to a pointer that is kept or passed on. Not for a union's
    /// member, a last member of length 0 or 1 or none, nor for `&a[i][j]` or (unless it holds
    /// characters) the row `a[0]`, from which people walk the whole array. Always safe to omit.
    Narrow { when: When, register: u8, offset: i32, size: u32 },
    /// The pointer in the register may reach its whole object again. Use it at a conversion from
    /// another pointer type to a pointer to a struct, union or array.
    Widen(When, u8),
    /// The register has no object. Use it at a cast from an integer to a pointer.
    Forget(When, u8),
    /// The `void *` in the register becomes a pointer to this type. A heap block that starts there
    /// is drawn as that type from then on. It plays no part in the checks.
    UsedAs(When, u8, TypeId),

    /// A subscript of an array (not a pointer) whose length is known, in an element that is then
    /// read or written: `a[i]`, each of `m[i][j]`, `p->name[i]`, `a[i].x`; not `&a[i]`, nor a last
    /// member of length 0 or 1. A constant needs it only when out of range. The mistake is reported
    /// at the [`Mark::Element`] with the same `access`, a number unique within the function.
    Index { access: u32, index: Subscript, length: ElementCount, stride: u32 },
    /// The memory operand is the element that those subscripts chose, or lies `offset` bytes into
    /// it. Put it on the first instruction that reads or writes there.
    Element { access: u32, offset: u32 },

    /// The `add`, `sub`, `inc`, `dec`, `neg`, `imul`, `shl` or `lea` is C's operator on a signed
    /// type of the destination's size, and must not overflow. For `long long` on i386, mark the
    /// `adc` or `sbb`. Not on address arithmetic, nor where the source's type is narrower than
    /// `int`, nor where operands were regrouped. A `shl` may reach the sign bit.
    Signed,
    /// On i386, one of the two `imul`s with which a product of signed `long long`s begins. Each
    /// multiplies one operand's high half, in its destination, by the other's low half.
    CrossProduct { is_first: bool },
    /// The register's low `size` bytes, signed, are about to be multiplied by `factor` with shifts
    /// and additions, which then carry no [`Mark::Signed`].
    Product { when: When, register: u8, size: u8, factor: i64 },
}

/// Whether a mark looks at its register before or after the instruction. `After` on the instruction
/// that made the value is the usual choice; `Before` on the next serves where a label was just
/// placed, or after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subscript {
    /// The register's low `size` bytes (4 or 8), signed, before any scaling.
    Register { when: When, register: u8, size: u8 },
    /// Looked at before the instruction, which may be the [`Mark::Element`] itself.
    Constant(i32),
}

/// An array's number of elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementCount {
    Fixed(u32),
    /// It is in this variable of the frame.
    Variable(u32),
}
