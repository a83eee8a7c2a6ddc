//! Each statement votes for the dialects that it could be in.

use program::Syntax;

use crate::encode::tables::register_named;
use crate::text::intel::size_named;
use crate::text::lexer::{Kind, Token, Tokens};
use crate::text::{gnu, mnemonic, nasm};

/// The dialect shows long before this many lines.
const LINES_READ: usize = 2000;
const CLEAR_LEAD: usize = 50;

/// How many statements speak for each thing.
#[derive(Default)]
struct Votes {
    att: usize,
    intel_order: usize,
    gnu: usize,
    nasm: usize,
    gnu_comments: usize,
    nasm_comments: usize,
}

pub fn likeliest(text: &str) -> Syntax {
    let mut votes = Votes::default();
    let mut in_comment = false;
    for line in text.lines().take(LINES_READ) {
        let code = line.split([';', '#', '"']).next().unwrap_or_default();
        if in_comment || code.split('\'').next().is_some_and(|code| code.contains("/*")) {
            in_comment = !line.contains("*/");
            votes.gnu_comments += 1;
        } else {
            votes.nasm_comments += usize::from(line[code.len()..].starts_with(';'));
            votes.gnu_comments += usize::from(line[code.len()..].starts_with('#'));
            votes.count(code.split("//").next().unwrap_or_default());
        }
        if votes.att.abs_diff(votes.intel_order) > CLEAR_LEAD && votes.gnu + votes.nasm > 0 {
            break;
        }
    }
    votes.winner()
}

impl Votes {
    fn count(&mut self, code: &str) {
        let mut tokens = Tokens::new(code, Syntax::Att);
        while tokens.peek_second().is(":") {
            self.gnu += usize::from(tokens.peek().kind == Kind::Number);
            tokens.nth(1);
        }
        let (first, second) = (tokens.advance(), tokens.peek());
        let lower = first.text.to_ascii_lowercase();
        let is_in = |syntax| mnemonic::resolve(&lower, syntax).is_some();
        let is_preprocessor = first.is("%") && second.kind == Kind::Name;
        let is_labelled_data = nasm::is_data_directive(&second.text.to_ascii_lowercase())
            && !gnu::is_directive(&lower)
            && !is_in(Syntax::Att);
        if nasm::is_directive(&lower) || is_preprocessor || is_labelled_data || first.is("[") {
            self.nasm += 1;
        } else if gnu::is_directive(&lower) || second.is("=") {
            self.gnu += 1;
        } else if first.kind == Kind::Name {
            let has_att_name = !is_in(Syntax::Nasm) && is_in(Syntax::Att);
            self.count_operands(has_att_name, &tokens.collect::<Vec<_>>());
        }
    }

    fn count_operands(&mut self, has_att_name: bool, tokens: &[Token]) {
        let has = |word: &str| tokens.iter().any(|token| token.is(word));
        let has_pair =
            |test: fn(Token, Token) -> bool| tokens.windows(2).any(|it| test(it[0], it[1]));
        let has_bare_register = tokens.iter().any(|&token| is_register(token)) && !has("%");
        let number = match tokens {
            [only] if only.kind == Kind::Number => only.text,
            _ => "",
        };
        let is_numeric_label = number.strip_suffix('f').is_some_and(|it| it.parse::<u64>().is_ok());
        self.gnu += usize::from(is_numeric_label);
        let is_bare_number = !(number.is_empty() || is_numeric_label || number.ends_with('b'));
        if (has("[") && !has("%")) || ((has_bare_register || is_bare_number) && !has_att_name) {
            self.intel_order += 1;
        } else if has_att_name || has_pair(is_att_operand) {
            self.att += 1;
            return;
        }
        let is_sized =
            tokens.len() > 1 && tokens.iter().any(|token| size_named(token.text).is_some());
        if has_pair(is_gnu_intel_operand) || has("rip") {
            self.gnu += 1;
            self.intel_order += 1;
        } else if is_sized || has("wrt") || (has("rel") && has("[")) {
            self.nasm += 1;
        }
    }

    fn winner(&self) -> Syntax {
        if self.att > self.intel_order && self.att > self.nasm {
            Syntax::Att
        } else if self.nasm > self.gnu {
            Syntax::Nasm
        } else if self.intel_order == 0 {
            let is_nasm = self.gnu == 0 && self.nasm_comments > self.gnu_comments;
            if is_nasm { Syntax::Nasm } else { Syntax::Att }
        } else if self.gnu > 0 || self.gnu_comments > self.nasm_comments {
            Syntax::Intel
        } else {
            Syntax::Nasm
        }
    }
}

fn is_register(token: Token) -> bool {
    register_named(token.text).is_some()
}

/// `%eax` or `$1`
fn is_att_operand(sign: Token, next: Token) -> bool {
    let is_value = next.kind != Kind::Punctuation && next.start == sign.end();
    (sign.is("%") && is_register(next)) || (sign.is("$") && is_value)
}

/// `dword ptr` or `offset name`
fn is_gnu_intel_operand(first: Token, next: Token) -> bool {
    (size_named(first.text).is_some() && next.is("ptr"))
        || (first.is("offset") && next.kind == Kind::Name)
}
