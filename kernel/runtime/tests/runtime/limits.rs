//! A program that wants too much is refused, and the host is unharmed.

use program::Target;
use runtime::{Ending, Limit, MAX_HEAP, Note, Options, Pause, Run};

use crate::build::{compile, finish, start, text_of};

fn run(body: &str) -> Run {
    finish(compile(Target::X86_64, &format!("int main() {{ {body} }}")), &Options::default())
}

#[test]
fn malloc_returns_null_when_the_heap_is_full() {
    let mut run = run(r#"int n = 0; while (malloc(100 << 20)) n++; printf("%d", n);"#);
    assert_eq!(text_of(run.take_output()), (MAX_HEAP / (100 << 20)).to_string());
    assert_eq!(run.notes(), [Note::HeapFull]);
}

#[test]
fn a_file_cannot_grow_without_end() {
    let run = run(
        r#"FILE *f = fopen("big", "w"); fseek(f, 1L << 40, SEEK_SET); fputc(0, f); return fclose(f);"#,
    );
    assert_eq!((run.ending(), run.notes()), (Some(&Ending::Exit(255)), &[Note::FilesFull][..]));
}

#[test]
fn endless_output_ends_the_run() {
    let run = run("static char text[1 << 22]; for (;;) write(1, text, sizeof text);");
    assert_eq!(run.ending(), Some(&Ending::Limit(Limit::Output)));
}

#[test]
fn endless_input_ends_the_run() {
    let program = "char text[1 << 22]; int main() { for (;;) read(0, text, sizeof text); }";
    let mut run = start(compile(Target::X86_64, program), &Options::default());
    let piece = vec![0; 1 << 22];
    while run.resume(u64::MAX) == Pause::Input {
        run.give_input(&piece);
    }
    assert_eq!(run.ending(), Some(&Ending::Limit(Limit::Input)));
}

#[test]
fn the_instruction_limit_is_exact() {
    let first =
        start(compile(Target::I386, "int main() { for (;;) rand(); }"), &Options::default());
    let mut run = Run::new(first.latest().clone(), 12_345);
    assert_eq!(run.resume(u64::MAX), Pause::Ended);
    assert_eq!(
        (run.ending(), run.steps()),
        (Some(&Ending::Limit(Limit::Instructions(12_345))), 12_345)
    );
}

#[test]
fn a_slice_is_short_when_library_calls_are_long() {
    let program = "char a[1 << 20], b[1 << 20]; int main() { for (;;) memcpy(a, b, sizeof a); }";
    let mut run = start(compile(Target::X86_64, program), &Options::default());
    assert_eq!(run.resume(1_000_000), Pause::Slice);
    assert!(run.steps() < 200, "{} steps", run.steps());
}

#[test]
fn absurd_sizes_fault_or_fail() {
    for (call, status) in [
        ("fwrite(a, 1, -1, stdout)", 139),
        ("memcmp(a, a, -1)", 139),
        ("memcpy(a, a + 1, -1)", 139),
        ("strncpy(a, a + 1, -1)", 139),
        (r#"printf("%2147483647d", 1)"#, 255),
        (r#"printf("%.*f", 2147483647, 1.0)"#, 255),
        ("sbrk(1L << 62)", 255),
        ("qsort(a, -1, 8, strcmp), 0", 125),
    ] {
        let run = run(&format!("static char a[8]; return (long)({call});"));
        assert_eq!(run.ending().unwrap().status(), status, "{call}");
    }
}
