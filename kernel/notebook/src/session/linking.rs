//! `%symbols`, `%sections` and `%link`.

use std::sync::Arc;

use program::object::Language;
use program::{Image, link};

use super::Session;
use super::views::{Lenient, built};
use crate::cell::command::Link;
use crate::error::CellError;
use crate::options::Options;
use crate::presenter::Presenter;

impl Session {
    pub(super) fn show_symbols(
        &self,
        flags: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let (image, options) = (self.linked_image(flags)?, self.settings.with(flags));
        let style = options.style();
        let symbols = inspect::linking::symbols(&image, style.limits);
        out.draw(&diagram::linking::symbols(&symbols, &style), &options)
    }

    pub(super) fn show_sections(
        &self,
        flags: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        let (image, options) = (self.linked_image(flags)?, self.settings.with(flags));
        let style = options.style();
        let sections = inspect::linking::sections(&image, style.limits);
        out.draw(&diagram::linking::sections(&sections, &style), &options)
    }

    pub(super) fn show_link(&self, command: &Link, out: &mut Presenter) -> Result<(), CellError> {
        let (image, options) =
            (self.linked_image(&command.options)?, self.settings.with(&command.options));
        let style = options.style();
        let latest = self.latest.as_ref().filter(|it| Arc::ptr_eq(it.run.latest().image(), &image));
        let process = latest.map(|latest| latest.run.at(latest.step));
        let machine = process.as_ref().map(|process| process.machine());
        let linked =
            inspect::linking::linked(&image, machine, command.symbol.as_deref(), style.limits);
        if let (Some(name), []) = (&command.symbol, &linked.patches[..]) {
            return Err(CellError::NoSuch { kind: "relocation for", name: name.clone() });
        }
        out.draw(&diagram::linking::link(&linked, &style), &options)
    }

    /// What has been defined since the latest run, or else that run's program. `--link` links the
    /// same objects again, the other way.
    fn linked_image(&self, flags: &Options) -> Result<Arc<Image>, CellError> {
        let names: Vec<&str> = self.newly_defined.iter().map(|name| &**name).collect();
        if !names.is_empty() {
            return self.image_with(&names, flags);
        }
        let image = self.latest()?.run.latest().image();
        let Some(linkage) = flags.link else { return Ok(image.clone()) };
        let objects = image.modules.iter().map(|module| module.object.clone());
        let objects: Vec<_> = objects.filter(|it| it.language != Language::Library).collect();
        let roots: &[&str] = if image.address_of("main").is_some() { &["_start"] } else { &[] };
        let options = link::Options { linkage, later_replaces: true, roots };
        built(link::link(image.target, &objects, &Lenient, options)).map(Arc::new)
    }
}
