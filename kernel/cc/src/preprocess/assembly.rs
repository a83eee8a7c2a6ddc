//! The preprocessor over assembly, with text as its result.

use std::sync::Arc;

use program::{Built, Files, Source};

use super::Preprocessor;
use crate::Options;
use crate::context::{Context, Outcome};
use crate::lex::{self, Kind, Spacing, Token};

/// Runs the preprocessor over a `.S` file. Every line of the result keeps its number, unless the
/// file includes another that holds more than directives.
pub fn preprocess_assembly(
    source: &Arc<Source>,
    options: &Options,
    files: &dyn Files,
) -> Built<Arc<Source>> {
    let mut context = Context::default();
    let tokens = lex::tokenize_source(&mut context, source);
    let tokens = split_dollars(&mut context, tokens);
    let mut preprocessor = Preprocessor::new(&mut context, options, files, None);
    preprocessor.in_assembly = true;
    let text = preprocessor.start(source, tokens).and_then(|()| preprocessor.text(source));
    Built::new(Source::new(&source.name, &text.unwrap_or_default()), context.take_diagnostics())
}

/// In assembly `$` is not a letter, so that `$SIZE` holds a macro.
fn split_dollars(context: &mut Context, tokens: Vec<Token>) -> Vec<Token> {
    let mut split = Vec::with_capacity(tokens.len());
    for token in tokens {
        match context.spelling(&token).strip_prefix('$').map(str::to_owned) {
            Some(rest) => {
                split.push(Token { kind: Kind::Stray, name: context.intern("$"), ..token });
                let rest = lex::tokenize_at(context, &rest, token.extent);
                split.extend(rest.into_iter().map(|it| Token { spacing: Spacing::Nothing, ..it }));
            }
            None => split.push(token),
        }
    }
    split
}

impl Preprocessor<'_> {
    fn text(&mut self, source: &Arc<Source>) -> Outcome<String> {
        let (mut text, mut line) = (String::new(), 1);
        loop {
            let token = self.next_expanded()?;
            if token.kind == Kind::End {
                return Ok(text + "\n");
            }
            if token.spacing != Spacing::Nothing {
                let location = self.context.sources.location(token.extent);
                let wanted = if Arc::ptr_eq(&location.source, source) { location.line } else { 0 };
                let least = u32::from(token.spacing == Spacing::LineStart && !text.is_empty());
                let breaks = wanted.saturating_sub(line).max(least);
                text += &if breaks == 0 { " ".to_owned() } else { "\n".repeat(breaks as usize) };
                line += breaks;
            }
            text += self.context.spelling(&token);
        }
    }
}
