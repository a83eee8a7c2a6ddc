//! Multi-line macros, and the `%1`, `%%label` and `%$label` in their lines.

use std::rc::Rc;

use program::Syntax;

use super::{Block, Leaving, Preprocessor, starts_with};
use crate::text::instruction::starts_instruction;
use crate::text::lexer::{Kind, Tokens, is_name_part, string_length};
use crate::text::line::Line;
use crate::text::problem::{Parsed, Problem};

pub struct Macro {
    name: String,
    in_any_case: bool,
    fewest: usize,
    most: usize,
    /// The last parameter takes the rest of the line, commas and all.
    is_greedy: bool,
    defaults: Vec<String>,
    body: Vec<Line>,
}

pub struct Call {
    definition: Rc<Macro>,
    arguments: Vec<String>,
    /// What `%00` stands for.
    label: String,
    serial: usize,
}

/// Splits at commas into at most `most` arguments. Braces keep commas in, and are dropped.
pub fn split_arguments(text: &str, within_parentheses: bool, most: usize) -> Vec<&str> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for token in Tokens::new(text, Syntax::Nasm) {
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "(" if within_parentheses => depth += 1,
            ")" if within_parentheses => depth -= 1,
            "," if depth == 0 && arguments.len() + 1 < most => {
                arguments.push(text[start..token.start].trim());
                start = token.end();
            }
            _ => {}
        }
    }
    if !text.trim().is_empty() {
        arguments.push(text[start..].trim());
    }
    for argument in &mut arguments {
        *argument =
            argument.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(argument);
    }
    arguments
}

fn opposite_condition(condition: &str) -> String {
    match condition.to_ascii_lowercase().as_str() {
        "pe" => "po".to_owned(),
        "po" => "pe".to_owned(),
        lower => lower.strip_prefix('n').map_or(format!("n{lower}"), str::to_owned),
    }
}

impl Macro {
    fn arguments<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let mut arguments =
            split_arguments(text, false, if self.is_greedy { self.most } else { usize::MAX });
        // A comma at the end of the line need not start another argument.
        if arguments.len() > self.most {
            arguments.pop_if(|last| last.is_empty());
        }
        (self.fewest..=self.most).contains(&arguments.len()).then_some(arguments)
    }
}

impl Preprocessor<'_, '_> {
    /// header = name count ["-" (count | "*")] ["+"] [".nolist"] defaults
    pub(super) fn define_macro(
        &mut self,
        in_any_case: bool,
        header: &str,
        block: &mut Block,
    ) -> Parsed<()> {
        let body =
            block.take_body(&["%macro", "%imacro"], &["%endmacro", "%endm"], starts_with)?.to_vec();
        self.nasm.assembler.spend(body.len(), 0)?;
        let header = self.expand(&header.replace(".nolist", " "))?;
        let tokens = &mut Tokens::new(&header, Syntax::Nasm);
        let name = tokens.take_kind(Kind::Name, "the macro's name")?.text.to_owned();
        let count = |tokens: &mut Tokens| {
            let token = tokens.advance();
            token.text.parse::<usize>().map_err(|_| token.unexpected("a count of parameters"))
        };
        let fewest = count(tokens)?;
        let most = match tokens.eat("-") {
            true if tokens.eat("*") => usize::MAX,
            true => count(tokens)?,
            false => fewest,
        };
        let is_greedy = tokens.eat("+");
        let defaults = split_arguments(tokens.rest(), false, usize::MAX);
        let defaults = defaults.into_iter().map(str::to_owned).collect();
        let overloads = self.macros.entry(name.to_ascii_lowercase()).or_default();
        overloads.retain(|old| (&old.name, old.fewest, old.most) != (&name, fewest, most));
        overloads.push(Rc::new(Macro {
            name,
            in_any_case,
            fewest,
            most,
            is_greedy,
            defaults,
            body,
        }));
        Ok(())
    }

    /// The macros of this name that are not already under way, newest first.
    fn overloads(&self, name: &str) -> Vec<Rc<Macro>> {
        let all = self.macros.get(&name.to_ascii_lowercase()).into_iter().flatten().rev();
        let is_idle =
            |it: &&Rc<Macro>| !self.calls.iter().any(|call| Rc::ptr_eq(&call.definition, it));
        all.filter(|it| it.in_any_case || it.name == name).filter(is_idle).cloned().collect()
    }

    /// Returns whether the line was a call: `[label [":"]] name arguments`.
    pub(super) fn call_macro(&mut self, line: &Line) -> Parsed<bool> {
        if self.macros.is_empty() {
            return Ok(false);
        }
        let mut tokens = Tokens::new(&line.text, Syntax::Nasm);
        let (mut label, mut name) = (None, tokens.advance());
        if tokens.eat(":")
            || (self.overloads(name.text).is_empty() && !super::super::starts_statement(name))
        {
            (label, name) = (Some(name), tokens.advance());
        }
        let overloads = self.overloads(name.text);
        let text = tokens.rest();
        let found = overloads.iter().find_map(|it| Some((it.clone(), it.arguments(text)?)));
        let Some((definition, arguments)) = found else {
            if overloads.is_empty()
                || starts_instruction(&name.text.to_ascii_lowercase(), Syntax::Nasm)
            {
                return Ok(false);
            }
            let given = split_arguments(text, false, usize::MAX).len();
            return Err(
                Problem::MacroArguments { name: name.text.to_owned(), given }.at(name.range())
            );
        };
        let defaults = definition.defaults.iter().skip(arguments.len() - definition.fewest);
        let arguments = arguments.into_iter().map(str::to_owned).chain(defaults.cloned()).collect();
        if let Some(label) =
            label.filter(|_| !definition.body.iter().any(|it| it.text.contains("%00")))
        {
            self.nasm.define_label(label)?;
        }
        self.serial += 1;
        let label = label.map_or("", |label| label.text).to_owned();
        self.calls.push(Call {
            definition: definition.clone(),
            arguments,
            label,
            serial: self.serial,
        });
        let result = self.run_nested(&definition.body, Some(line));
        self.calls.pop();
        self.leaving.take_if(|leaving| *leaving == Leaving::Macro);
        Ok(result.map(|()| true)?)
    }

    pub(super) fn rotate(&mut self, count: &str) -> Parsed<()> {
        let count = self.evaluate(count)?;
        let arguments = &mut self.calls.last_mut().ok_or(Problem::NotInBlock("macro"))?.arguments;
        let steps = count.checked_rem_euclid(arguments.len() as i64).unwrap_or(0);
        arguments.rotate_left(steps as usize);
        Ok(())
    }

    /// Replaces parameters, local names and `%[...]`, outside strings.
    pub(super) fn substitute(&mut self, text: &str) -> Result<String, Problem> {
        let mut output = String::with_capacity(text.len());
        // Where each open `%[` starts in the output; `None` for a plain bracket.
        let mut brackets = Vec::new();
        let mut rest = text;
        while let Some(found) = rest.find(['%', '"', '\'', '`', '[', ']']) {
            output.push_str(&rest[..found]);
            rest = &rest[found..];
            let (value, length) = match rest.as_bytes() {
                [b'%', b'[', ..] => {
                    brackets.push(Some(output.len()));
                    (Some(String::new()), 2)
                }
                [b'%', ..] => self
                    .percent(&rest[1..])?
                    .map_or((None, 1), |(value, length)| (Some(value), length + 1)),
                [b'[', ..] => {
                    brackets.push(None);
                    (None, 1)
                }
                [b']', ..] => match brackets.pop().flatten() {
                    Some(start) => (Some(self.expand(&output.split_off(start))?), 1),
                    None => (None, 1),
                },
                _ => (None, string_length(rest, true).unwrap_or(1)),
            };
            let value = value.as_deref().unwrap_or(&rest[..length]);
            self.nasm.assembler.spend(0, value.len())?;
            output.push_str(value);
            rest = &rest[length..];
        }
        Ok(output + rest)
    }

    /// What the text after a `%` stands for, and how much of it that takes.
    fn percent(&self, text: &str) -> Result<Option<(String, usize)>, Problem> {
        if let Some((inner, _)) = text.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            let value = match self.argument_range(inner) {
                Some(arguments) => Some(arguments),
                None if inner.starts_with('{') => None,
                None => self.percent(inner)?.map(|(value, length)| value + &inner[length..]),
            };
            return Ok(value.map(|value| (value, inner.len() + 2)));
        }
        let depth = text.bytes().take_while(|&byte| byte == b'$').count();
        if depth > 0 {
            let (_, serial) =
                self.contexts.iter().nth_back(depth - 1).ok_or(Problem::NotInBlock("`%push`"))?;
            return Ok(Some((format!("..@{serial}."), depth)));
        }
        let Some(call) = self.calls.last() else { return Ok(None) };
        let sign = usize::from(text.starts_with(['+', '-']));
        let length = sign + text[sign..].bytes().take_while(u8::is_ascii_digit).count();
        let value = match (&text[..length], text[sign..length].parse::<usize>()) {
            ("", _)
                if text.starts_with('%') && text[1..].starts_with(|c| is_name_part(c, true)) =>
            {
                return Ok(Some((format!("..@{}.", call.serial), 1)));
            }
            (_, Err(_)) => return Ok(None),
            ("00", _) => call.label.clone(),
            (_, Ok(0)) => call.arguments.len().to_string(),
            (_, Ok(number)) => {
                let argument = call.arguments.get(number - 1).cloned().unwrap_or_default();
                if text.starts_with('-') { opposite_condition(&argument) } else { argument }
            }
        };
        Ok(Some((value, length)))
    }

    /// `%{2:-1}`, where negative numbers count from the end.
    fn argument_range(&self, text: &str) -> Option<String> {
        let arguments = &self.calls.last()?.arguments;
        let index = |text: &str| {
            let number: i64 = text.parse().ok()?;
            usize::try_from(if number < 0 { arguments.len() as i64 + number } else { number - 1 })
                .ok()
        };
        let (first, last) = text.split_once(':')?;
        let (first, last) = (index(first)?, index(last)?);
        let mut chosen = arguments.get(first.min(last)..=first.max(last))?.to_vec();
        if first > last {
            chosen.reverse();
        }
        Some(chosen.join(","))
    }
}
