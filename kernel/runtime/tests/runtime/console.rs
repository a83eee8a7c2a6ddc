//! Prompts, typed input, and what a crash does to buffered output.

use program::Target;
use runtime::{Ending, Options, Pause};

use crate::build::{compile, finish, start, text_of};

fn terminal() -> Options {
    Options { terminal: true, ..Options::default() }
}

/// Each exchange is what must have been shown when the program waits, and what is typed then.
fn check(program: &str, exchanges: &[(&str, Option<&str>)], rest: &str) {
    let mut run = start(compile(Target::X86_64, program), &terminal());
    for &(shown, typed) in exchanges {
        assert_eq!(run.resume(u64::MAX), Pause::Input);
        assert_eq!(text_of(run.take_output()), shown);
        match typed {
            Some(line) => run.give_input(line.as_bytes()),
            None => run.give_end_of_input(),
        }
    }
    assert_eq!(run.resume(u64::MAX), Pause::Ended);
    assert_eq!((text_of(run.take_output()).as_str(), run.findings()), (rest, &[][..]));
}

#[test]
fn the_prompt_shows_first_and_unread_input_is_kept() {
    let program = r#"int main() {
        int n;
        while (printf("? "), scanf("%d", &n) == 1) printf("%d\n", 2 * n);
        puts("done");
    }"#;
    check(
        program,
        &[("? ", Some("1 2\n")), ("2\n? 4\n? ", Some("3\n")), ("6\n? ", None)],
        "done\n",
    );
}

#[test]
fn one_call_may_wait_several_times() {
    let program = r#"int main() {
        int a; char *word;
        scanf("%d %ms", &a, &word);
        printf("%d %s", a, word);
        free(word);
    }"#;
    check(program, &[("", Some("7\n")), ("", Some("\n")), ("", Some("up\n"))], "7 up");
}

#[test]
fn read_takes_one_line_at_a_time() {
    let program =
        "int main() { char text[9]; for (int n; (n = read(0, text, 9));) write(1, text, n); }";
    check(
        program,
        &[("", Some("a\n")), ("a\n", Some("longer than nine\n")), ("longer than nine\n", None)],
        "",
    );
}

#[test]
fn a_crash_loses_what_is_buffered() {
    let image = compile(Target::I386, r#"int main() { printf("line\nrest"); return *(int *)0; }"#);
    for (options, shown) in [(terminal(), "line\n"), (Options::default(), "")] {
        let mut run = finish(image.clone(), &options);
        assert_eq!(text_of(run.take_output()), shown);
        assert_eq!(run.ending().map(Ending::status), Some(139));
    }
}

#[test]
fn the_clock_does_not_tell_how_the_input_came() {
    let program = r#"int main() {
        char line[20];
        while (fgets(line, sizeof line, stdin));
        printf("%ld", clock());
    }"#;
    let text = "a line\n".repeat(500);
    let [by_three, whole] = [3, text.len()].map(|size| {
        let mut run = start(compile(Target::X86_64, program), &Options::default());
        let mut pieces = text.as_bytes().chunks(size);
        while run.resume(u64::MAX) == Pause::Input {
            match pieces.next() {
                Some(piece) => run.give_input(piece),
                None => run.give_end_of_input(),
            }
        }
        text_of(run.take_output())
    });
    assert_eq!(by_three, whole);
}
