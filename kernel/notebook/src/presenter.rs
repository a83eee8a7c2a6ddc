//! Turns figures and words into outputs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use diagram::Figure;
use program::Diagnostic;

use crate::error::{CellError, rendered};
use crate::frontend::Frontend;
use crate::options::Options;
use crate::output::{Bundle, Output};
use crate::role::Role;

/// A browser slows to a halt over more than this.
pub const MOST_MIB_DRAWN: usize = 64;

pub struct Presenter<'a> {
    pub frontend: &'a mut dyn Frontend,
    bytes_drawn: usize,
}

impl<'a> Presenter<'a> {
    pub fn new(frontend: &'a mut dyn Frontend) -> Presenter<'a> {
        Presenter { frontend, bytes_drawn: 0 }
    }

    pub fn show(&mut self, bundle: Bundle, role: Role) {
        self.frontend.output(Output::Display(bundle.stamped(role)));
    }

    pub fn say(&mut self, text: impl Into<String>, role: Role) {
        self.show(Bundle::text(text), role);
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.say(text, Role::Note);
    }

    /// Never on stderr, which would fail a test under nbgrader.
    pub fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            self.note(rendered(diagnostics, true).join("\n"));
        }
    }

    pub fn draw(&mut self, figure: &Figure, options: &Options) -> Result<(), CellError> {
        self.draw_as(figure, options, Role::Diagram)
    }

    pub fn draw_as(
        &mut self,
        figure: &Figure,
        options: &Options,
        role: Role,
    ) -> Result<(), CellError> {
        let bundle = self.bundle(figure, options)?;
        self.show(bundle, role);
        Ok(())
    }

    /// For a figure that is about to be shown.
    pub fn bundle(&mut self, figure: &Figure, options: &Options) -> Result<Bundle, CellError> {
        program::interrupt::poll();
        let mut bundle = Presenter::forms(figure);
        self.bytes_drawn +=
            bundle.data.values().filter_map(|it| it.as_str()).map(str::len).sum::<usize>();
        if self.bytes_drawn > MOST_MIB_DRAWN << 20 {
            return Err(CellError::TooMuchDrawn);
        }
        if options.pdf == Some(true) {
            bundle = bundle.with("application/pdf", STANDARD.encode(figure.pdf()?));
        }
        self.frontend.figure(figure);
        Ok(bundle)
    }

    /// The HTML form is the one that an untrusted notebook shows.
    pub fn forms(figure: &Figure) -> Bundle {
        let svg = figure.svg();
        Bundle::text(figure.text.trim_end())
            .with("text/html", figure.html_image(&svg))
            .with("image/svg+xml", svg)
    }
}
