//! What can be told of a cell's text without compiling it.

use std::sync::Arc;

use program::{Diagnostic, Location, Source};

use crate::Outline;
use crate::context::Context;
use crate::lex::{self, Kind};

/// False while a bracket, comment, `#if` or statement is open, or after a backslash.
pub fn is_complete(text: &str) -> bool {
    let (mut context, source) = (Context::default(), Source::new("", text));
    let tokens = lex::tokenize_source(&mut context, &source);
    let (mut brackets, mut conditionals) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        match (token.kind, tokens.get(index + 1).map(|next| context.spelling(next))) {
            (Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace, _) => brackets += 1,
            (Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace, _) => brackets -= 1,
            (Kind::Hash, Some("if" | "ifdef" | "ifndef")) => conditionals += 1,
            (Kind::Hash, Some("endif")) => conditionals -= 1,
            _ => {}
        }
    }
    brackets <= 0
        && conditionals <= 0
        && context.error_count() == 0
        && !text.trim_end().ends_with('\\')
        && !breaks_off(&Outline::of(&source))
}

/// Whether the text stops in the middle of a statement, or after a head that lacks its body.
fn breaks_off(outline: &Outline) -> bool {
    use Kind::*;
    let mut kinds = outline.0.iter().rev().map(|&(kind, _)| kind);
    match kinds.next() {
        None | Some(Semicolon | CloseBrace | CloseBracket | PlusPlus | MinusMinus) => false,
        Some(CloseParen) => {
            let mut depth = 1;
            kinds.find(|&kind| {
                depth += i32::from(kind == CloseParen) - i32::from(kind == OpenParen);
                depth == 0
            });
            match kinds.next() {
                Some(Word) => matches!(
                    kinds.find(|&kind| kind != Star),
                    Some(Void | Bool | Char | Short | Int | Long | Float | Double | Unsigned)
                ),
                head => matches!(head, Some(If | For | While | Switch)),
            }
        }
        Some(last) => matches!(last, Else | Do) || last.punctuation().is_some(),
    }
}

/// The one error to show for a cell that failed because it is assembly.
pub fn mistaken_assembly(source: &Arc<Source>) -> Option<Diagnostic> {
    let is_code = |line: &u32| {
        let text = source.line(*line).trim();
        !text.is_empty() && !text.starts_with(['#', ';', '/']) && !text.ends_with(':')
    };
    let lines: Vec<u32> = (1..=source.line_count()).filter(is_code).collect();
    [("cs107", is_cs107 as fn(&str) -> bool), ("asm", is_x86)].into_iter().find_map(
        |(command, looks_so)| {
            let found: Vec<u32> =
                lines.iter().copied().filter(|&line| looks_so(source.line(line).trim())).collect();
            let &line = found.first().filter(|_| 2 * found.len() > lines.len())?;
            let error = Diagnostic::error(
                Location { source: source.clone(), line }.span(),
                "this is assembly, in a C cell",
            );
            Some(error.with_help(format!("make `%%{command}` the first line of the cell")))
        },
    )
}

fn is_x86(line: &str) -> bool {
    const STEMS: [&str; 25] = [
        "mov", "push", "pop", "call", "ret", "add", "sub", "lea", "leave", "xor", "and", "cmp",
        "test", "imul", "inc", "dec", "jmp", "je", "jne", "nop", "syscall", "section", "global",
        "sal", "shl",
    ];
    let (word, operands) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let word = word.to_ascii_lowercase();
    let is_mnemonic = STEMS.iter().any(|stem| {
        word.strip_prefix(stem).is_some_and(|it| it.chars().all(|it| "bwlqszx".contains(it)))
    });
    let is_directive = word.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic));
    (is_mnemonic || is_directive)
        && !operands.contains(['=', '{'])
        && (!operands.starts_with('(') || operands.contains('%'))
}

fn is_cs107(line: &str) -> bool {
    let word = line.split(|it: char| !it.is_ascii_alphanumeric()).next().unwrap_or_default();
    let is_register = word.strip_prefix('R').is_some_and(|number| number.parse::<u8>().is_ok());
    is_register && line.contains('=')
        || line.starts_with("CALL") && line.contains('<')
        || line.starts_with("M[")
        || matches!(word, "SP" | "RV" | "RET" | "BEQ" | "BNE" | "BLT" | "BLE" | "BGT" | "BGE")
}
