//! The headers and the library must keep in step.

use std::path::Path;

use program::Target;
use program::library::{Library, Lookup};
use runtime::Libc;

fn declared_in(folder: &Path, names: &mut Vec<String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            declared_in(&path, names);
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let starts_declaration = |line: &&str| {
            line.starts_with(|first: char| first.is_ascii_alphabetic())
                && !line.starts_with("typedef")
        };
        for line in text.lines().filter(starts_declaration) {
            let variable = line.strip_prefix("extern").and_then(|line| line.strip_suffix(';'));
            let head = line.split_once('(').map(|(head, _)| head).or(variable);
            names.extend(head.and_then(|head| head.rsplit([' ', '*']).next()).map(str::to_owned));
        }
    }
}

pub fn declared_names() -> Vec<String> {
    let mut names = Vec::new();
    declared_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../cc/include"), &mut names);
    assert!(names.len() > 400, "only {} declarations were found", names.len());
    // The compiler does these itself.
    names.retain(|name| !name.starts_with("__builtin_") && name != "alloca");
    names.sort();
    names
}

#[test]
fn whatever_a_header_declares_links_or_is_refused_by_name() {
    let names = declared_names();
    for target in Target::ALL {
        let is_missing = |name: &&String| matches!(Libc.member(target, name), Lookup::Unknown);
        assert_eq!(names.iter().filter(is_missing).collect::<Vec<_>>(), [""; 0], "on {target}");
    }
}

#[test]
fn refusals_name_the_function_and_the_reason() {
    for (name, reason) in [
        ("fork", "one process"),
        ("signal", "signals"),
        ("socket", "network"),
        ("pthread_create", "threads"),
    ] {
        let Lookup::Refused(message) = Libc.member(Target::X86_64, name) else { panic!("{name}") };
        assert!(message.contains(name) && message.contains(reason), "{message}");
    }
}
