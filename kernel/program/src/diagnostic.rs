//! Errors and warnings about source text, and how they are printed.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// Where the caret goes.
    pub span: Option<Span>,
    /// Other places that bear on it, each with a few words.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span: span.into(),
            related: Vec::new(),
            help: None,
        }
    }

    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn with_related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.related.push((span, label.into()));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message over its source lines; `colour` adds ANSI escapes.
    pub fn render(&self, colour: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let snippet = |span| {
            let Span { source, .. }: &Span = span;
            Snippet::source(source.text.as_str()).path(source.name.as_str())
        };
        let primary = self
            .span
            .iter()
            .map(|span| snippet(span).annotation(AnnotationKind::Primary.span(whole_chars(span))));
        let related = self.related.iter().map(|(span, label)| {
            snippet(span).annotation(AnnotationKind::Context.span(whole_chars(span)).label(label))
        });
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(primary.chain(related))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The renderer panics on a range that splits a character or leaves the text.
fn whole_chars(span: &Span) -> std::ops::Range<usize> {
    let text = &span.source.text;
    let start = text.floor_char_boundary(span.range.start);
    start..text.ceil_char_boundary(span.range.end.max(start))
}

/// What a front end returns: `value` is `None` exactly when one of the diagnostics is an error.
#[derive(Debug)]
pub struct Built<T> {
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Built<T> {
    pub fn new(value: T, diagnostics: Vec<Diagnostic>) -> Built<T> {
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        Built { value: (!failed).then_some(value), diagnostics }
    }

    pub fn failed(diagnostics: Vec<Diagnostic>) -> Built<T> {
        Built { value: None, diagnostics }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Built<U> {
        Built { value: self.value.map(convert), diagnostics: self.diagnostics }
    }
}

/// "1 argument", "2 arguments"
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The known name that `name` is most likely a slip for.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The comparison's cost is the product of the lengths.
    const LONGEST: usize = 100;
    if name.len() > LONGEST {
        return None;
    }
    let lower = name.to_lowercase();
    let allowed = name.chars().count() / 3;
    known
        .into_iter()
        .filter(|&other| other != name && other.len().abs_diff(name.len()) <= allowed)
        .inspect(|_| crate::interrupt::poll())
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, other)| other)
}
