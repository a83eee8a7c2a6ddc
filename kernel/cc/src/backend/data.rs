//! Variables with static storage, literals and constants, put into their sections.

use asm::{Label, Value};
use program::Target;
use program::object::SectionKind;

use super::Output;
use crate::tree::{
    AddressBase, Data, Extent, Function, Global, GlobalId, GlobalKind, LAST_PRIORITY,
};

/// Read-only bytes that the code needs and the source does not name.
pub(super) struct Constant {
    pub label: Label,
    pub bytes: Vec<u8>,
    /// Where the source has it, if it is a string.
    pub string_at: Option<Extent>,
}

impl Output<'_> {
    /// The label of these bytes in `.rodata`.
    pub fn constant(&mut self, bytes: &[u8], string_at: Option<Extent>) -> Label {
        if let Some(&label) = self.constant_labels.get(bytes) {
            return label;
        }
        let label = self.builder.symbol(&format!(".LK{}", self.constants.len()));
        self.constant_labels.insert(bytes.to_vec(), label);
        self.constants.push(Constant { label, bytes: bytes.to_vec(), string_at });
        label
    }

    /// Returns the globals that it defined. A literal that nothing names is left out.
    pub(super) fn emit_data(&mut self) -> Vec<(GlobalId, Label)> {
        let unit = self.unit;
        let addresses = unit.globals.iter().flat_map(|it| &it.data).flat_map(|it| &it.addresses);
        for (_, address) in addresses {
            self.address_label(address.base);
        }
        let mut defined = Vec::new();
        for (index, global) in unit.globals.iter().enumerate() {
            let Some(data) = &global.data else { continue };
            if global.kind != GlobalKind::Literal || self.symbols[index].is_some() {
                let id = GlobalId(index as u32);
                let label = self.symbol(id);
                self.emit_global(label, global, data);
                defined.push((id, label));
            }
        }
        for Constant { label, bytes, string_at } in &self.constants {
            self.builder.section(SectionKind::Rodata);
            if string_at.is_none() {
                self.builder.align((bytes.len() as u64).next_power_of_two().min(16));
            }
            self.builder.bind(*label);
            self.builder.bytes(bytes);
            self.builder.end_symbol(*label);
        }
        self.emit_function_table(".init_array", |function| function.runs_before_main);
        self.emit_function_table(".fini_array", |function| function.runs_after_main);
        defined
    }

    fn emit_global(&mut self, label: Label, global: &Global, data: &Data) {
        let constant = global.ty.is_const() && !global.ty.is_volatile();
        let is_zero = data.addresses.is_empty() && data.bytes.iter().all(|&byte| byte == 0);
        let named = SectionKind::ALL
            .into_iter()
            .find(|kind| Some(kind.name()) == global.section.as_deref());
        let kind = match named {
            Some(SectionKind::Bss) if !is_zero => {
                return self.error(global.extent, "`.bss` holds only zeros");
            }
            Some(kind) => kind,
            None if global.kind == GlobalKind::Literal || constant => SectionKind::Rodata,
            None if is_zero && global.section.is_none() => SectionKind::Bss,
            None => SectionKind::Data,
        };
        self.builder.named_section(global.section.as_deref().unwrap_or(kind.name()), kind);
        self.builder.align(self.alignment(global, data.size));
        self.builder.line(self.unit.sources.location(global.extent), false);
        self.builder.bind(label);
        let word = self.unit.target.word();
        let mut done = 0;
        for &(offset, address) in &data.addresses {
            self.builder.bytes(&data.bytes[done..offset as usize]);
            let base = self.address_label(address.base);
            self.builder.field(word as u8, Value::new(base, address.addend));
            done = (offset + word) as usize;
        }
        if data.bytes[done..].iter().any(|&byte| byte != 0) {
            self.builder.bytes(&data.bytes[done..]);
            done = data.bytes.len();
        }
        self.builder.zeros(data.size.saturating_sub(done as u64));
        self.builder.end_symbol(label);
    }

    /// gcc aligns larger objects more than their types ask.
    fn alignment(&self, global: &Global, size: u64) -> u64 {
        let target = self.unit.target;
        let preferred = match size {
            _ if target == Target::Cs107 || global.kind == GlobalKind::Literal => 1,
            _ if self.unit.types.is_scalar(global.ty) => self.unit.types.preferred_align(global.ty),
            32.. => 32,
            16.. if target == Target::X86_64 => 16,
            _ if size >= target.word() => target.word(),
            _ => 1,
        };
        global.align.max(preferred)
    }

    fn address_label(&mut self, base: AddressBase) -> Label {
        match base {
            AddressBase::Global(id) => self.symbol(id),
            AddressBase::Label(function, label) => self.label(function, label),
        }
    }

    fn emit_function_table(&mut self, section: &str, priority: fn(&Function) -> Option<i64>) {
        let word = self.unit.target.word();
        for function in &self.unit.functions {
            let Some(priority) = priority(function) else { continue };
            let label = self.symbol(function.global);
            // The linker puts these in order, across files.
            let suffix =
                if priority < LAST_PRIORITY { format!(".{priority:05}") } else { "".into() };
            self.builder.named_section(&format!("{section}{suffix}"), SectionKind::Data);
            self.builder.align(word);
            self.builder.field(word as u8, label);
        }
    }
}
