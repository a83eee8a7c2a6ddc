//! What every back end needs: symbols, static data, and the debug records of globals.

mod data;
pub mod reach;

use asm::{Builder, Finished, Label};
use program::debug;
use program::object::{Binding, Language};
use program::types::{Length, TypeId};
use program::{Built, Diagnostic, Object};
use rustc_hash::FxHashMap;

use crate::tree::{Extent, GlobalId, LabelId, Linkage, Unit};

/// An object in the making. A back end writes the functions' code, and [`Output::finish`] adds
/// the rest.
pub struct Output<'a> {
    pub unit: &'a Unit,
    pub builder: Builder,
    pub diagnostics: Vec<Diagnostic>,
    /// For each global, once something has named it.
    symbols: Vec<Option<Label>>,
    labels: FxHashMap<(GlobalId, LabelId), Label>,
    constants: Vec<data::Constant>,
    constant_labels: FxHashMap<Vec<u8>, Label>,
}

impl<'a> Output<'a> {
    pub fn new(unit: &'a Unit) -> Output<'a> {
        Output {
            unit,
            builder: Builder::new(&unit.name, unit.target),
            diagnostics: Vec::new(),
            symbols: vec![None; unit.globals.len()],
            labels: FxHashMap::default(),
            constants: Vec::new(),
            constant_labels: FxHashMap::default(),
        }
    }

    pub fn symbol(&mut self, id: GlobalId) -> Label {
        *self.symbols[id.0 as usize].get_or_insert_with(|| {
            let global = self.unit.global(id);
            let label = self.builder.symbol(&global.symbol);
            match global.linkage {
                Linkage::Internal => {}
                Linkage::External => self.builder.set_binding(label, Binding::Global),
                Linkage::Weak => self.builder.set_binding(label, Binding::Weak),
            }
            label
        })
    }

    /// A label of the source, which static data may name too.
    pub fn label(&mut self, function: GlobalId, label: LabelId) -> Label {
        *self.labels.entry((function, label)).or_insert_with(|| self.builder.label())
    }

    pub fn error(&mut self, extent: Extent, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(self.unit.sources.span(extent), message));
    }

    /// Adds the static data and lays the object out. `describe` gives the debug record of each of
    /// the unit's functions, and may add the types that those need.
    pub fn finish(
        mut self,
        describe: impl FnOnce(&Finished, &mut program::types::Types) -> Vec<debug::Function>,
    ) -> Built<Object> {
        let defined = self.emit_data();
        let Output { unit, builder, mut diagnostics, constants, .. } = self;
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Built::failed(diagnostics);
        }
        let built = builder.finish();
        diagnostics.extend(built.diagnostics);
        let Some(finished) = built.value else { return Built::failed(diagnostics) };

        let mut types = unit.types.clone();
        let functions = describe(&finished, &mut types);
        let index_of: FxHashMap<GlobalId, usize> =
            unit.functions.iter().enumerate().map(|(index, it)| (it.global, index)).collect();
        let variables = defined.into_iter().map(|(id, label)| {
            let global = unit.global(id);
            debug::Global {
                name: global.name.to_string(),
                symbol: finished.symbol(label),
                ty: global.ty,
                function: global.owner.and_then(|owner| index_of.get(&owner).copied()),
                location: unit.sources.location(global.extent),
            }
        });
        let strings = constants.iter().filter_map(|constant| {
            Some(debug::Global {
                location: unit.sources.location(constant.string_at?),
                name: String::new(),
                symbol: finished.symbol(constant.label),
                ty: types.array_of(TypeId::CHAR, Length::Fixed(constant.bytes.len() as u64)),
                function: None,
            })
        });
        let globals = variables.chain(strings).collect();
        let mut object = finished.object;
        object.language = Language::C;
        object.debug = Some(debug::Unit { types, functions, globals });
        Built::new(object, diagnostics)
    }
}

/// The offsets and sizes of the fewest moves, none above `largest`, that cover this many bytes.
pub fn pieces(total: u64, largest: u8) -> impl Iterator<Item = (i32, u8)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let size = 1 << (total - done).min(largest.into()).checked_ilog2()?;
        done += size;
        Some(((done - size) as i32, size as u8))
    })
}
