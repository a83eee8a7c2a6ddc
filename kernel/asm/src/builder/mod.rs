//! Sections, labels, instructions and data, gathered and then laid out as an object.
#![allow(unused_variables)]

use iced_x86::Mnemonic;
use program::object::{Binding, SectionKind};
use program::{Built, Files, Location, Mark, Object, Span, Target};

use crate::instruction::{Instruction, Label, Operand, Value};

/// Starts in `.text`. What cannot be encoded is reported by [`Builder::finish`], at its line.
pub struct Builder {}

/// The object's language is `Library` and it has no debug unit: the caller sets both.
#[derive(Debug)]
pub struct Finished {
    pub object: Object,
}

impl Finished {
    /// Where a bound label lies in its section.
    pub fn offset(&self, label: Label) -> u64 {
        todo!()
    }
    /// The index among the object's symbols of a label made by [`Builder::symbol`].
    pub fn symbol(&self, label: Label) -> usize {
        todo!()
    }
}

impl Builder {
    pub fn new(name: impl Into<String>, target: Target) -> Builder {
        todo!()
    }
    pub fn target(&self) -> Target {
        todo!()
    }
    /// Goes on at the end of the section of this kind.
    pub fn section(&mut self, kind: SectionKind) {
        todo!()
    }
    /// As [`Builder::section`], for a section such as `.init_array`.
    pub fn named_section(&mut self, name: &str, kind: SectionKind) {
        todo!()
    }
    /// A new label with no name.
    pub fn label(&mut self) -> Label {
        todo!()
    }
    /// The label with this name. It is local if bound, and left to the linker if not.
    pub fn symbol(&mut self, name: &str) -> Label {
        todo!()
    }
    pub fn bind(&mut self, label: Label) {
        todo!()
    }
    /// A new label, bound here.
    pub fn here(&mut self) -> Label {
        todo!()
    }
    pub fn is_defined(&self, label: Label) -> bool {
        todo!()
    }
    pub fn set_binding(&mut self, label: Label, binding: Binding) {
        todo!()
    }
    /// Gives a symbol the size from where it was bound to here.
    pub fn end_symbol(&mut self, label: Label) {
        todo!()
    }
    /// Makes a label stand for a number, or for another label plus a number.
    pub fn equate(&mut self, label: Label, value: impl Into<Value>) {
        todo!()
    }
    pub fn common(&mut self, label: Label, size: u64, align: u64) {
        todo!()
    }
    /// The source line of what follows; also where symbols bound or first used there are.
    pub fn line(&mut self, location: Location, starts_statement: bool) {
        todo!()
    }
    /// Marks the next instruction.
    pub fn mark(&mut self, mark: Mark) {
        todo!()
    }
    /// A jump to a label takes the shortest form that reaches it.
    pub fn emit(&mut self, instruction: &Instruction) {
        todo!()
    }
    pub fn op0(&mut self, mnemonic: Mnemonic) {
        todo!()
    }
    pub fn op1(&mut self, mnemonic: Mnemonic, operand: impl Into<Operand>) {
        todo!()
    }
    pub fn op2(&mut self, mnemonic: Mnemonic, to: impl Into<Operand>, from: impl Into<Operand>) {
        todo!()
    }
    pub fn op3(
        &mut self,
        mnemonic: Mnemonic,
        to: impl Into<Operand>,
        from: impl Into<Operand>,
        third: impl Into<Operand>,
    ) {
        todo!()
    }
    pub fn bytes(&mut self, bytes: &[u8]) {
        todo!()
    }
    pub fn zeros(&mut self, count: u64) {
        todo!()
    }
    /// Pads to a multiple of `bytes`: x86 code with no-ops, anything else with zeros.
    pub fn align(&mut self, bytes: u64) {
        todo!()
    }
    /// A little-endian field of 1, 2, 4 or 8 bytes. For one relative to an instruction, use
    /// [`Value::difference`] with a label bound there.
    pub fn field(&mut self, size: u8, value: impl Into<Value>) {
        todo!()
    }
    /// Assembles AT&T text here, as for C's `asm`. Errors are reported at `span`.
    pub fn text(&mut self, text: &str, span: Option<&Span>, files: &dyn Files) {
        todo!()
    }
    pub fn finish(self) -> Built<Finished> {
        todo!()
    }
}
