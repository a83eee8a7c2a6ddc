//! An assembly cell, kept for later cells. All its labels are global, so this decides which of
//! them others should see.

use std::sync::Arc;

use program::library::Library;
use program::object::{
    Binding, Definition, Relocation, RelocationKind, Section, SectionKind, Symbol,
};
use program::{Built, Files, Object, Source, Syntax, Target};

use super::Kind;

pub(super) const ENTRY_POINTS: [&str; 2] = ["main", "_start"];

pub(super) struct Assembly {
    pub source: Arc<Source>,
    pub object: Arc<Object>,
    pub kind: Kind,
    options: asm::Options,
    needs_its_target: bool,
}

impl Assembly {
    pub fn new(source: &Arc<Source>, options: asm::Options, files: &dyn Files) -> Built<Assembly> {
        asm::assemble(source, &options, files).map(|assembled| {
            let is_entry = |s: &Symbol| s.is_exported() && ENTRY_POINTS.contains(&&*s.name);
            let kind = match assembled.loose {
                Some(code) => Kind::Instructions(code),
                None if assembled.object.symbols.iter().any(is_entry) => Kind::Program,
                None => Kind::Definitions,
            };
            Assembly {
                source: source.clone(),
                needs_its_target: assembled.needs_its_target
                    || assembled.object.target == Target::Cs107,
                object: Arc::new(assembled.object),
                kind,
                options,
            }
        })
    }

    pub fn needed_target(&self) -> Option<Target> {
        self.needs_its_target.then_some(self.object.target)
    }

    /// Text that suits both x86 targets is assembled again for the other.
    pub fn object_for(&self, target: Target, files: &dyn Files) -> Built<Arc<Object>> {
        if target == self.object.target || self.needs_its_target || target == Target::Cs107 {
            return Built::new(self.object.clone(), Vec::new());
        }
        let options = asm::Options { target: Some(target), ..self.options.clone() };
        asm::assemble(&self.source, &options, files).map(|assembled| Arc::new(assembled.object))
    }

    /// The labels that later cells may use. A place to jump to, such as `exit:` or `sum:`, does not
    /// take over libc's or C's function of that name; nor does a whole program's own `strlen`.
    pub fn lasting_labels(&self, c: &cc::Definitions) -> Vec<Arc<str>> {
        let lasts = |symbol: &&Symbol| {
            let library = runtime::Libc.member(self.object.target, &symbol.name);
            let is_libcs = library.is_found();
            if ENTRY_POINTS.contains(&&*symbol.name) || (is_libcs && self.kind == Kind::Program) {
                return false;
            }
            !(is_libcs || c.defines_symbol(&symbol.name)) || self.starts_routine(symbol)
        };
        let exported = self.object.symbols.iter().filter(|s| s.is_exported() && s.is_shown());
        exported.filter(lasts).map(|symbol| symbol.name.as_str().into()).collect()
    }

    /// Whether it is code that no earlier instruction of the cell jumps to; or data, which is meant.
    fn starts_routine(&self, symbol: &Symbol) -> bool {
        let Definition::At { section, offset } = symbol.definition else { return false };
        let section = &self.object.sections[section];
        let earlier =
            asm::disassemble(self.object.target, Syntax::Intel, &section.bytes, 0, &|_| None)
                .take_while(|instruction| instruction.address < offset);
        let mut jumps = earlier.filter(|jump| !jump.text.to_lowercase().starts_with("call"));
        section.kind != SectionKind::Text || !jumps.any(|jump| jump.branch_target == Some(offset))
    }

    pub fn text_from(&self, name: &str) -> String {
        let label = self.object.symbols.iter().find(|symbol| symbol.name == name);
        let line = label.and_then(|label| label.location.as_ref()).map_or(1, |place| place.line);
        let text = &self.source.text[self.source.line_range(line).start..];
        format!("# {}, line {line}\n{}", self.source.name, text.trim_end())
    }
}

/// What has become of one of an assembly cell's labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Current,
    Private,
    /// Calls to it go to the new definition.
    Replaced,
}

/// Only calls go on by a label's name, and so reach what replaces it. The cell's other uses, of its
/// `done` or its `message`, are tied to a hidden twin of the label.
pub(super) fn with_standings(object: &Object, standing: impl Fn(&str) -> Standing) -> Arc<Object> {
    let (mut sections, mut symbols) = (object.sections.clone(), object.symbols.clone());
    let mut twins = vec![None; symbols.len()];
    for Section { relocations, bytes, .. } in &mut sections {
        for relocation in relocations {
            let label = &object.symbols[relocation.symbol];
            if label.is_exported() && !is_call(object.target, bytes, relocation) {
                relocation.symbol = *twins[relocation.symbol].get_or_insert_with(|| {
                    let name = format!(".L{}", label.name);
                    symbols.push(Symbol { name, binding: Binding::Local, ..label.clone() });
                    symbols.len() - 1
                });
            }
        }
    }
    for symbol in symbols.iter_mut().filter(|symbol| symbol.is_exported()) {
        match standing(&symbol.name) {
            Standing::Current => {}
            Standing::Private => symbol.binding = Binding::Local,
            Standing::Replaced => symbol.definition = Definition::Undefined,
        }
    }
    Arc::new(Object { name: object.name.clone(), sections, symbols, debug: None, ..*object })
}

fn is_call(target: Target, bytes: &[u8], relocation: &Relocation) -> bool {
    const CALL: u8 = 0xe8;
    let before = &bytes[..relocation.offset as usize];
    match target {
        Target::Cs107 => program::cs107::is_call_target(before),
        _ => relocation.kind == RelocationKind::Relative && before.last() == Some(&CALL),
    }
}
