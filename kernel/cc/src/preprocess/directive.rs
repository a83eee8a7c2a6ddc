//! The lines that start with `#`.

use std::sync::Arc;

use program::diagnostic::did_you_mean;

use super::expand::leading_strings;
use super::{Macro, Preprocessor};
use crate::context::{Name, Outcome};
use crate::lex::{Kind, Spacing, Token, literal};
use crate::sources::Extent;

const DIRECTIVES: [&str; 12] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma",
    "error", "line",
];

/// An `#if` that is still open.
pub struct Conditional {
    pub extent: Extent,
    taken: bool,
    after_else: bool,
}

impl Preprocessor<'_> {
    /// An `Err` ends the compilation; lesser errors are only reported.
    pub(super) fn directive(&mut self, hash: Token) -> Outcome<()> {
        let line = self.rest_of_line();
        let Some((word, operands)) = line.split_first() else { return Ok(()) };
        let at = hash.extent.to(word.extent);
        let name = self.context.spelling(word).to_owned();
        match name.as_str() {
            "define" => self.define(operands, at),
            "undef" => {
                if let Ok(name) = self.macro_name(operands, at) {
                    self.change(name, None, operands);
                }
            }
            "include" | "include_next" | "import" => self.include(operands, at)?,
            "if" | "ifdef" | "ifndef" => {
                let taken = self.test(&name, operands, at)?;
                self.file().conditionals.push(Conditional { extent: at, taken, after_else: false });
                if !taken {
                    self.skip_group();
                }
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                self.continue_conditional(&name, operands, at)?;
            }
            "error" => drop(self.context.error(at, format!("#error {}", self.spell(operands)))),
            "warning" => self.context.warn(at, format!("#warning {}", self.spell(operands))),
            "pragma" => self.pragma(operands),
            "ident" | "sccs" => {}
            "line" => self.renumber(operands, at)?,
            _ if self.in_assembly => {}
            _ if word.kind == Kind::Number => self.renumber(&line, at)?,
            _ => {
                self.context.error(at, format!("`#{name}` is not a preprocessor directive"));
                self.context.help(match did_you_mean(&name, DIRECTIVES) {
                    Some(meant) => format!("did you mean `#{meant}`?"),
                    None => "a comment in C starts with `//`".to_owned(),
                });
            }
        }
        self.spend(0, at)
    }

    pub(super) fn macro_name(&mut self, operands: &[Token], at: Extent) -> Outcome<Name> {
        match operands.first() {
            Some(word) if word.kind == Kind::Word && self.context.spelling(word) != "defined" => {
                Ok(word.name)
            }
            other => {
                Err(self.context.error(other.map_or(at, |it| it.extent), "expected a macro's name"))
            }
        }
    }

    fn define(&mut self, line: &[Token], at: Extent) {
        let Ok(name) = self.macro_name(line, at) else { return };
        let Ok(new) = Macro::parse(self.context, line) else { return };
        if let Some(old) = self.explicit_definition(name).filter(|old| !old.is_same_as(&new)) {
            let message = format!("the macro `{}` is redefined", self.context.text(name));
            self.context.warn(new.extent, message);
            self.context.related(old.extent, "it was defined here");
        }
        self.change(name, Some(new.into()), line);
    }

    fn change(&mut self, name: Name, definition: Option<Arc<Macro>>, line: &[Token]) {
        if self.ambient.is_some() && !self.file().path.is_empty() {
            self.macro_changes.push((name, definition.is_some().then(|| line.to_vec())));
        }
        self.set(name, definition);
    }

    fn test(&mut self, directive: &str, operands: &[Token], at: Extent) -> Outcome<bool> {
        if !directive.ends_with("def") {
            return self.condition(operands, at);
        }
        let name = self.macro_name(operands, at)?;
        Ok(self.is_defined(name) != directive.ends_with("ndef"))
    }

    fn continue_conditional(&mut self, name: &str, operands: &[Token], at: Extent) -> Outcome<()> {
        let Some(mut open) = self.file().conditionals.pop() else {
            self.context.error(at, format!("this `#{name}` has no `#if`"));
            return Ok(());
        };
        if name == "endif" {
            return Ok(());
        }
        if open.after_else {
            self.context.error(at, format!("`#{name}` cannot follow `#else`"));
        }
        let takes = !open.taken && (name == "else" || self.test(name, operands, at)?);
        open.taken |= takes;
        open.after_else |= name == "else";
        self.file().conditionals.push(open);
        if !takes {
            self.skip_group();
        }
        Ok(())
    }

    /// Stops before the `#elif`, `#else` or `#endif` that ends the group.
    fn skip_group(&mut self) {
        let Some(file) = self.open_files.last_mut() else { return };
        let mut depth = 0;
        while let [first, rest @ ..] = &file.tokens[file.next..] {
            let word = rest.first().filter(|word| word.spacing != Spacing::LineStart);
            if let Some(word) = word.filter(|_| first.starts_directive()) {
                match self.context.spelling(word) {
                    "if" | "ifdef" | "ifndef" => depth += 1,
                    "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => return,
                    "endif" => depth -= 1,
                    _ => {}
                }
            }
            file.next += 1;
        }
    }

    fn renumber(&mut self, operands: &[Token], at: Extent) -> Outcome<()> {
        let operands = self.expand_all(operands)?;
        let number = operands.first().and_then(|it| self.context.spelling(it).parse::<u32>().ok());
        let Some(number) = number else {
            self.context.error(at, "`#line` needs a line number");
            return Ok(());
        };
        let next_line = self.context.sources.location(at).line + 1;
        self.file().line_shift = i64::from(number) - i64::from(next_line);
        if let name @ [_, ..] = leading_strings(&operands[1..]) {
            let name = literal::string(self.context, name, self.options.target);
            self.file().presumed_name = name.to_string_lossy();
        }
        Ok(())
    }

    /// Pragmas that change nothing here are passed over, as gcc does with those it does not know.
    pub(super) fn pragma(&mut self, line: &[Token]) {
        let words: Vec<String> =
            line.iter().map(|it| self.context.spelling(it).to_owned()).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        match words[..] {
            ["once"] => self.include_once(),
            ["pack", "(", ")"] => self.pack = 0,
            ["pack", "(", ref operands @ .., ")"] => {
                for &operand in operands {
                    match operand {
                        "push" => self.pushed_packs.push(self.pack),
                        "pop" => self.pack = self.pushed_packs.pop().unwrap_or(0),
                        "0" | "1" | "2" | "4" | "8" | "16" => {
                            self.pack = operand.parse().unwrap_or(0)
                        }
                        _ => {}
                    }
                }
            }
            ["push_macro", "(", name, ")"] => {
                let name = self.context.intern(name.trim_matches('"'));
                let definition = self.definition(name);
                self.pushed_macros.push((name, definition));
            }
            ["pop_macro", "(", name, ")"] => {
                let name = self.context.intern(name.trim_matches('"'));
                if let Some(index) = self.pushed_macros.iter().rposition(|(it, _)| *it == name) {
                    let (_, definition) = self.pushed_macros.remove(index);
                    self.set(name, definition);
                }
            }
            _ => {}
        }
    }
}
