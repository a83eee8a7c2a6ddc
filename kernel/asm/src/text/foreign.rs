//! Recognises text that failed because it is not assembly for us at all.

use std::sync::Arc;

use program::{Diagnostic, Location, Source};

struct Kind {
    matches: fn(&[&str]) -> bool,
    message: &'static str,
    help: &'static str,
}

const KINDS: [Kind; 4] = [
    Kind {
        matches: is_dump,
        message: "this line was copied from objdump or gdb: it has an address in front",
        help: "keep only the instructions, without addresses and bytes, and use labels for the \
               targets of jumps and calls",
    },
    Kind {
        matches: is_masm,
        message: "this is MASM or TASM, which Stackbook does not read",
        help: "NASM is the nearest: `name:` for `name PROC`, `section .data` for `.data`, `dd` for \
               `DWORD`, and `[name]` for a variable's value",
    },
    Kind {
        matches: is_c,
        message: "this looks like C, but it is being read as assembly",
        help: "start a C cell with `%%c`",
    },
    Kind {
        matches: is_other_processor,
        message: "this is assembly for another processor: Stackbook runs x86-64, i386 and CS107",
        help: "on an ARM Mac, `clang -target x86_64-apple-macos -S` writes x86-64 assembly",
    },
];

pub fn recognise(source: &Arc<Source>) -> Option<Diagnostic> {
    source.text.lines().zip(1..).find_map(|(text, line)| {
        let words: Vec<&str> = text.split_whitespace().take(4).collect();
        let kind = KINDS.iter().find(|kind| (kind.matches)(&words))?;
        let span = Location { source: source.clone(), line }.span();
        Some(Diagnostic::error(span, kind.message).with_help(kind.help))
    })
}

fn is_hexadecimal(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_dump(words: &[&str]) -> bool {
    let is_address = |word: &str| {
        let digits = word.trim_end_matches(':').trim_start_matches("0x");
        is_hexadecimal(digits) && word.starts_with(|first: char| first.is_ascii_digit())
    };
    let is_byte =
        |word: &str| word.len() == 2 && is_hexadecimal(word) && !["db", "dd"].contains(&word);
    match words {
        ["=>", address, ..] => is_address(address),
        [address, next, ..] if is_address(address) => {
            next.starts_with('<')
                || (address.ends_with(':') && (is_byte(next) || address.len() > 6))
        }
        [address, next, ..] => {
            is_hexadecimal(address.trim_end_matches(':')) && address.ends_with(':') && is_byte(next)
        }
        _ => false,
    }
}

fn is_masm(words: &[&str]) -> bool {
    let is_one_of = |word: &str, list: &[&str]| list.iter().any(|it| word.eq_ignore_ascii_case(it));
    match words {
        [first, ..] if is_one_of(first, &[".model", ".386", ".486", ".586", ".686", "assume"]) => {
            true
        }
        [first, second, ..] => {
            is_one_of(second, &["proc", "endp"])
                && first.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !is_one_of(first, &["call", "jmp", "global", "extern"])
        }
        _ => false,
    }
}

fn is_c(words: &[&str]) -> bool {
    match words {
        ["int" | "void" | "long" | "char" | "double", name, ..] => {
            name.starts_with(|first: char| first.is_alphabetic() || first == '*')
                && words.iter().any(|word| word.contains(['(', '=']))
        }
        _ => false,
    }
}

fn is_other_processor(words: &[&str]) -> bool {
    const MNEMONICS: [&str; 10] =
        ["stp", "ldp", "ldr", "adrp", "bl", "svc", "addi", "addiu", "jal", "ecall"];
    words.first().is_some_and(|first| MNEMONICS.contains(first))
}
