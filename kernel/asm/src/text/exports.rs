//! At the end of a text: which names are made public, and which cannot be left to the linker.

use program::Syntax;
use program::diagnostic::did_you_mean;
use program::object::Binding;

use super::assembler::Assembler;
use super::lexer::{Kind, Token, Tokens};
use super::line::Line;
use super::problem::Problem;
use crate::encode::tables::register_named;
use crate::instruction::Label;

impl Assembler<'_> {
    pub fn settle_symbols(&mut self) {
        self.check_numeric_labels();
        // `ld` takes this name for the entry too.
        if let Some(start) = self
            .builder
            .find_symbol("start")
            .filter(|&start| self.builder.position_of(start).is_some())
            && self.builder.binding_of(start).is_some()
            && !self.is_defined("_start")
            && !self.is_defined("main")
            && !self.is_macho
        {
            let entry = self.builder.symbol("_start");
            self.builder.equate(entry, start);
        }
        for label in self.builder.all_labels() {
            let name = self.builder.name_of(label);
            let is_private = name.is_empty() || name.starts_with('.') || self.is_local(name);
            let is_entry = matches!(name, "main" | "_start") || (self.is_macho && name == "_main");
            let is_exported = is_entry || (self.setting.options.cell && !is_private);
            match self.builder.binding_of(label) {
                None if !self.has_definition(label) => self.check_undefined(label, is_private),
                None if is_exported && self.builder.is_defined(label) => {
                    self.builder.set_binding(label, Binding::Global)
                }
                _ => {}
            }
        }
    }

    /// NASM's `function.label`, or one of the labels that Mach-O hides.
    fn is_local(&self, name: &str) -> bool {
        match name.split_once('.') {
            Some((scope, _)) if self.is_nasm() => self.builder.find_symbol(scope).is_some(),
            _ => self.is_macho && super::gnu::macho::is_hidden(name),
        }
    }

    fn check_undefined(&mut self, label: Label, is_private: bool) {
        let name = self.builder.name_of(label);
        if name.contains('^') || self.has_said_enough() || self.builder.location_of(label).is_none()
        {
            return;
        }
        let problem = if is_private {
            let defined = self.builder.all_labels().filter(|&other| self.has_definition(other));
            let similar = did_you_mean(name, defined.map(|other| self.builder.name_of(other)));
            Problem::NoSuchLabel { name: name.to_owned(), similar: similar.map(str::to_owned) }
        } else if self.syntax == Syntax::Att && register_named(name).is_some_and(|r| r.is_gpr()) {
            Problem::MissingPercent(name.to_owned())
        } else {
            return;
        };
        let name = name.to_owned();
        self.report_at_use(label, &name, &problem);
    }

    pub fn check_numeric_labels(&mut self) {
        for (label, name) in std::mem::take(&mut self.symbols.ahead) {
            if !self.builder.is_defined(label) {
                self.report_at_use(
                    label,
                    &name,
                    &Problem::NoSuchLabel { name: name.clone(), similar: None },
                );
            }
        }
    }

    fn report_at_use(&mut self, label: Label, name: &str, problem: &Problem) {
        let span = self.builder.location_of(label).map(|location| {
            let (line, text) = (location.span(), location.text().trim());
            let is_name = |token: &Token| {
                token.kind != Kind::Punctuation
                    && (token.text == name
                        || token.text.starts_with('.') && name.ends_with(token.text))
            };
            match Tokens::new(text, self.syntax).find(is_name) {
                Some(token) => Line::new(text, line).span(token.range()),
                None => line,
            }
        });
        self.add_diagnostic(self.diagnostic(span, problem));
    }
}
