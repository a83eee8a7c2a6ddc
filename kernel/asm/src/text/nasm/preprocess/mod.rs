//! NASM's preprocessor. It hands each line on as soon as it is expanded, since `%if` may use
//! what `equ` has defined.

mod defines;
mod frames;
mod macros;
mod predicates;
mod reader;

use std::rc::Rc;
use std::sync::Arc;

use program::diagnostic::did_you_mean;
use program::{Source, Syntax};
use rustc_hash::FxHashMap;

use self::defines::Defines;
use self::frames::Frame;
use self::macros::{Call, Macro};
use super::Nasm;
use crate::text::lexer::{Kind, Tokens};
use crate::text::line::Line;
use crate::text::problem::{Parsed, Problem};

const COMMON_DIRECTIVES: [&str; 12] = [
    "%define",
    "%assign",
    "%undef",
    "%macro",
    "%endmacro",
    "%rep",
    "%endrep",
    "%include",
    "%if",
    "%ifdef",
    "%else",
    "%endif",
];

struct Preprocessor<'n, 'a> {
    nasm: Nasm<'n, 'a>,
    defines: Defines,
    /// By name in lower case.
    macros: FxHashMap<String, Vec<Rc<Macro>>>,
    calls: Vec<Call>,
    /// How many `%rep`s are under way.
    repeats: usize,
    /// The names and numbers of what `%push` has opened.
    contexts: Vec<(String, usize)>,
    /// Numbers each macro call and context, for their labels.
    serial: usize,
    leaving: Option<Leaving>,
    frame: Frame,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaving {
    Repeat,
    Macro,
}

type Block<'l> = crate::text::block::Block<'l, Line>;

pub fn run(nasm: Nasm, source: &Arc<Source>) {
    let mut preprocessor = Preprocessor {
        defines: Defines::new(&nasm.assembler.setting.options.defines),
        nasm,
        macros: FxHashMap::default(),
        calls: Vec::new(),
        repeats: 0,
        contexts: Vec::new(),
        serial: 0,
        leaving: None,
        frame: Frame::default(),
    };
    preprocessor.run_block(&reader::read(source));
}

/// A directive's name in lower case without its `%`, and the rest of the line.
fn split_directive(text: &str) -> Option<(String, &str)> {
    let text = text.trim_start().strip_prefix('%')?;
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    (!name.is_empty()).then(|| (name.to_ascii_lowercase(), rest.trim()))
}

fn starts_with(line: &Line, directives: &[&str]) -> bool {
    split_directive(&line.text).is_some_and(|(name, _)| directives.iter().any(|it| it[1..] == name))
}

impl Preprocessor<'_, '_> {
    fn must_stop(&self) -> bool {
        self.nasm.assembler.has_given_up || self.leaving.is_some()
    }

    fn run_block(&mut self, lines: &[Line]) {
        let mut block = Block::new(lines);
        while let Some(line) = lines.get(block.next) {
            if self.must_stop() {
                return;
            }
            block.next += 1;
            self.nasm.assembler.begin_statement(line);
            if let Err(mut error) = self.line(line, &mut block) {
                // The range is one in some expanded text, not in this line.
                error.range = None;
                self.nasm.assembler.end_statement(line, Err(error));
            }
            self.nasm.assembler.end_statement(line, Ok(()));
        }
        if let Some(index) = block.conditions.unclosed().filter(|_| !self.must_stop()) {
            self.nasm
                .assembler
                .end_statement(&lines[index], Err(Problem::Unclosed("%endif").into()));
        }
    }

    fn run_nested(&mut self, lines: &[Line], call: Option<&Line>) -> Result<(), Problem> {
        let outer = self.nasm.assembler.enter(call)?;
        self.run_block(lines);
        self.nasm.assembler.leave(outer);
        Ok(())
    }

    fn line(&mut self, line: &Line, block: &mut Block) -> Parsed<()> {
        self.nasm.assembler.spend(1, line.text.len())?;
        if let Some((name, rest)) = split_directive(&line.text) {
            if self.conditional(&name, rest, block)? || !block.conditions.is_active() {
                return Ok(());
            }
            let rest = self.substitute(rest)?;
            return self.directive(&name, &rest, line, block);
        }
        if !block.conditions.is_active() {
            return Ok(());
        }
        self.defines.location = Some(line.origin.location());
        let text = self.substitute(&line.text)?;
        let line = line.rewritten(self.expand(&text)?);
        let result = match self.call_macro(&line) {
            Ok(false) => self.nasm.statement(&line),
            called => called.map(drop),
        };
        self.nasm.assembler.end_statement(&line, result);
        Ok(())
    }

    /// Returns whether the directive was one of the `%if` family.
    fn conditional(&mut self, name: &str, rest: &str, block: &mut Block) -> Parsed<bool> {
        if let Some(test) = name.strip_prefix("if") {
            block.conditions.open(block.next - 1);
            block.conditions.decide(|| self.test(test, rest))?;
        } else if let Some(test) = name.strip_prefix("elif") {
            block.conditions.decide(|| self.test(test, rest))?;
        } else if name == "else" {
            block.conditions.decide(|| Parsed::Ok(true))?;
        } else if name == "endif" {
            block.conditions.close()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn directive(&mut self, name: &str, rest: &str, line: &Line, block: &mut Block) -> Parsed<()> {
        match name {
            "macro" | "imacro" => self.define_macro(name == "imacro", rest, block)?,
            "unmacro" => drop(self.macros.remove(&first_name(rest)?.to_ascii_lowercase())),
            "rotate" => self.rotate(rest)?,
            "rep" => self.repeat(rest, block)?,
            "exitrep" if self.repeats == 0 => return Err(Problem::NotInBlock("repeat").into()),
            "exitrep" => self.leaving = Some(Leaving::Repeat),
            "exitmacro" if self.calls.is_empty() => return Err(Problem::NotInBlock("macro").into()),
            "exitmacro" => self.leaving = Some(Leaving::Macro),
            "endrep" | "endmacro" | "endm" => {
                return Err(Problem::NotInBlock("macro or repeat").into());
            }
            "include" => {
                let name = self.expand(rest)?;
                let mut tokens = Tokens::new(&name, Syntax::Nasm);
                let (path, bytes) = self.nasm.assembler.read_file(line, &mut tokens)?;
                self.run_nested(&reader::read(&Source::from_bytes(path, &bytes)), None)?;
            }
            "push" => {
                self.serial += 1;
                self.contexts.push((rest.to_owned(), self.serial));
            }
            "pop" => drop(self.contexts.pop().ok_or(Problem::NotInBlock("`%push`"))?),
            "repl" => {
                self.contexts.last_mut().ok_or(Problem::NotInBlock("`%push`"))?.0 = rest.to_owned()
            }
            "error" | "fatal" | "warning" => {
                let problem =
                    Problem::FromSource(self.expand(rest)?.trim_matches(['"', '\'']).to_owned());
                if name != "warning" {
                    return Err(problem.into());
                }
                self.nasm.assembler.warn(problem);
            }
            "use" if rest.eq_ignore_ascii_case("altreg") => self.defines.add_numbered_registers(),
            "use" if rest.eq_ignore_ascii_case("smartalign") => {}
            "line" | "pragma" => {}
            "stacksize" => self.begin_frame(rest)?,
            "arg" | "local" => self.name_slots(name == "local", rest)?,
            "use" | "rmacro" => {
                return Err(Problem::Unsupported(format!("`%{name} {rest}`")).into());
            }
            _ if self.define(name, rest)? => {}
            _ => {
                let name = format!("%{name}");
                let similar = did_you_mean(&name, COMMON_DIRECTIVES);
                return Err(Problem::UnknownDirective { name, similar }.into());
            }
        }
        Ok(())
    }

    fn repeat(&mut self, count: &str, block: &mut Block) -> Parsed<()> {
        let body = block.take_body(&["%rep"], &["%endrep"], starts_with)?;
        for _ in 0..self.evaluate(count)? {
            self.nasm.assembler.spend(1, 0)?;
            self.repeats += 1;
            let result = self.run_nested(body, None);
            self.repeats -= 1;
            result?;
            if self.must_stop() {
                break;
            }
        }
        self.leaving.take_if(|leaving| *leaving == Leaving::Repeat);
        Ok(())
    }

    fn evaluate(&mut self, text: &str) -> Parsed<i64> {
        let text = self.expand(text)?;
        let mut tokens = Tokens::new(&text, Syntax::Nasm);
        let number = self.nasm.assembler.constant(&mut tokens)?;
        tokens.expect_end().map(|()| number)
    }
}

fn first_name(text: &str) -> Parsed<&str> {
    Ok(Tokens::new(text, Syntax::Nasm).take_kind(Kind::Name, "a name")?.text)
}
