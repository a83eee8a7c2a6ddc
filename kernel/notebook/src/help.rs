//! `%help`, written from the definitions that parse commands and options.

use clap::Arg;
use diagram::plain;

use crate::cell::command::{COMMANDS, HEADERS, Table, options_definition};

const INTRODUCTION: &str = "\
A cell of definitions is remembered. One with `main` or `_start` runs as a whole program. Loose
statements or instructions run in a live process that lasts from cell to cell.
A comment `// @show a caption` draws the moment after its line, `@show#3` its third pass, and
`// @note x: some words` points at a slot or register.";

pub fn overview() -> String {
    let listed = |table: &Table| {
        let row = |command: &clap::Command| {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            vec![format!("  {}{}", table.prefix, command.get_name()), about]
        };
        plain::table(&table.all().map(row).collect::<Vec<_>>())
    };
    let row = |option: &Arg| vec![format!("  {}", option.get_id()), values(option), about(option)];
    let options = plain::table(&options_definition().get_arguments().map(row).collect::<Vec<_>>());
    format!(
        "{INTRODUCTION}\n\nA cell's first line\n{}\nCommands (`%help stack` says more)\n{}\n\
         Options (`%set detail bytes`, or once as `%stack --detail bytes`; the default is first)\n\
         {options}",
        listed(&HEADERS),
        listed(&COMMANDS),
    )
}

/// On a command, a `%%` line or an option.
pub fn topic(name: &str) -> Option<String> {
    let bare = name.trim_start_matches(['%', '-']);
    let options = options_definition();
    let tables = if name.starts_with("%%") { [&HEADERS, &COMMANDS] } else { [&COMMANDS, &HEADERS] };
    let command =
        tables.iter().find_map(|table| table.find(bare)).filter(|_| !name.starts_with('-'));
    let command = command.map(|command| {
        let is_shared = |arg: &Arg| options.get_arguments().any(|o| o.get_id() == arg.get_id());
        let has_options = command.get_arguments().any(is_shared);
        let mut command = command.disable_help_flag(true).mut_args(|arg| {
            let hidden = is_shared(&arg);
            arg.hide(hidden)
        });
        let more =
            if has_options { "\nIt takes the options that `%help` lists, as flags." } else { "" };
        format!("{}{more}", command.render_help())
    });
    let option = options.get_arguments().find(|option| option.get_id() == bare).map(|option| {
        let all: Vec<_> =
            option.get_possible_values().iter().map(|v| v.get_name().to_owned()).collect();
        let values = if all.is_empty() { values(option) } else { all.join(" | ") };
        format!("%set {bare} {values}\n\n{}", about(option))
    });
    [command, option]
        .into_iter()
        .flatten()
        .reduce(|command, option| format!("{command}\n\n{option}"))
}

fn about(option: &Arg) -> String {
    option.get_help().map(ToString::to_string).unwrap_or_default()
}

fn values(option: &Arg) -> String {
    let names = option.get_possible_values();
    if names.is_empty() || option.is_hide_possible_values_set() {
        return option.get_value_names().into_iter().flatten().map(ToString::to_string).collect();
    }
    names.iter().map(|value| value.get_name()).collect::<Vec<_>>().join("|")
}
