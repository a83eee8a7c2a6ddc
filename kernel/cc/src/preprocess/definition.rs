//! What follows `#define`.

use crate::context::{Context, Name, Outcome};
use crate::lex::{Kind, Spacing, Token};
use crate::sources::Extent;

pub struct Macro {
    /// `None` for one with no parentheses. A variadic macro's last is `__VA_ARGS__`.
    pub parameters: Option<Vec<Name>>,
    pub variadic: bool,
    pub body: Vec<Token>,
    /// Its name in the definition.
    pub extent: Extent,
}

impl Macro {
    /// `line` starts with the macro's name.
    pub fn parse(context: &mut Context, line: &[Token]) -> Outcome<Macro> {
        let extent = line[0].extent;
        let mut new = Macro { parameters: None, variadic: false, body: Vec::new(), extent };
        let mut body = &line[1..];
        if body
            .first()
            .is_some_and(|it| it.kind == Kind::OpenParen && it.spacing == Spacing::Nothing)
        {
            body = new.parse_parameters(context, &body[1..])?;
        }
        let mut ends = body.first().into_iter().chain(body.last());
        if let Some(paste) = ends.find(|token| token.kind == Kind::HashHash) {
            return Err(context.error(paste.extent, "`##` needs something on both sides"));
        }
        for (index, hash) in body.iter().enumerate().filter(|(_, it)| it.kind == Kind::Hash) {
            let is_operand = |next| new.parameter(next).is_some() || is_va_opt(context, next);
            if new.parameters.is_some() && !body.get(index + 1).is_some_and(is_operand) {
                return Err(context.error(hash.extent, "`#` must be followed by a parameter"));
            }
        }
        new.body = body.to_vec();
        Ok(new)
    }

    /// Returns what follows the closing parenthesis.
    fn parse_parameters<'t>(
        &mut self,
        context: &mut Context,
        tokens: &'t [Token],
    ) -> Outcome<&'t [Token]> {
        let Some(close) = tokens.iter().position(|token| token.kind == Kind::CloseParen) else {
            return Err(context.error(self.extent, "this macro's parameters have no closing `)`"));
        };
        let mut parameters = Vec::new();
        for parameter in tokens[..close].split(|it| it.kind == Kind::Comma).filter(|_| close > 0) {
            let name = match parameter {
                [Token { kind: Kind::Ellipsis, .. }] if !self.variadic => {
                    context.intern("__VA_ARGS__")
                }
                [word @ Token { kind: Kind::Word, .. }]
                | [word @ Token { kind: Kind::Word, .. }, Token { kind: Kind::Ellipsis, .. }]
                    if !self.variadic =>
                {
                    word.name
                }
                _ => {
                    let at = parameter.first().map_or(self.extent, |token| token.extent);
                    context.error(at, "a macro's parameters must be plain names");
                    return Err(context.help("they have no types, and `...` can only come last"));
                }
            };
            program::interrupt::poll();
            if parameters.contains(&name) {
                return Err(context.error(parameter[0].extent, "two parameters have this name"));
            }
            self.variadic = parameter.last().is_some_and(|last| last.kind == Kind::Ellipsis);
            parameters.push(name);
        }
        self.parameters = Some(parameters);
        Ok(&tokens[close + 1..])
    }

    pub fn parameter(&self, token: &Token) -> Option<usize> {
        let parameters = self.parameters.as_ref().filter(|_| token.kind == Kind::Word)?;
        parameters.iter().position(|&name| name == token.name)
    }

    pub fn is_same_as(&self, other: &Macro) -> bool {
        let content = |token: &Token| (token.kind, token.name);
        self.parameters == other.parameters
            && self.body.iter().map(content).eq(other.body.iter().map(content))
    }
}

pub fn is_va_opt(context: &Context, token: &Token) -> bool {
    token.kind == Kind::Word && &**context.text(token.name) == "__VA_OPT__"
}
