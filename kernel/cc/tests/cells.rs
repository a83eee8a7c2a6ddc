//! What each cell of a notebook is taken for, and which symbols its object defines.

use cc::{CellKind, Definitions, Held};
use program::files::NoFiles;
use program::object::Definition;
use program::{Source, Target};

/// Each step is a cell and what must come of it: its kind and the names that it defines, or words
/// from its first error. `%i386` changes the target and starts a new live process.
fn check(steps: &[(&str, &str)]) {
    let (mut definitions, mut held) = (Definitions::default(), Held::default());
    let mut options = cc::Options::default();
    for &(text, expected) in steps {
        if text == "%i386" {
            (options.target, held) = (Target::I386, Held::default());
            continue;
        }
        let built =
            cc::compile_cell(&Source::new("cell", text), &options, &NoFiles, &definitions, &held);
        let shown: String = built.diagnostics.iter().map(|it| it.render(false)).collect();
        let Some(cell) = built.value else {
            let words = expected.strip_prefix("error: ");
            assert!(words.is_some_and(|words| shown.contains(words)), "{text}\n{shown}");
            continue;
        };
        let defined = cell
            .object
            .symbols
            .iter()
            .filter(|it| it.is_shown() && it.definition != Definition::Undefined);
        let mut names: Vec<&str> =
            defined.map(|it| it.name.as_str()).filter(|it| *it != cc::LOOSE_FUNCTION).collect();
        names.sort_unstable();
        let outcome = match cell.kind {
            CellKind::Definitions => "definitions".to_owned(),
            CellKind::Program => format!("program {}", names.join(" ")),
            CellKind::Loose => format!("loose {}", names.join(" ")),
        };
        assert_eq!(outcome.trim_end(), expected, "{text}\n{shown}");
        (definitions, held) = (cell.definitions, cell.held);
    }
}

#[test]
fn the_kinds_of_cell() {
    check(&[
        ("", "definitions"),
        ("int twice(int n) { return 2 * n; }\nint limit = 3;", "definitions"),
        ("int main() { return twice(1); }", "program main twice"),
        ("main(n) int n; { return 0; }", "program main"),
        ("int *p = malloc(4);", "loose p"),
        ("int plain = 5;", "loose plain"),
        ("for (int i = 0; i < limit; i++) printf(\"%d\", i);", "loose limit"),
        ("twice(limit)", "loose (result) twice"),
        ("free(p)", "loose"),
        ("int a[] = {twice(1), 2}; const int c = a[0]; a", "loose (result) a c"),
        ("const int n = 2; int fixed[n]; int variable[limit]; fixed[0] = 1;", "loose fixed n"),
        ("void show(void);\n{ puts(\"\"); }", "error: is this `;` a slip?"),
        ("variable[0]", "error: `variable` is not declared"),
        ("pushq %rbp\nmovq %rsp, %rbp", "error: `%%asm`"),
        ("R1 = M[SP + 4]\nRET", "error: `%%cs107`"),
    ]);
}

#[test]
fn the_live_process_keeps_what_has_not_changed() {
    check(&[
        (
            "int step = 1; int g(void) { return step; }\nint f(void) { static int n; return n += g(); }",
            "definitions",
        ),
        ("f();", "loose f g n.0 step"),
        ("f();", "loose"),
        ("int g(void) { return -step; }", "definitions"),
        ("f();", "loose g"),
        ("int step = 5; f();", "loose g step"),
        ("int n = 1; n++;", "loose n"),
        ("f();", "loose"),
    ]);
}

#[test]
fn a_replaced_struct_reaches_its_users() {
    check(&[
        (
            "typedef struct node Node;\nstruct list { Node *head; };\nstruct node { struct list rest; int value; };",
            "definitions",
        ),
        ("int first(struct list *l) { return l->head->value; }\nNode n;", "definitions"),
        ("first(&n.rest);", "loose first n"),
        ("struct node { int value; Node *next; struct list rest; };", "definitions"),
        ("first(&n.rest);", "loose first n"),
        ("struct node { int key; };", "definitions"),
        ("first(0);", "error: no longer fits"),
        ("int main(void) { int first = 0; return first; }", "program main"),
    ]);
}

#[test]
fn old_definitions_do_not_break_a_pasted_program() {
    check(&[
        (
            "#define N 10\n#define max(a, b) (a > b ? a : b)\ntypedef int T; enum { RED, BLUE };\nint strlen(char *s) { return 0; }",
            "definitions",
        ),
        ("int main(void) { return max(N, BLUE); }", "program main"),
        (
            "enum { N = 2, RED };\n#include <string.h>\nint main(void) { double T = N; return strlen(\"\"); }",
            "program main",
        ),
        (
            "int max(int a, int b) { return a; }\nint main(void) { return max(1, 2); }",
            "program main max",
        ),
        ("max(BLUE, 2);", "loose max"),
        ("int abs(int n) { return n; }\nint main(void) { return abs(1); }", "program abs main"),
        ("int main(void) { return abs(1); }", "program main"),
        ("abs(1);", "loose abs"),
        ("int main(void) { return EOF; }", "error: <stdio.h>"),
        (
            "double M_PI = 3; int index, time; typedef enum { false, true } bool;",
            "loose M_PI index time",
        ),
        ("bool b = M_PI > index;", "loose b"),
    ]);
}

#[test]
fn definitions_follow_the_target() {
    check(&[
        ("#define BIG LONG_MAX\nchar size[sizeof(LONG_MAX) + sizeof(size_t)];", "loose size"),
        ("_Static_assert(sizeof size == 16 && sizeof BIG == 8, \"\");", "definitions"),
        ("%i386", ""),
        ("_Static_assert(sizeof size == 8 && sizeof BIG == 4, \"\");", "definitions"),
    ]);
}

#[test]
fn text_is_complete_when_nothing_is_open() {
    for text in [
        "",
        "x",
        "f(1);",
        "puts(\"{\"); // (",
        "#if 1\n#endif",
        "#include <a.h>",
        "a * f(x)",
        "x++",
    ] {
        assert!(cc::is_complete(text), "{text}");
    }
    for text in ["int f(void) {", "f(1,", "/* a", "#ifdef A", "#define A \\"] {
        assert!(!cc::is_complete(text), "{text}");
    }
    for text in ["for (;;)", "if (f(x)) // why", "if (x) y(); else", "1 +", "char *f(void)"] {
        assert!(!cc::is_complete(text), "{text}");
    }
}
