//! Mistakes inside libc calls are found, and blamed on the caller's line.

use program::FindingKind::{self, *};
use program::Target;
use runtime::{MallocMode, Options};

use crate::build::{compile, finish};

const CASES: &[(&str, &str, Option<FindingKind>)] = &[
    ("char a[4];", r#"strcpy(a, "four");"#, Some(OutOfBounds)),
    (r#"char a[6] = "abc";"#, r#"strcat(a, "def");"#, Some(OutOfBounds)),
    ("char a[4];", r#"sprintf(a, "%d", 1234);"#, Some(OutOfBounds)),
    ("char a[4];", r#"scanf("%s", a);"#, Some(OutOfBounds)),
    ("char a[4];", "fgets(a, 8, stdin);", Some(OutOfBounds)),
    ("char a[4];", "read(0, a, 6);", Some(OutOfBounds)),
    ("short a;", r#"sscanf("1", "%d", &a);"#, Some(OutOfBounds)),
    ("int a[3];", "memset(a, 0, 16);", Some(OutOfBounds)),
    ("char a[2] = {65, 66};", r#"printf("%s", a);"#, Some(OutOfBounds)),
    ("char a[4] = {0};", "qsort(a, 5, 1, strcmp);", Some(OutOfBounds)),
    ("struct { char a[2], b[8]; } s;", r#"strcpy(s.a, "ab");"#, Some(OutOfBounds)),
    ("char a[8];", "strlen(a);", Some(Uninitialized)),
    ("char a[8];", r#"strcmp(a, "");"#, Some(Uninitialized)),
    ("char a[8];", "atoi(a);", Some(Uninitialized)),
    (r#"char *p = strdup("a"); free(p);"#, "puts(p);", Some(UseAfterFree)),
    (
        "char *p = malloc(8), *q = malloc(8); kept = realloc(p, 99); free(q);",
        "memset(p, 0, 1);",
        Some(UseAfterFree),
    ),
    ("FILE *f = tmpfile(); fclose(f);", "fgetc(f);", Some(UseAfterFree)),
    ("char *p = malloc(8); free(p);", "realloc(p, 9);", Some(DoubleFree)),
    ("char a[8];", "free(a);", Some(InvalidFree)),
    ("", r#"strtok("a b", " ");"#, Some(ReadOnly)),
    ("int a = 5;", r#"sscanf("1", "%d", a);"#, Some(BadAddress)),
    ("", "div(1, 0);", Some(DivideByZero)),
    ("", r#"strdup("lost");"#, Some(Leak)),
    ("char *line = 0; size_t size = 0;", "getline(&line, &size, stdin);", Some(Leak)),
    ("char a[3] = {65, 66, 67};", r#"printf("%.3s", a); strnlen(a, 3); memchr(a, 66, 99);"#, None),
    (r#"char a[8]; a[0] = 'x';"#, r#"strcmp(a, "y"); strchr(a, 'x');"#, None),
    ("struct { char c; int i; } s; s.c = s.i = 1;", "fwrite(&s, sizeof s, 1, stdout);", None),
    (
        "",
        r#"fputc(0, tmpfile()); setenv("A", "b", 1); setvbuf(stdout, malloc(99), _IOFBF, 99);"#,
        None,
    ),
    ("char *p = malloc(8);", "exit(0);", None),
];

#[test]
fn on_the_callers_line() {
    let options = Options { stdin: Some(b"a_long_word\n".to_vec()), ..Options::default() };
    for &(before, call, kind) in CASES {
        for target in [Target::X86_64, Target::I386] {
            let image = compile(target, &format!("void *kept; int main() {{ {before}\n{call}\n}}"));
            let run = finish(image.clone(), &options);
            let first =
                run.findings().first().map(|it| (it.kind, image.location(it.pc).unwrap().text()));
            assert_eq!(first, kind.map(|kind| (kind, call)), "{call} on {target}");
        }
    }
}

#[test]
fn freeing_a_b_a_aborts_with_a_tcache_and_makes_a_cycle_without() {
    let program = "int main() {
        char *a = malloc(8), *b = malloc(8);
        free(a); free(b); free(a);
        return malloc(8) == a && malloc(8) == b && malloc(8) == a;
    }";
    for (malloc, status) in [(MallocMode::Tcache, 134), (MallocMode::Fastbin, 1)] {
        let run =
            finish(compile(Target::X86_64, program), &Options { malloc, ..Options::default() });
        assert_eq!((run.findings()[0].kind, run.ending().unwrap().status()), (DoubleFree, status));
    }
}
