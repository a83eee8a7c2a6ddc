//! Names for the objects that findings are about, and for their parts.

use std::ops::Range;

use machine::{Object, Origin};
use program::debug::{Global, Place, Role};
use program::types::Type;

use super::Teller;
use crate::listing::place_name;
use crate::value::{Activation, Shape, Typed};
use crate::wording::{count, grouped};

/// How many of the innermost frames are searched for a pointer to a block.
const FRAMES_SEARCHED: usize = 8;

pub(super) struct Subject<'a> {
    pub range: Range<u64>,
    /// `` `marks` ``, or `the 12-byte block that malloc gave on line 4`.
    pub phrase: String,
    /// The variable, or a pointer to the block, by which its parts can be written.
    pub name: Option<String>,
    pub typed: Option<Typed<'a>>,
    /// The function whose local it is.
    pub owner: Option<String>,
    /// Where a variable is declared: `on line 3`.
    pub declared: Option<String>,
}

impl<'a> Subject<'a> {
    fn unnamed(object: &Object, phrase: String) -> Subject<'a> {
        let range = object.range.clone();
        Subject { range, phrase, name: None, typed: None, owner: None, declared: None }
    }

    /// `s.name` or `p->next`, and its type, for bytes that lie within the object.
    pub fn part(&self, bytes: &Range<u64>) -> Option<(String, Typed<'a>)> {
        let size = bytes.end.checked_sub(bytes.start)?;
        let (path, part) = self.typed.as_ref()?.path_to(bytes.start, size);
        Some((self.written(&path)?, part))
    }

    /// The part in backquotes, or else the whole object's phrase.
    pub fn part_phrase(&self, bytes: &Range<u64>) -> String {
        match self.part(bytes) {
            Some((name, _)) if Some(&name) != self.name.as_ref() => format!("`{name}`"),
            _ => self.phrase.clone(),
        }
    }

    pub fn written(&self, path: &str) -> Option<String> {
        let (name, typed) = (self.name.as_ref()?, self.typed.as_ref()?);
        Some(match path.strip_prefix("[0]") {
            None if path.is_empty() && typed.repeat == Some(1) => format!("*{name}"),
            Some("") if typed.repeat == Some(1) => format!("*{name}"),
            Some(member) if typed.repeat == Some(1) && member.starts_with('.') => {
                format!("{name}->{}", &member[1..])
            }
            _ => format!("{name}{path}"),
        })
    }

    /// The type of a block's elements.
    pub fn element(&self) -> Option<Typed<'a>> {
        let typed = self.typed.as_ref()?;
        matches!(typed.shape(), Shape::Array { .. }).then(|| typed.element(0))
    }
}

impl<'a> Teller<'a> {
    pub(super) fn subject(self, object: &Object) -> Subject<'a> {
        let size = object.range.end - object.range.start;
        let named = match object.origin {
            Origin::Global { module, symbol } => {
                self.global(object, module as usize, symbol as usize)
            }
            Origin::Local { variable: Some(index) } => self.local(object, index as usize),
            Origin::Local { variable: None } => None,
            Origin::Heap { allocator } => Some(self.block(object, allocator)),
        };
        let made = self.at(object.made.pc);
        named.unwrap_or_else(|| match object.origin {
            Origin::Global { .. } => Subject::unnamed(object, "a string literal".to_owned()),
            _ => Subject::unnamed(
                object,
                format!("the {} of stack taken {made}", count(size, "byte")),
            ),
        })
    }

    fn global(self, object: &Object, module: usize, symbol: usize) -> Option<Subject<'a>> {
        let owner = &self.machine.image().modules[module].object;
        let label = &owner.symbols[symbol];
        let declared = owner.debug.as_ref().and_then(|unit| {
            let global = unit.globals.iter().find(|global| global.symbol == symbol)?;
            Some((global, Typed::new(&unit.types, global.ty, object.range.start)))
        });
        let name = declared.as_ref().map_or(&label.name, |(global, _)| &global.name);
        (!name.is_empty() && !name.starts_with(".L")).then(|| Subject {
            name: Some(name.clone()),
            declared: label.location.as_ref().map(|place| self.on(place)),
            typed: declared.as_ref().map(|(_, typed)| typed.clone()),
            ..Subject::unnamed(object, format!("`{name}`"))
        })
    }

    fn local(self, object: &Object, index: usize) -> Option<Subject<'a>> {
        let site = self.machine.image().site(object.made.pc)?;
        let (function, _) = site.function()?;
        let types = &site.module.object.debug.as_ref()?.types;
        let variable = function.variables.get(index)?;
        let declared = self.on(&variable.location);
        let owner = Some(function.name.clone());
        if !matches!(variable.role, Role::Local | Role::Parameter { .. }) {
            let phrase = format!("the unnamed value made {declared}");
            return Some(Subject { owner, ..Subject::unnamed(object, phrase) });
        }
        let mut typed = Typed::new(types, variable.ty, object.range.start);
        if let Place::Indirect(_) = variable.place {
            let live = self.variables().find(|(_, live)| live.address == object.range.start);
            typed = live.map_or(typed, |(_, live)| live);
        }
        Some(Subject {
            name: Some(variable.name.clone()),
            typed: Some(typed),
            declared: Some(declared),
            owner,
            ..Subject::unnamed(object, format!("`{}`", variable.name))
        })
    }

    /// A block takes its name and type from a pointer to its start, one on the line if it can.
    fn block(self, object: &Object, allocator: &str) -> Subject<'a> {
        let Range { start, end } = object.range;
        let phrase = format!(
            "the {}-byte block that `{allocator}` gave {}",
            grouped(end - start),
            self.at(object.made.pc)
        );
        let pointers = self.pointers().filter_map(|(name, pointer, value)| {
            let pointee = pointer.pointee(start).filter(|pointee| pointee.size() > 0)?;
            let origin = self.machine.pointer_origin(pointer.address);
            let is_this_block = origin.is_none_or(|origin| origin.made == object.made);
            (value == start && is_this_block).then_some((name, pointee))
        });
        let Some((name, mut typed)) = pointers.min_by_key(|(name, _)| !self.is_on_the_line(name))
        else {
            return Subject::unnamed(object, phrase);
        };
        typed.repeat = Some(((end - start) / typed.size()).max(1));
        Subject { name: Some(name), typed: Some(typed), ..Subject::unnamed(object, phrase) }
    }

    /// Those of the innermost frames, then the globals.
    fn variables(self) -> impl Iterator<Item = (String, Typed<'a>)> {
        let levels = (0..=self.machine.calls().len()).rev().take(FRAMES_SEARCHED);
        let locals =
            levels.flat_map(move |level| Activation::at_level(self.machine, level).variables());
        let module = self.machine.image().site(self.finding.pc).map(|site| site.module);
        let unit = module.and_then(|module| Some((module, module.object.debug.as_ref()?)));
        let globals = unit.into_iter().flat_map(|(module, unit)| {
            let typed =
                |it: &Global| Typed::new(&unit.types, it.ty, module.symbol_addresses[it.symbol]);
            unit.globals.iter().map(move |global| (global.name.clone(), typed(global)))
        });
        locals.map(|local| (local.variable.name.clone(), local.value)).chain(globals)
    }

    /// The pointer variables that are set, pointers that are their members or their targets'
    /// members, and the address that each holds.
    pub(super) fn pointers(self) -> impl Iterator<Item = (String, Typed<'a>, u64)> {
        let held = move |typed: &Typed| {
            let is_set =
                typed.types.is_pointer(typed.ty) && self.machine.is_initialized(typed.address);
            is_set.then(|| self.machine.peek_integer(typed.address, typed.size() as usize))?
        };
        let with_members = move |(name, typed): (String, Typed<'a>)| {
            let (record, joint) = match held(&typed).and_then(|value| typed.pointee(value)) {
                Some(pointee) => (pointee, "->"),
                None => (typed.clone(), "."),
            };
            let is_record = matches!(record.types.get(record.ty), Type::Record(_));
            let members = record.children().take_while(|_| is_record);
            let members: Vec<_> =
                members.map(|(member, it)| (format!("{name}{joint}{member}"), it)).collect();
            std::iter::once((name, typed)).chain(members)
        };
        let all = self.variables().flat_map(with_members);
        all.filter_map(move |(name, typed)| held(&typed).map(|value| (name, typed, value)))
    }

    pub(super) fn is_on_the_line(self, name: &str) -> bool {
        let line = self.machine.image().location(self.finding.pc).map_or("", |place| place.text());
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        line.match_indices(name).any(|(at, _)| {
            !line[..at].ends_with(is_in_name) && !line[at + name.len()..].starts_with(is_in_name)
        })
    }

    /// What lies at an address that a stray access reached, if it is anything.
    pub(super) fn victim(self, bytes: &Range<u64>, hit: Option<&Object>) -> Option<String> {
        let word = self.machine.image().target.word();
        let touches = |slot: u64| slot < bytes.end && bytes.start < slot + word;
        // The compiler's own slots have no name; those that matter are named below.
        let is_named = |it: &Subject| it.name.is_some() || it.owner.is_none();
        let hit = hit.map(|hit| self.subject(hit)).filter(is_named);
        let mut victims = Vec::from_iter(hit.map(|subject| {
            let inside = bytes.start.max(subject.range.start)..bytes.end.min(subject.range.end);
            let owner = subject.owner.as_ref().filter(|&owner| *owner != self.running());
            let whose = owner.map(|owner| format!(" in `{owner}`")).unwrap_or_default();
            subject.part_phrase(&inside) + &whose
        }));
        for call in self.machine.calls().iter().rev().filter(|call| call.is_user()) {
            let function =
                self.machine.image().site(call.function).and_then(|site| site.function());
            let base = self.machine.image().target.frame_base(call.return_slot);
            let is_canary = |variable: &program::debug::Variable| {
                matches!(variable.place, Place::Frame(offset)
                    if variable.role == Role::Canary && touches(base.wrapping_add_signed(offset.into())))
            };
            let parts = [
                (function.is_some_and(|(f, _)| f.variables.iter().any(is_canary)), "canary"),
                (
                    function.is_some() && base != call.return_slot && touches(base),
                    "saved frame pointer",
                ),
                (touches(call.return_slot), "return address"),
            ];
            for (_, part) in parts
                .into_iter()
                .filter(|&(is_hit, _)| is_hit)
                .take(4usize.saturating_sub(victims.len()))
            {
                victims.push(format!("the {part} of `{}`", self.name_of(call.function)));
            }
        }
        if victims.is_empty() {
            victims.extend(
                place_name(self.machine.image(), bytes.start).map(|name| format!("`{name}`")),
            );
        }
        let last = victims.pop()?;
        Some(if victims.is_empty() { last } else { format!("{} and {last}", victims.join(", ")) })
    }
}
