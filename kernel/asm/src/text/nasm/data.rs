//! `db` and its kin, and `times`.

use super::Nasm;
use crate::text::lexer::{Kind, Token, Tokens};
use crate::text::line::Line;
use crate::text::literal;
use crate::text::problem::{Parsed, Problem};

fn special_float(token: Token) -> Option<&'static str> {
    match token.text.trim_matches(['_', '?']) {
        _ if !token.text.starts_with("__") => None,
        "Infinity" => Some("inf"),
        "NaN" | "QNaN" => Some("nan"),
        _ => None,
    }
}

fn float_follows(tokens: &Tokens) -> bool {
    let token =
        if matches!(tokens.peek().text, "+" | "-") { tokens.peek_second() } else { tokens.peek() };
    special_float(token).is_some()
        || (token.kind == Kind::Number && literal::is_nasm_float(token.text))
}

/// The bytes of the floating-point literal that comes next.
pub fn float(tokens: &mut Tokens, size: usize) -> Parsed<Vec<u8>> {
    let sign = if !tokens.eat("+") && tokens.eat("-") { "-" } else { "" };
    let token = tokens.advance();
    let text = format!("{sign}{}", special_float(token).unwrap_or(token.text));
    literal::float(&text, size).map_err(|problem| problem.at(token.range()))
}

impl Nasm<'_, '_> {
    /// data = item {"," item} [","]
    pub(super) fn data(&mut self, size: usize, tokens: &mut Tokens) -> Parsed<()> {
        self.assembler.begin_data();
        self.fix_address(tokens);
        while !tokens.at_end() {
            self.item(size, tokens)?;
            if !tokens.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// `$` is where the line starts, however much the line has stored so far.
    fn fix_address(&mut self, tokens: &Tokens) {
        if self.assembler.symbols.statement_start.is_none() && tokens.text.contains('$') {
            self.assembler.symbols.statement_start = Some(self.assembler.current_address());
        }
    }

    /// item = "?" | string | float | expression ["dup" (item | "(" data ")")]
    fn item(&mut self, size: usize, tokens: &mut Tokens) -> Parsed<()> {
        let token = tokens.peek();
        let stands_alone = matches!(tokens.peek_second().text, "" | "," | ")");
        if tokens.eat("?") {
            Ok(self.assembler.store(&[0], size as u64)?)
        } else if token.kind == Kind::String && stands_alone {
            let mut bytes = literal::string(tokens.advance().text, true);
            bytes.resize(bytes.len().next_multiple_of(size), 0);
            Ok(self.assembler.store(&bytes, 1)?)
        } else if float_follows(tokens) {
            Ok(self.assembler.store(&float(tokens, size)?, 1)?)
        } else if tokens.clone().take_while(|token| !token.is(",")).any(|token| token.is("dup")) {
            let count = self.assembler.count(tokens)?;
            tokens.expect("`dup`")?;
            self.repeat(count, tokens, |nasm, tokens| match tokens.eat("(") {
                true => nasm.data(size, tokens).and_then(|()| tokens.expect("`)`")),
                false => nasm.item(size, tokens),
            })
        } else {
            self.assembler.store_expression(size, tokens)
        }
    }

    /// times = count (directive | instruction)
    pub(super) fn times(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<()> {
        let count = self.assembler.count(tokens)?;
        // A listing with no sections goes to one only when it meets data or code.
        if !self.assembler.setting.style.is_bare {
            self.fix_address(tokens);
        }
        self.repeat(count, tokens, |nasm, tokens| nasm.operation(line, tokens))
    }

    pub(super) fn nested_operation(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<()> {
        self.repeat(1, tokens, |nasm, tokens| nasm.operation(line, tokens))
    }

    /// Reads what comes next `count` times. Plain bytes are read once and copied.
    fn repeat(
        &mut self,
        count: u64,
        tokens: &mut Tokens,
        read: impl Fn(&mut Self, &mut Tokens) -> Parsed<()>,
    ) -> Parsed<()> {
        if count == 0 {
            tokens.rest();
            return Ok(self.assembler.store(&[], 0)?);
        }
        let start = tokens.clone();
        for done in 1..=count {
            *tokens = start.clone();
            self.assembler.spend(1, tokens.text.len())?;
            let (before, counter) =
                (self.assembler.builder.position(), self.assembler.sections.counter);
            let outer = self.assembler.enter(None)?;
            let result = read(self, tokens);
            self.assembler.leave(outer);
            result?;
            let has_moved_address =
                tokens.text.contains('$') && self.assembler.symbols.statement_start.is_none();
            if let (None, false, Some(bytes)) =
                (counter, has_moved_address, self.assembler.builder.plain_bytes_since(before))
            {
                return self.assembler.store(&bytes, count - done).map_err(Problem::into);
            }
        }
        Ok(())
    }
}
