//! Single-line macros: `%define`, `%assign` and the string directives.

use std::fmt::Write;
use std::rc::Rc;

use program::{Location, Syntax, Target};
use rustc_hash::FxHashMap;

use super::Preprocessor;
use super::macros::split_arguments;
use crate::text::lexer::{Kind, Token, Tokens};
use crate::text::literal;
use crate::text::problem::{Parsed, Problem};

const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub struct Defines {
    /// One name may have a definition for each count of parameters.
    exact: FxHashMap<String, Vec<Rc<Define>>>,
    /// From `%idefine`, by name in lower case.
    any_case: FxHashMap<String, Vec<Rc<Define>>>,
    /// What `__FILE__` and `__LINE__` stand for.
    pub location: Option<Location>,
    /// How many expansions are under way.
    depth: usize,
}

struct Define {
    parameters: Vec<String>,
    body: String,
}

impl Defines {
    pub fn new(given: &[(String, String)]) -> Defines {
        let mut defines = Defines::default();
        given.iter().for_each(|(name, body)| defines.add(name, false, Vec::new(), body.clone()));
        defines
    }

    /// `%use altreg`
    pub fn add_numbered_registers(&mut self) {
        let stems = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
        for (number, stem) in stems.into_iter().enumerate() {
            let low = format!("{}l", stem.trim_end_matches('x'));
            if stem.ends_with('x') {
                self.add(&format!("r{number}h"), true, Vec::new(), stem.replace('x', "h"));
            }
            let views = [
                ("", format!("r{stem}")),
                ("d", format!("e{stem}")),
                ("w", stem.into()),
                ("b", low.clone()),
                ("l", low),
            ];
            for (suffix, register) in views {
                self.add(&format!("r{number}{suffix}"), true, Vec::new(), register);
            }
        }
    }

    fn add(&mut self, name: &str, in_any_case: bool, parameters: Vec<String>, body: String) {
        let definitions = match in_any_case {
            true => self.any_case.entry(name.to_ascii_lowercase()).or_default(),
            false => self.exact.entry(name.to_owned()).or_default(),
        };
        definitions.retain(|old| old.parameters.len() != parameters.len());
        definitions.push(Rc::new(Define { parameters, body }));
    }

    fn get(&self, name: &str) -> Option<&Vec<Rc<Define>>> {
        let in_any_case = || self.any_case.get(&name.to_ascii_lowercase());
        self.exact.get(name).or_else(|| if self.any_case.is_empty() { None } else { in_any_case() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
            || matches!(
                standard_name(name),
                Some("NASM_MAJOR" | "NASM_VER" | "OUTPUT_FORMAT" | "BITS")
            )
    }
}

/// `BITS`, of `__BITS__` or `__?BITS?__`.
fn standard_name(name: &str) -> Option<&str> {
    Some(name.strip_prefix("__")?.strip_suffix("__")?.trim_matches('?'))
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from("`");
    for &byte in bytes {
        match byte {
            b' '..=b'~' if !b"`\\".contains(&byte) => text.push(byte.into()),
            _ => drop(write!(text, "\\x{byte:02x}")),
        }
    }
    text + "`"
}

/// Copies `text`, with each name for which `replace` gives something replaced.
fn replace_names<'v>(
    text: &str,
    replace: impl Fn(&str) -> Option<&'v str>,
) -> Vec<(&str, &'v str)> {
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for token in Tokens::new(text, Syntax::Nasm).filter(|token| token.kind == Kind::Name) {
        if let Some(value) = replace(token.text) {
            pieces.push((&text[copied..token.start], value));
            copied = token.end();
        }
    }
    pieces.push((&text[copied..], ""));
    pieces
}

/// Takes `(a, b)` if that comes next, and gives the arguments.
fn take_arguments<'t>(tokens: &mut Tokens<'t>) -> Option<Vec<&'t str>> {
    let open = Some(tokens.advance()).filter(|token| token.is("("))?;
    let mut depth = 1;
    let close = tokens.find(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    })?;
    Some(split_arguments(&tokens.text[open.end()..close.start], true, usize::MAX))
}

impl Preprocessor<'_, '_> {
    /// Returns whether `directive` is one that defines.
    pub(super) fn define(&mut self, directive: &str, text: &str) -> Parsed<bool> {
        const KINDS: [&str; 9] = [
            "define", "xdefine", "assign", "undef", "defstr", "deftok", "strlen", "strcat",
            "substr",
        ];
        let in_any_case = directive.starts_with('i');
        let kind = directive.strip_prefix('i').unwrap_or(directive);
        if !KINDS.contains(&kind) {
            return Ok(false);
        }
        let mut tokens = Tokens::new(text, Syntax::Nasm);
        let name = tokens.take_kind(Kind::Name, "a name")?;
        let mut parameters = Vec::new();
        if tokens.peek().is("(") && tokens.peek().start == name.end() {
            let names =
                take_arguments(&mut tokens).ok_or_else(|| tokens.peek().unexpected("`)`"))?;
            parameters.extend(names.into_iter().map(str::to_owned));
        }
        let rest = tokens.rest();
        let body = match kind {
            "undef" => {
                self.defines.exact.remove(name.text);
                self.defines.any_case.remove(&name.text.to_ascii_lowercase());
                return Ok(true);
            }
            "define" => rest.to_owned(),
            "xdefine" => self.expand(rest)?,
            "assign" => self.evaluate(rest)?.to_string(),
            "defstr" => quoted(self.expand(rest)?.as_bytes()),
            _ => self.string_directive(kind, rest)?,
        };
        self.defines.add(name.text, in_any_case, parameters, body);
        Ok(true)
    }

    fn string_directive(&mut self, kind: &str, text: &str) -> Parsed<String> {
        let text = self.expand(text)?;
        let tokens = &mut Tokens::new(&text, Syntax::Nasm);
        let mut bytes = literal::string(tokens.take_kind(Kind::String, "a string")?.text, true);
        Ok(match kind {
            "strlen" => bytes.len().to_string(),
            "deftok" => String::from_utf8_lossy(&bytes).into_owned(),
            "strcat" => {
                let strings = tokens.filter(|token| token.kind == Kind::String);
                bytes.extend(strings.flat_map(|token| literal::string(token.text, true)));
                quoted(&bytes)
            }
            _ => {
                tokens.eat(",");
                let length = bytes.len() as i64;
                let start = self.nasm.assembler.constant(tokens)?.clamp(1, length + 1) - 1;
                let count =
                    if tokens.eat(",") { self.nasm.assembler.constant(tokens)? } else { 1 };
                let end = if count < 0 { length + 1 + count } else { start.saturating_add(count) };
                quoted(&bytes[start as usize..end.clamp(start, length) as usize])
            }
        })
    }

    /// Expands the single-line macros in `text`, and joins what stands around each `%+`.
    pub(super) fn expand(&mut self, text: &str) -> Result<String, Problem> {
        let mut expanded = String::with_capacity(text.len());
        self.expand_into(&mut expanded, text, &mut Vec::new())?;
        if expanded.contains("%+") {
            let pieces: Vec<&str> = expanded.split("%+").map(str::trim).collect();
            let joined = pieces.concat();
            expanded.clear();
            self.expand_into(&mut expanded, &joined, &mut Vec::new())?;
        }
        Ok(expanded)
    }

    /// A macro in `active` is being expanded, and stands for itself.
    fn expand_into(
        &mut self,
        output: &mut String,
        text: &str,
        active: &mut Vec<Rc<Define>>,
    ) -> Result<(), Problem> {
        let mut tokens = Tokens::new(text, Syntax::Nasm);
        let mut copied = 0;
        while let Some(token) = tokens.next() {
            if token.kind != Kind::Name {
                continue;
            }
            if let Some((define, arguments)) = self.find_define(token, &mut tokens, active) {
                output.push_str(&text[copied..token.start]);
                self.expand_define(output, define, &arguments, active)?;
            } else if let Some(value) =
                standard_name(token.text).and_then(|name| self.standard(name))
            {
                output.extend([&text[copied..token.start], &value]);
            } else {
                continue;
            }
            copied = tokens.taken_end;
        }
        output.push_str(&text[copied..]);
        Ok(())
    }

    fn find_define<'t>(
        &self,
        name: Token,
        tokens: &mut Tokens<'t>,
        active: &[Rc<Define>],
    ) -> Option<(Rc<Define>, Vec<&'t str>)> {
        let definitions = self.defines.get(name.text)?;
        let with = |count: usize| {
            let is_idle =
                |define: &&Rc<Define>| !active.iter().any(|other| Rc::ptr_eq(other, define));
            definitions
                .iter()
                .filter(is_idle)
                .find(|define| define.parameters.len() == count)
                .cloned()
        };
        let mut ahead = tokens.clone();
        if definitions.iter().any(|define| !define.parameters.is_empty())
            && let Some(arguments) = take_arguments(&mut ahead)
            && let Some(define) = with(arguments.len())
        {
            *tokens = ahead;
            return Some((define, arguments));
        }
        Some((with(0)?, Vec::new()))
    }

    fn expand_define(
        &mut self,
        output: &mut String,
        define: Rc<Define>,
        arguments: &[&str],
        active: &mut Vec<Rc<Define>>,
    ) -> Result<(), Problem> {
        if self.defines.depth == MAX_DEPTH {
            return Err(Problem::TooDeep("single-line macros", MAX_DEPTH));
        }
        self.defines.depth += 1;
        let result = self.instantiate(&define, arguments, active).and_then(|body| {
            active.push(define);
            let result = self.expand_into(output, &body, active);
            active.pop();
            result
        });
        self.defines.depth -= 1;
        result
    }

    /// The body with its parameters replaced. The arguments may use the macro again.
    fn instantiate(
        &mut self,
        define: &Define,
        arguments: &[&str],
        active: &mut Vec<Rc<Define>>,
    ) -> Result<String, Problem> {
        let mut values = vec![String::new(); arguments.len()];
        for (value, argument) in values.iter_mut().zip(arguments) {
            self.expand_into(value, argument, active)?;
        }
        let value_of =
            |name: &str| Some(values[define.parameters.iter().position(|it| it == name)?].as_str());
        let pieces = replace_names(&define.body, value_of);
        self.nasm
            .assembler
            .spend(1, pieces.iter().map(|(text, value)| text.len() + value.len()).sum())?;
        Ok(pieces.into_iter().flat_map(|(text, value)| [text, value]).collect())
    }

    fn standard(&self, name: &str) -> Option<String> {
        let bits = if self.nasm.assembler.builder.target() == Target::X86_64 { 64 } else { 32 };
        Some(match name {
            "OUTPUT_FORMAT" => format!("elf{bits}"),
            "BITS" => bits.to_string(),
            "SECT" => self.nasm.last_section.clone(),
            "FILE" => quoted(self.defines.location.as_ref()?.source.name.as_bytes()),
            "LINE" => self.defines.location.as_ref()?.line.to_string(),
            "NASM_MAJOR" => "2".to_owned(),
            "NASM_MINOR" => "16".to_owned(),
            "NASM_VER" => "'2.16'".to_owned(),
            _ => return None,
        })
    }
}
