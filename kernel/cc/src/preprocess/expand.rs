//! Macro expansion.

use program::diagnostic::counted;

use super::definition::is_va_opt;
use super::table::{Meaning, Special};
use super::{Macro, Preprocessor};
use crate::context::Outcome;
use crate::lex::{self, Kind, Spacing, Token};
use crate::sources::Extent;

const MAX_ARGUMENT_DEPTH: usize = 500;
/// What `#` and `##` make can double at each step.
const MAX_TOKEN_LENGTH: usize = 1 << 16;

/// One use of a macro.
struct Invocation<'m> {
    definition: &'m Macro,
    arguments: Vec<Vec<Token>>,
    /// Each argument with its own macros expanded, once that is needed.
    expanded: Vec<Option<Vec<Token>>>,
    extent: Extent,
}

impl Preprocessor<'_> {
    pub(super) fn next_expanded(&mut self) -> Outcome<Token> {
        // The space before a macro goes to whatever comes of it, or after it.
        let mut spacing = Spacing::Nothing;
        loop {
            let mut token = self.next_raw()?;
            spacing = spacing.max(token.spacing);
            token.spacing = spacing;
            if token.kind != Kind::Word || token.painted {
                return Ok(token);
            }
            let waits_for_target = self.ambient.is_some() && !self.in_condition;
            let definition = match self.meaning(token.name) {
                Meaning::TargetMacro(_) if waits_for_target => {
                    return Ok(Token { painted: true, ..token });
                }
                Meaning::Macro(definition) | Meaning::TargetMacro(definition) => definition.clone(),
                &Meaning::Special(special) => match self.special(special, token)? {
                    Some(value) => return Ok(Token { spacing: token.spacing, ..value }),
                    None => continue,
                },
                _ => return Ok(token),
            };
            if self.slot(token.name).expanding {
                return Ok(Token { painted: true, ..token });
            }
            if definition.parameters.is_some() && !self.parenthesis_follows() {
                return Ok(token);
            }
            self.expand(token, &definition)?;
        }
    }

    /// Expands tokens apart from what follows them.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Outcome<Vec<Token>> {
        self.push_line(tokens);
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            match self.next_expanded()? {
                Token { kind: Kind::End, .. } => return Ok(expanded),
                token => expanded.push(token),
            }
        }
    }

    /// Makes these the next tokens, with [`Kind::End`] after them.
    pub(super) fn push_line(&mut self, tokens: &[Token]) {
        let end = tokens.last().map_or_else(Extent::default, |last| last.extent.after());
        self.pending.push(Token::mark(Kind::End, end));
        self.pending.extend(tokens.iter().rev());
    }

    fn parenthesis_follows(&mut self) -> bool {
        let pending = self.pending.iter().rfind(|token| token.kind != Kind::EndOfMacro).copied();
        let file = self.file();
        let next = pending.or_else(|| file.tokens.get(file.next).copied());
        next.is_some_and(|token| token.kind == Kind::OpenParen)
    }

    fn expand(&mut self, name: Token, definition: &Macro) -> Outcome<()> {
        let (arguments, extent) = match &definition.parameters {
            Some(parameters) => self.arguments(name, definition, parameters.len())?,
            None => (Vec::new(), name.extent),
        };
        let expanded = vec![None; arguments.len()];
        let mut invocation = Invocation { definition, arguments, expanded, extent };
        let mut tokens = self.substitute(&mut invocation, &definition.body)?;
        if let Some(first) = tokens.first_mut() {
            first.spacing = Spacing::Nothing;
        }
        self.slot(name.name).expanding = true;
        self.pending.push(Token { kind: Kind::EndOfMacro, ..name });
        self.pending.extend(tokens.iter().rev());
        Ok(())
    }

    /// Reads from `(` to `)`. Also returns the extent of the whole use.
    fn parenthesized(&mut self, name: Token, most: usize) -> Outcome<(Vec<Vec<Token>>, Extent)> {
        self.next_raw()?;
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let mut token = self.next_raw()?;
            match token.kind {
                Kind::End => {
                    let message = format!("`{}(` has no closing `)`", self.context.text(name.name));
                    return Err(self.context.error(name.extent, message));
                }
                Kind::CloseParen if depth == 0 => {
                    arguments.push(current);
                    return Ok((arguments, name.extent.to(token.extent)));
                }
                Kind::Comma if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                Kind::Word => token.painted |= self.slot(token.name).expanding,
                _ => {}
            }
            current.push(token);
        }
    }

    fn arguments(
        &mut self,
        name: Token,
        definition: &Macro,
        wanted: usize,
    ) -> Outcome<(Vec<Vec<Token>>, Extent)> {
        let most = if definition.variadic { wanted } else { usize::MAX };
        let (mut arguments, extent) = self.parenthesized(name, most)?;
        self.spend(arguments.iter().map(Vec::len).sum(), extent)?;
        let given = if wanted == 0 && arguments[0].is_empty() {
            arguments.len() - 1
        } else {
            arguments.len()
        };
        if given != wanted && !(definition.variadic && given + 1 == wanted) {
            let name = self.context.text(name.name);
            let wanted = counted(wanted - usize::from(definition.variadic), "argument");
            self.context.error(extent, format!("the macro `{name}` takes {wanted}, not {given}"));
            return Err(self.context.related(definition.extent, "it is defined here"));
        }
        arguments.resize(wanted, Vec::new());
        Ok((arguments, extent))
    }

    fn substitute(
        &mut self,
        invocation: &mut Invocation,
        mut body: &[Token],
    ) -> Outcome<Vec<Token>> {
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        // Whether the operand before a `##` gave a token to paste onto.
        let mut has_left = false;
        let mut spacing = Spacing::Nothing;
        while let Some(first) = body.first() {
            let pastes = first.kind == Kind::HashHash && body.len() > 1;
            body = &body[usize::from(pastes)..];
            let (first, start) = (body[0], result.len());
            body = self.operand(invocation, body, pastes, &mut result)?;
            let is_empty = result.len() == start;
            let definition = invocation.definition;
            let is_rest = || {
                definition.parameter(&first).map(|it| it + 1) == Some(invocation.arguments.len())
            };
            if !pastes || !has_left {
                has_left = !is_empty;
                spacing = spacing.max(if pastes { Spacing::Nothing } else { first.spacing });
                if let Some(token) = result.get_mut(start) {
                    token.spacing = std::mem::replace(&mut spacing, Spacing::Nothing);
                }
            } else if result[start - 1].kind == Kind::Comma && definition.variadic && is_rest() {
                // GNU's `, ## __VA_ARGS__` drops the comma when nothing follows.
                result.truncate(result.len() - usize::from(is_empty));
                has_left = !is_empty;
            } else if !is_empty {
                let right = result.remove(start);
                result[start - 1] = self.paste(result[start - 1], right, invocation.extent)?;
            }
            self.spend(result.len().saturating_sub(start) + 1, invocation.extent)?;
        }
        Ok(result)
    }

    /// Adds what the start of `body` stands for, and returns the rest of the body.
    fn operand<'b>(
        &mut self,
        invocation: &mut Invocation,
        body: &'b [Token],
        after_paste: bool,
        result: &mut Vec<Token>,
    ) -> Outcome<&'b [Token]> {
        let (first, rest) = (body[0], &body[1..]);
        let definition = invocation.definition;
        if let Some(index) = definition.parameter(&first) {
            if after_paste || rest.first().is_some_and(|next| next.kind == Kind::HashHash) {
                result.extend(&invocation.arguments[index]);
            } else {
                result.extend(self.expanded_argument(invocation, index)?);
            }
        } else if first.kind == Kind::Hash && definition.parameters.is_some() && !rest.is_empty() {
            let mut quoted = Vec::new();
            let rest = self.operand(invocation, rest, true, &mut quoted)?;
            result.push(self.stringize(&quoted, invocation.extent)?);
            return Ok(rest);
        } else if definition.variadic && is_va_opt(self.context, &first) {
            let Some(close) = lex::closing_parenthesis(rest) else {
                return Err(self.context.error(first.extent, "`__VA_OPT__` needs parentheses"));
            };
            if !self.expanded_argument(invocation, invocation.arguments.len() - 1)?.is_empty() {
                result.extend(self.substitute(invocation, &rest[1..close])?);
            }
            return Ok(&rest[close + 1..]);
        } else {
            result.push(Token { extent: invocation.extent, ..first });
        }
        Ok(rest)
    }

    fn expanded_argument<'i>(
        &mut self,
        invocation: &'i mut Invocation,
        index: usize,
    ) -> Outcome<&'i [Token]> {
        if invocation.expanded[index].is_none() {
            if self.argument_depth == MAX_ARGUMENT_DEPTH {
                let message = format!("macro arguments are nested over {MAX_ARGUMENT_DEPTH} deep");
                return Err(self.context.error(invocation.extent, message));
            }
            self.argument_depth += 1;
            invocation.expanded[index] = Some(self.expand_all(&invocation.arguments[index])?);
            self.argument_depth -= 1;
        }
        Ok(invocation.expanded[index].as_deref().unwrap_or_default())
    }

    fn paste(&mut self, left: Token, right: Token, at: Extent) -> Outcome<Token> {
        let (first, second) = (self.context.spelling(&left), self.context.spelling(&right));
        let text = format!("{first}{second}");
        let message = format!("`##` cannot make one token of `{first}` and `{second}`");
        self.spend_text(&text, at)?;
        match lex::tokenize_at(self.context, &text, at)[..] {
            [token] => Ok(Token { spacing: left.spacing, ..token }),
            _ => Err(self.context.error(at, message)),
        }
    }

    fn stringize(&mut self, tokens: &[Token], at: Extent) -> Outcome<Token> {
        let mut text = String::from('"');
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.spacing != Spacing::Nothing {
                text.push(' ');
            }
            match self.context.spelling(token) {
                stray @ "\\" => text += stray,
                spelling => text += &escape(spelling),
            }
            if text.len() > MAX_TOKEN_LENGTH {
                break;
            }
        }
        text.push('"');
        self.spend_text(&text, at)?;
        Ok(Token::new(Kind::String, self.context.intern(&text), at))
    }

    fn spend_text(&mut self, text: &str, at: Extent) -> Outcome<()> {
        if text.len() > MAX_TOKEN_LENGTH {
            return Err(self.context.error(at, "this macro makes a token of over 64 KiB"));
        }
        self.spend(text.len() / 8, at)
    }

    /// What a macro that the preprocessor computes stands for, if anything.
    fn special(&mut self, special: Special, name: Token) -> Outcome<Option<Token>> {
        let quoted = |text: &str| format!("\"{}\"", escape(text));
        let text = match special {
            Special::Line => {
                let line = self.context.sources.location(name.extent).line;
                (i64::from(line) + self.file().line_shift).to_string()
            }
            Special::File => quoted(&self.file().presumed_name),
            Special::BaseFile => quoted(&self.open_files[0].path),
            Special::IncludeLevel => (self.open_files.len() - 1).to_string(),
            Special::Counter => {
                self.counter += 1;
                (self.counter - 1).to_string()
            }
            _ if !self.parenthesis_follows() => return Ok(Some(name)),
            Special::HasInclude => {
                let (operand, at) = self.parenthesized(name, 1)?;
                u8::from(self.has_include(&operand[0], at)?).to_string()
            }
            Special::HasFeature => {
                let (operand, _) = self.parenthesized(name, 1)?;
                u8::from(crate::check::has_feature(&self.spell(&operand[0]))).to_string()
            }
            Special::Pragma => {
                let (operand, at) = self.parenthesized(name, 1)?;
                let operand = self.expand_all(&operand[0])?;
                let text = lex::literal::string(
                    self.context,
                    leading_strings(&operand),
                    self.options.target,
                );
                let line = lex::tokenize_at(self.context, &text.to_string_lossy(), at);
                self.pragma(&line);
                return Ok(None);
            }
        };
        Ok(lex::tokenize_at(self.context, &text, name.extent).pop())
    }
}

pub(super) fn leading_strings(tokens: &[Token]) -> &[Token] {
    &tokens[..tokens.iter().take_while(|token| token.kind == Kind::String).count()]
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
