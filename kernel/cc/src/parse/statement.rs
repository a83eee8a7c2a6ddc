//! Statements.

use super::Parser;
use super::syntax::*;
use crate::context::{Outcome, Reported};
use crate::lex::Kind;

impl Parser<'_> {
    /// block = "{" (declaration | statement)* "}"
    pub(super) fn block(&mut self) -> Outcome<Block> {
        let open = self.expect(Kind::OpenBrace)?;
        let mut statements = Vec::new();
        self.words.enter();
        while !self.at(Kind::CloseBrace) && !self.at(Kind::End) && !self.given_up {
            let start = self.next;
            statements.push(self.block_item().unwrap_or_else(|Reported| {
                self.recover(start);
                Statement { kind: StatementKind::Invalid, extent: self.tokens[start].extent }
            }));
        }
        self.words.leave();
        if !self.at(Kind::CloseBrace) && !self.given_up {
            self.given_up = true;
            self.context.error(self.token().extent, "a `}` is missing at the end of the code");
            self.context.related(open, "this `{` is never closed");
        }
        Ok(Block { statements, open, close: self.advance().extent })
    }

    fn block_item(&mut self) -> Outcome<Statement> {
        while self.eat(Kind::Extension) || self.skip_standard_attributes() {}
        let start = self.token().extent;
        let kind = match self.kind() {
            Kind::StaticAssert => StatementKind::StaticAssert(self.static_assert()?.into()),
            Kind::Label => {
                self.advance();
                let names = self.separated(Self::identifier)?;
                self.semicolon()?;
                StatementKind::LocalLabels(names)
            }
            _ if self.starts_label() => self.labeled(|parser| match parser.kind() {
                Kind::CloseBrace => {
                    Ok(Statement { kind: StatementKind::Empty, extent: parser.previous().extent })
                }
                _ => parser.nested(Self::block_item),
            })?,
            _ if self.starts_declaration() => {
                StatementKind::Declaration(self.declaration()?.into())
            }
            _ => return self.statement(),
        };
        Ok(Statement { kind, extent: self.since(start) })
    }

    /// Whether a statement begins here that is not just an expression.
    pub(super) fn starts_statement_form(&self) -> bool {
        use Kind::*;
        let by_keyword = matches!(
            self.kind(),
            OpenBrace
                | If
                | Else
                | Switch
                | While
                | Do
                | For
                | Goto
                | Break
                | Continue
                | Return
                | Asm
        );
        by_keyword || self.starts_label()
    }

    fn starts_label(&self) -> bool {
        matches!(self.kind(), Kind::Case | Kind::Default)
            || self.at(Kind::Word) && self.ahead(1).kind == Kind::Colon
    }

    pub(super) fn statement(&mut self) -> Outcome<Statement> {
        let start = self.token().extent;
        let kind = self.nested(|parser| match parser.kind() {
            Kind::OpenBrace => Ok(StatementKind::Block(parser.block()?)),
            Kind::If => parser.scoped(Self::if_statement),
            Kind::While | Kind::Switch => {
                let is_loop = parser.advance().kind == Kind::While;
                let kind = if is_loop { StatementKind::While } else { StatementKind::Switch };
                parser.scoped(|it| Ok(kind(it.parenthesized(Self::expression)?, it.statement()?.into())))
            }
            Kind::For => parser.scoped(Self::for_statement),
            Kind::Else => {
                parser.context.error(start, "this `else` has no `if`");
                Err(parser.context.help(
                    "an `if` governs one statement: look for a stray `;`, or put braces around several",
                ))
            }
            _ if parser.starts_label() => parser.labeled(Self::statement),
            _ => {
                let kind = parser.simple_statement()?;
                parser.semicolon()?;
                Ok(kind)
            }
        })?;
        Ok(Statement { kind, extent: self.since(start) })
    }

    /// A statement that ends with `;`, up to that.
    fn simple_statement(&mut self) -> Outcome<StatementKind> {
        self.attributes(&mut Vec::new())?;
        if self.at(Kind::Semicolon) {
            return Ok(StatementKind::Empty);
        }
        if self.starts_declaration() {
            self.context.error(self.token().extent, "a declaration cannot stand here");
            return Err(self.context.help("put it in braces with the statements that use it"));
        }
        if !self.starts_statement_form() {
            return Ok(StatementKind::Expression(self.expression()?));
        }
        Ok(match self.advance().kind {
            Kind::Break => StatementKind::Break,
            Kind::Continue => StatementKind::Continue,
            Kind::Return => StatementKind::Return(self.expression_before(Kind::Semicolon)?),
            Kind::Goto if self.eat(Kind::Star) => StatementKind::GotoAddress(self.expression()?),
            Kind::Goto => StatementKind::Goto(self.identifier()?),
            Kind::Asm => StatementKind::Assembly(self.assembly()?.into()),
            Kind::Do => {
                let body = self.statement()?;
                self.expect(Kind::While)?;
                StatementKind::DoWhile(body.into(), self.parenthesized(Self::expression)?)
            }
            _ => return Err(self.expected("a statement")),
        })
    }

    fn expression_before(&mut self, end: Kind) -> Outcome<Option<Expr>> {
        if self.at(end) { Ok(None) } else { self.expression().map(Some) }
    }

    /// "if" "(" expression ")" statement ("else" statement)?
    fn if_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        let condition = self.parenthesized(Self::expression)?;
        let then = self.statement()?.into();
        let otherwise = if self.eat(Kind::Else) { Some(self.statement()?.into()) } else { None };
        Ok(StatementKind::If(condition, then, otherwise))
    }

    /// "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
    fn for_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        self.expect(Kind::OpenParen)?;
        let first = self.token().extent;
        let kind = if self.starts_declaration() {
            StatementKind::Declaration(self.declaration()?.into())
        } else {
            let expr = self.expression_before(Kind::Semicolon)?;
            self.expect(Kind::Semicolon)?;
            expr.map_or(StatementKind::Empty, StatementKind::Expression)
        };
        let start = Statement { kind, extent: self.since(first) };
        let condition = self.expression_before(Kind::Semicolon)?;
        self.expect(Kind::Semicolon)?;
        let step = self.expression_before(Kind::CloseParen)?;
        self.expect(Kind::CloseParen)?;
        Ok(StatementKind::For(Box::new(For { start, condition, step, body: self.statement()? })))
    }

    /// ((name | "case" range | "default") ":")+ statement
    fn labeled(&mut self, read: fn(&mut Self) -> Outcome<Statement>) -> Outcome<StatementKind> {
        let mut labels = Vec::new();
        while self.starts_label() {
            labels.push(match self.kind() {
                Kind::Word => Label::Named(self.identifier()?),
                Kind::Default => Label::Default(self.advance().extent),
                _ => {
                    self.advance();
                    let (low, high) = self.range()?;
                    Label::Case(low, high)
                }
            });
            self.expect(Kind::Colon)?;
            self.attributes(&mut Vec::new())?;
        }
        Ok(StatementKind::Labeled(labels, read(self)?.into()))
    }

    /// "asm" "volatile"? "(" string (":" operands (":" operands (":" string ","...)?)?)? ")"
    fn assembly(&mut self) -> Outcome<Assembly> {
        while self.eat(Kind::Volatile) || self.eat(Kind::Inline) {}
        if self.at(Kind::Goto) {
            return Err(self
                .context
                .error(self.token().extent, "Stackbook does not support `asm goto`"));
        }
        if !self.at(Kind::OpenParen) {
            self.expected("`(`");
            return Err(self
                .context
                .help("write `asm(\"...\");` as gcc does, or use an `%%asm` cell"));
        }
        self.parenthesized(|parser| {
            let mut assembly = Assembly { template: parser.strings()?, ..Assembly::default() };
            assembly.extended = parser.at(Kind::Colon);
            assembly.outputs = parser.assembly_section(Self::assembly_operand)?;
            assembly.inputs = parser.assembly_section(Self::assembly_operand)?;
            assembly.clobbers = parser.assembly_section(Self::strings)?;
            Ok(assembly)
        })
    }

    fn assembly_section<T>(&mut self, read: fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let has_items =
            self.eat(Kind::Colon) && !self.at(Kind::Colon) && !self.at(Kind::CloseParen);
        if has_items { self.separated(read) } else { Ok(Vec::new()) }
    }

    /// ("[" name "]")? string "(" expression ")"
    fn assembly_operand(&mut self) -> Outcome<AssemblyOperand> {
        let mut name = None;
        if self.eat(Kind::OpenBracket) {
            name = Some(self.identifier()?);
            self.expect(Kind::CloseBracket)?;
        }
        let constraint = self.strings()?;
        Ok(AssemblyOperand { name, constraint, value: self.parenthesized(Self::expression)? })
    }
}
