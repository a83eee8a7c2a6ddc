//! `%symbols`, `%sections` and `%link`.

use std::sync::Arc;

use diagram::{Figure, Style};
use inspect::linking;
use program::Image;

use super::{Latest, Session};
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
        self.show_objects(flags, out, |image, _, style| {
            Ok(diagram::linking::symbols(&linking::symbols(image, style.limits), style))
        })
    }

    pub(super) fn show_sections(
        &self,
        flags: &Options,
        out: &mut Presenter,
    ) -> Result<(), CellError> {
        self.show_objects(flags, out, |image, _, style| {
            Ok(diagram::linking::sections(&linking::sections(image, style.limits), style))
        })
    }

    pub(super) fn show_link(&self, command: &Link, out: &mut Presenter) -> Result<(), CellError> {
        self.show_objects(&command.options, out, |image, latest, style| {
            let process = latest.map(|latest| latest.run.at(latest.step));
            let machine = process.as_ref().map(|process| process.machine());
            let linked = linking::linked(image, machine, command.symbol.as_deref(), style.limits);
            match (&command.symbol, &linked.patches[..]) {
                (Some(name), []) => {
                    Err(CellError::NoSuch { kind: "relocation for", name: name.clone() })
                }
                _ => Ok(diagram::linking::link(&linked, style)),
            }
        })
    }

    /// `draw` gets an image with one object for each cell, and the latest run if it is of that.
    fn show_objects(
        &self,
        flags: &Options,
        out: &mut Presenter,
        draw: impl FnOnce(&Image, Option<&Latest>, &Style) -> Result<Figure, CellError>,
    ) -> Result<(), CellError> {
        let (image, options) = (self.linked_image(flags)?, self.settings.with(flags));
        let latest = self.latest.as_ref().filter(|it| Arc::ptr_eq(it.run.latest().image(), &image));
        let image = linking::by_cell(&image, |source| source.name.starts_with("Cell "));
        out.draw(&draw(&image, latest, &options.style())?, &options)
    }
}
