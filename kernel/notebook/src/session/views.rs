//! The commands that draw or list something.

use std::sync::Arc;

use inspect::listing::{self, Routine};
use program::Image;
use program::object::Language;

use super::{Latest, Session};
use crate::cell::command::{Disasm, Layout};
use crate::error::CellError;
use crate::options::Options;
use crate::output::Bundle;
use crate::pictures::syntax_for;
use crate::presenter::Presenter;
use crate::role::Role;

/// With no name given, a cell with more code than this is listed only where it is running.
const MOST_BYTES_LISTED: u64 = 1200;

impl Session {
    pub(crate) fn latest(&self) -> Result<&Latest, CellError> {
        self.latest.as_ref().ok_or(CellError::NoRun)
    }

    pub(super) fn show_stack(&self, flags: &Options, out: &mut Presenter) -> Result<(), CellError> {
        let (latest, options) = (self.latest()?, self.settings.with(flags));
        out.draw(&latest.camera(&options).stack(&latest.shot), &options)
    }

    pub(super) fn show_memory(
        &self,
        flags: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let (latest, options) = (self.latest()?, self.settings.with(flags));
        let style = options.style();
        let space = inspect::memory::address_space(&latest.run.at(latest.step), style.limits);
        out.draw(&diagram::memory::memory(&space, &style), &options)
    }

    pub(super) fn show_heap(&self, flags: &Options, out: &mut Presenter) -> Result<(), CellError> {
        let (latest, options) = (self.latest()?, self.settings.with(flags));
        let style = options.style();
        let heap = inspect::chunks::heap(&latest.run.at(latest.step), style.limits);
        out.draw(&diagram::chunks::heap(&heap, &style), &options)
    }

    pub(super) fn show_registers(
        &self,
        flags: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let (Latest { run, step, shot, .. }, options) = (self.latest()?, self.settings.with(flags));
        let before = shot.since.filter(|_| shot.step == *step).map(|since| run.at(since));
        let registers =
            inspect::registers::of(run.at(*step).machine(), before.as_ref().map(|it| it.machine()));
        out.draw(&diagram::registers::registers(&registers, &options.style()), &options)
    }

    pub(super) fn show_listing(
        &self,
        command: &Disasm,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let options = self.settings.with(&command.options);
        let (image, routines) = match &command.function {
            Some(name) => {
                let image = self.image_with(&[name], &command.options)?;
                let routine = listing::routine_named(&image, name);
                (
                    image,
                    vec![routine.ok_or(CellError::NoSuch {
                        kind: "function or label",
                        name: name.clone(),
                    })?],
                )
            }
            None => self.latest_routines(&command.options)?,
        };
        let latest =
            self.latest.as_ref().filter(|latest| Arc::ptr_eq(latest.run.latest().image(), &image));
        let current = latest.map(|latest| latest.run.at(latest.step).machine().moment().pc);
        let syntax = syntax_for(&image, &options);
        let listings: Vec<_> =
            routines.iter().map(|it| listing::listing(&image, it, syntax)).collect();
        let printed = diagram::listing::listings(&listings, current, &options.style());
        out.show(
            Bundle::text(printed.text.trim_end()).with("text/html", printed.html),
            Role::Diagram,
        );
        Ok(())
    }

    fn latest_routines(&self, flags: &Options) -> Result<(Arc<Image>, Vec<Routine>), CellError> {
        let names = self.names_in_view(flags)?;
        if !names.is_empty() {
            let image = self.image_with(&names, flags)?;
            let all = image.modules.indices().flat_map(|module| listing::routines(&image, module));
            let routines = all.filter(|routine| names.contains(&&*routine.name)).collect();
            return Ok((image, routines));
        }
        let latest = self.latest()?;
        let image = latest.run.latest().image().clone();
        let has_users_code = |&index: &usize| {
            let module = &image.modules[index];
            module.object.language != Language::Library
                && module.object.sections.iter().any(|section| !section.lines.is_empty())
        };
        let newest = image.modules.indices().rfind(has_users_code);
        let mut routines = newest.map_or(Vec::new(), |newest| listing::routines(&image, newest));
        let pc = latest.run.at(latest.shot.step).machine().moment().pc;
        let size: u64 = routines.iter().map(|routine| routine.code.end - routine.code.start).sum();
        if size > MOST_BYTES_LISTED && routines.iter().any(|routine| routine.code.contains(&pc)) {
            routines.retain(|routine| routine.code.contains(&pc));
        }
        Ok((image, routines))
    }

    pub(super) fn show_layout(
        &self,
        command: &Layout,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let (name, options) = (command.name.join(" "), self.settings.with(&command.options));
        let style = options.style();
        let image = self.image_with(&[&name], &command.options)?;
        let objects = || image.modules.iter().rev().map(|module| &module.object);
        let is_assembly = self.definitions.target_of(&name).is_some();
        let mut frames = objects().flat_map(|it| inspect::layout::frame_layouts(it));
        if !is_assembly && let Some(frame) = frames.find(|it| it.name == name) {
            return out.draw(&diagram::layout::frame_layout(&frame, &style), &options);
        }
        let has_c = objects().any(|object| object.language == Language::C);
        let c_options =
            options.for_c(if has_c { image.target } else { options.target.unwrap_or_default() });
        let spellings = [
            name.clone(),
            format!("struct {name}"),
            format!("union {name}"),
            format!("__typeof__({name})"),
        ];
        let remembered = spellings.iter().find_map(|spelling| {
            let found = self.definitions.type_named(spelling, &c_options).value;
            found.filter(|(types, ty)| types.is_complete(*ty))
        });
        // A type that was declared inside a function is known only to the program that ran.
        let inner = || {
            objects().filter_map(|object| object.debug.as_ref()).find_map(|unit| {
                let is_it = |&ty: &_| {
                    unit.types.is_complete(ty) && spellings.contains(&unit.types.display(ty))
                };
                Some((unit.types.clone(), unit.types.all().rfind(is_it)?))
            })
        };
        let (types, ty) = remembered
            .or_else(inner)
            .ok_or(CellError::NoSuch { kind: "C function or type", name })?;
        let layout = inspect::layout::type_layout(&types, ty, 4 * style.limits.elements);
        out.draw(&diagram::layout::type_layout(&layout, &style), &options)
    }
}
