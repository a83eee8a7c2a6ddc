//! libc as the linker sees it: an archive whose members are made when they are asked for.

mod refusals;
mod stub;

use std::sync::Arc;

use asm::Builder;
use program::library::{Library, Lookup, RESOLVER};
use program::object::{Binding, Language, SectionKind};
use program::{Object, Target};

use self::stub::Part;
use super::statics::{self, Static};
use super::table::{Entry, Kind};

/// The stub through which the live process calls a C cell. Link it as a root.
pub const CELL_ENTRY: &str = "_start_cell";

pub struct Libc;

impl Library for Libc {
    fn member(&self, target: Target, symbol: &str) -> Lookup {
        if let Some((size, value)) = variable(target, symbol) {
            let fill = |builder: &mut Builder| builder.field(size as u8, value as i64);
            return member(target, symbol, SectionKind::Data, fill)
                .map_or(Lookup::Unknown, Lookup::Joined);
        }
        let Some((parts, is_shared)) = code(target, symbol) else {
            return refusals::reason(symbol).map_or(Lookup::Unknown, Lookup::Refused);
        };
        let made = member(target, symbol, SectionKind::Text, |builder| stub::emit(builder, &parts));
        made.map_or(Lookup::Unknown, if is_shared { Lookup::Shared } else { Lookup::Joined })
    }
}

/// A variable's size and first value. The names with underscores are those of macOS.
fn variable(target: Target, name: &str) -> Option<(u64, u64)> {
    let word = target.word();
    Some(match name {
        "stdin" | "__stdinp" => (word, Static::Stdin.address(target)),
        "stdout" | "__stdoutp" => (word, Static::Stdout.address(target)),
        "stderr" | "__stderrp" => (word, Static::Stderr.address(target)),
        "__stack_chk_guard" => (word, statics::canary(target)),
        "environ" | "optarg" | "__dso_handle" => (word, 0),
        "optind" | "opterr" => (4, 1),
        "optopt" => (4, b'?'.into()),
        _ => return None,
    })
}

/// A stub's parts, and whether it lies in libc's own mapping.
fn code(target: Target, name: &str) -> Option<(Vec<Part>, bool)> {
    use Part::*;
    let step = |name| Entry::named(name).map(|entry| Host(entry.number));
    let call_back = || Entry::named("next callback").map(|entry| CallBack(entry.number));
    Some(match name {
        "_start" => {
            let before = [step("run constructors")?, AlignStack, call_back()?];
            let after = [step("enter main")?, CallMain, step("leave main")?, Idle, call_back()?];
            ([&before[..], &after].concat(), false)
        }
        CELL_ENTRY => (vec![AlignStack, CallScratch, step("leave cell")?, Idle], false),
        "___chkstk_darwin" => (vec![Return], false),
        RESOLVER => (vec![step("resolve import")?, DropTwoWords, JumpToScratch], true),
        _ => {
            let Entry { kind, number, .. } = Entry::named(name)?;
            let host = Host(number);
            let parts = match kind {
                Kind::Step => return None,
                Kind::CallsBack => vec![host, Enter, AlignStack, call_back()?, Leave, Return],
                Kind::Jumps => vec![host, JumpToScratch],
                Kind::ReturnsStruct if target == Target::I386 => vec![host, ReturnDroppingWord],
                _ => vec![host, Return],
            };
            (parts, kind != Kind::Helper)
        }
    })
}

fn member(
    target: Target,
    name: &str,
    section: SectionKind,
    fill: impl FnOnce(&mut Builder),
) -> Option<Arc<Object>> {
    let mut builder = Builder::new(format!("libc({name})"), target);
    builder.section(section);
    builder.align(if section == SectionKind::Text { 16 } else { target.word() });
    let symbol = builder.symbol(name);
    builder.set_binding(symbol, Binding::Global);
    builder.bind(symbol);
    fill(&mut builder);
    builder.end_symbol(symbol);
    let object = builder.finish().value?.object;
    Some(Arc::new(Object { language: Language::Library, ..object }))
}
