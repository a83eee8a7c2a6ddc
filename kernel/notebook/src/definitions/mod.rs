//! What earlier cells defined, in C and in assembly, and building a new cell with it.

mod assembly;
mod gather;

use std::sync::Arc;

use asm::LooseCode;
use program::library::{Library, Lookup};
use program::types::{TypeId, Types};
use program::{Built, Diagnostic, Files, Image, Object, SharedMap, Source, Target};

use crate::options::Options;
use crate::session::CellLanguage;
use assembly::Assembly;
pub use gather::{Gathered, Holdings};

/// A name is defined in C or in assembly, never in both: the later replaces the earlier.
#[derive(Clone, Default)]
pub struct Definitions {
    c: cc::Definitions,
    labels: SharedMap<Arc<str>, Arc<Assembly>>,
    /// For assembly that suits both x86 targets: that of the last which did not, whole programs
    /// apart.
    usual_assembly_target: Target,
    /// Macros for the next C cell, as after `-D`.
    defines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Definitions,
    Program,
    Statements,
    Instructions(LooseCode),
}

/// What a live process already has.
#[derive(Clone, Copy)]
pub struct Resident<'a> {
    pub image: &'a Image,
    pub holdings: &'a Holdings,
    /// As they were after its last cell.
    pub definitions: &'a Definitions,
}

/// What building needs besides the text.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub options: &'a Options,
    pub files: &'a dyn Files,
    /// In the order of [`Target::ALL`].
    pub live: [Option<Resident<'a>>; Target::ALL.len()],
}

impl<'a> Surroundings<'a> {
    pub fn fresh(options: &'a Options, files: &'a dyn Files) -> Surroundings<'a> {
        Surroundings { options, files, live: Default::default() }
    }

    fn held(&self, target: Target) -> cc::Held {
        self.live[target as usize].map(|live| live.holdings.held.clone()).unwrap_or_default()
    }
}

pub struct Compiled {
    pub kind: Kind,
    /// The text that the code's lines refer to.
    pub source: Arc<Source>,
    /// The cell's own.
    pub object: Arc<Object>,
    /// The functions and variables that the cell's text defines.
    pub defined: Vec<Arc<str>>,
    held: cc::Held,
    made: Made,
}

enum Made {
    C(cc::Definitions),
    Assembly(Arc<Assembly>),
}

/// Carries a front end's diagnostics over to a list that several stages add to.
pub fn take<T>(built: Built<T>, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    diagnostics.extend(built.diagnostics);
    built.value
}

impl Options {
    pub(crate) fn for_c(&self, target: Target) -> cc::Options {
        cc::Options { target, canary: self.canary.unwrap_or(false), ..cc::Options::default() }
    }
}

impl Definitions {
    pub fn compile(
        &self,
        source: &Arc<Source>,
        language: CellLanguage,
        around: Surroundings,
    ) -> Built<Compiled> {
        let target = around.options.target;
        match language {
            CellLanguage::C => self.compile_c(source, around),
            CellLanguage::Assembly => self.assemble(source, target, around),
            CellLanguage::Cs107 => self.assemble(source, Some(Target::Cs107), around),
        }
    }

    /// With no target set, C follows the assembly that it calls.
    fn compile_c(&self, source: &Arc<Source>, around: Surroundings) -> Built<Compiled> {
        let compile = |target| {
            let held = around.held(target);
            let options =
                cc::Options { defines: self.defines.clone(), ..around.options.for_c(target) };
            cc::compile_cell(source, &options, around.files, &self.c, &held)
        };
        let mut built = compile(around.options.target.unwrap_or_default());
        if around.options.target.is_none()
            && let Some(cell) = &built.value
            && let Some(needed) = self.target_needed_by(&cell.object)
        {
            built = compile(needed);
        }
        built.map(|cc::Cell { kind, object, definitions, held, defined }| Compiled {
            kind: match kind {
                cc::CellKind::Definitions => Kind::Definitions,
                cc::CellKind::Program => Kind::Program,
                cc::CellKind::Loose => Kind::Statements,
            },
            held: if kind == cc::CellKind::Loose { held } else { cc::Held::default() },
            source: source.clone(),
            object: Arc::new(object),
            defined,
            made: Made::C(definitions),
        })
    }

    fn target_needed_by(&self, object: &Object) -> Option<Target> {
        let used = gather::needs(object).filter_map(|name| self.labels.get(name));
        used.filter_map(|assembly| assembly.needed_target()).find(|&other| other != object.target)
    }

    fn assemble(
        &self,
        source: &Arc<Source>,
        target: Option<Target>,
        around: Surroundings,
    ) -> Built<Compiled> {
        let options = asm::Options {
            target,
            usual_target: self.usual_assembly_target,
            syntax: around.options.chosen_syntax(),
            cell: true,
            ..asm::Options::default()
        };
        let is_defined = |name: &str| {
            self.defines(name)
                || !matches!(runtime::Libc.member(Target::Cs107, name), Lookup::Unknown)
        };
        let is_cs107 = target == Some(Target::Cs107);
        let (labelled, warning) =
            is_cs107.then(|| asm::cs107::with_missing_label(source, is_defined)).flatten().unzip();
        let mut built = Assembly::new(labelled.as_ref().unwrap_or(source), options, around.files);
        built.diagnostics.extend(warning);
        built.map(|assembly| {
            let held = match assembly.kind {
                Kind::Instructions(_) => around.held(assembly.object.target),
                _ => cc::Held::default(),
            };
            Compiled {
                kind: assembly.kind,
                source: assembly.source.clone(),
                defined: assembly.lasting_labels(&self.c),
                object: assembly.object.clone(),
                held,
                made: Made::Assembly(Arc::new(assembly)),
            }
        })
    }

    pub fn remember(&mut self, compiled: &Compiled) {
        match &compiled.made {
            Made::C(definitions) => {
                self.c = definitions.clone();
                for name in &compiled.defined {
                    self.labels.remove(&**name);
                }
            }
            Made::Assembly(assembly) => {
                for name in &compiled.defined {
                    self.c.define_in_assembly(name);
                    self.labels.insert(name.clone(), assembly.clone());
                }
                if let Some(target @ (Target::X86_64 | Target::I386)) = assembly.needed_target()
                    && compiled.kind != Kind::Program
                {
                    self.usual_assembly_target = target;
                }
            }
        }
    }

    /// The same functions, variables and types, with these macros in place of the notebook's, and
    /// with the standard headers' word on these names.
    pub fn for_test(&self, defines: Vec<String>, names: &[&str]) -> Definitions {
        let c = self.c.without_macros().without_redeclarations(names);
        Definitions { c, defines, ..self.clone() }
    }

    pub fn names(&self) -> Vec<String> {
        let c_names = self.c.names().into_iter().map(|(name, _)| name.to_owned());
        c_names.chain(self.labels.keys().map(|name| name.to_string())).collect()
    }

    pub fn defines(&self, name: &str) -> bool {
        self.labels.contains_key(name) || self.c.defines_symbol(name)
    }

    /// The cell or file that defines a function, variable or label.
    pub fn home_of(&self, name: &str) -> Option<Arc<Source>> {
        let label = self.labels.get(name).map(|assembly| assembly.source.clone());
        label.or_else(|| self.c.home_of(name))
    }

    /// The target that a name was written for, if it is assembly.
    pub fn target_of(&self, name: &str) -> Option<Target> {
        self.labels.get(name).map(|assembly| assembly.object.target)
    }

    pub fn source_of(&self, name: &str) -> Option<String> {
        if let Some(assembly) = self.labels.get(name) {
            return Some(assembly.text_from(name));
        }
        let span = self.c.source_of(name)?;
        Some(format!("// {}\n{}", span.location(), &span.source.text[span.range]))
    }

    pub fn type_named(&self, name: &str, options: &cc::Options) -> Built<(Types, TypeId)> {
        cc::remembered_type(&Source::new("%layout", name), options, &self.c)
    }
}
