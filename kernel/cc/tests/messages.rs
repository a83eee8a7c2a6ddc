//! Errors and warnings. Each file in `messages/` holds programs between `---` lines, in which
//! `// error` or `// warning` marks a line, with some of the message after a colon.

use program::files::NoFiles;
use program::{Diagnostic, Source};

/// Programs that gcc rejects too. Only their errors are marked.
const REJECTED: [&str; 6] = [
    include_str!("messages/syntax.txt"),
    include_str!("messages/preprocessor.txt"),
    include_str!("messages/declarations.txt"),
    include_str!("messages/expressions.txt"),
    include_str!("messages/statements.txt"),
    include_str!("messages/advice.txt"),
];

fn programs(file: &str) -> impl Iterator<Item = &str> {
    file.split("---\n")
}

/// Each marked line's number, and the words that a message about it must hold.
fn marks<'a>(program: &'a str, severity: &str) -> Vec<(u32, &'a str)> {
    let mark = format!("// {severity}");
    let words =
        |line: &'a str| Some(line.split_once(&mark)?.1.trim_start_matches([':', ' ', '\\']));
    (1..).zip(program.lines()).filter_map(|(number, line)| Some((number, words(line)?))).collect()
}

fn diagnostics(program: &str) -> Vec<Diagnostic> {
    cc::check(&Source::new("test.c", program), &cc::Options::default(), &NoFiles).diagnostics
}

fn check(program: &str, severity: &str) {
    let line = |it: &Diagnostic| it.span.as_ref().map_or(0, |span| span.location().line);
    let mut found = diagnostics(program);
    let shown: String = found.iter().map(|it| it.render(false) + "\n").collect();
    found.retain(|it| it.is_error() == (severity == "error"));
    let mut lines: Vec<u32> = found.iter().map(line).collect();
    lines.dedup();
    let marks = marks(program, severity);
    assert!(lines.iter().eq(marks.iter().map(|(line, _)| line)), "{program}\n{shown}");
    for (number, words) in marks {
        let says =
            |it: &Diagnostic| it.help.iter().chain([&it.message]).any(|it| it.contains(words));
        assert!(found.iter().any(|it| line(it) == number && says(it)), "{words}\n{shown}");
    }
}

#[test]
fn invalid_programs_are_rejected_on_the_marked_lines() {
    let files = REJECTED.into_iter().chain([include_str!("messages/unlike_gcc.txt")]);
    files.flat_map(programs).for_each(|program| check(program, "error"));
}

#[test]
fn doubtful_programs_get_warnings_on_the_marked_lines() {
    for program in programs(include_str!("messages/warnings.txt")) {
        check(program, "error");
        check(program, "warning");
    }
}

/// gcc puts a missing `;` on the next line when it ends a declaration.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn gcc_rejects_the_same_lines() {
    let folder = tempfile::tempdir().unwrap();
    let programs: Vec<&str> = REJECTED.into_iter().flat_map(programs).collect();
    let mut gcc = std::process::Command::new("gcc");
    gcc.current_dir(&folder)
        .args(["-fsyntax-only", "-w", "-std=gnu17", "-fno-show-column"])
        .env("LC_ALL", "C");
    for (index, program) in programs.iter().enumerate() {
        std::fs::write(folder.path().join(format!("case{index}.c")), program).unwrap();
        gcc.arg(format!("case{index}.c"));
    }
    let report = String::from_utf8_lossy(&gcc.output().unwrap().stderr).into_owned();
    for (index, program) in programs.iter().enumerate() {
        let rejects = |line| {
            ["error", "fatal"]
                .iter()
                .any(|it| report.contains(&format!("case{index}.c:{line}: {it}")))
        };
        let (first, _) = marks(program, "error")[0];
        assert!(rejects(first) || rejects(first + 1), "{program}");
    }
}
