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

mod properties {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// A program with one word replaced by another from the same files.
    fn damaged() -> impl Strategy<Value = String> {
        let programs: Vec<&str> = super::REJECTED.into_iter().flat_map(super::programs).collect();
        let words: Vec<&str> = programs.iter().flat_map(|it| it.split(' ')).collect();
        (prop::sample::select(programs), any::<prop::sample::Index>(), prop::sample::select(words))
            .prop_map(|(program, at, word)| {
                let mut words: Vec<&str> = program.split(' ').collect();
                *at.get_mut(&mut words) = word;
                words.join(" ")
            })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_cell_compiles_or_says_why_not(text in damaged()) {
            let source = program::Source::new("cell", &text);
            let files = &program::files::NoFiles;
            let built = cc::compile_cell(&source, &Default::default(), files, &Default::default(), &Default::default());
            prop_assert_eq!(built.value.is_none(), built.diagnostics.iter().any(|it| it.is_error()));
        }
    }
}
