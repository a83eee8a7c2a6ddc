//! Plain functions must get the very bytes that gcc -O0 gives them.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::Command;

use program::files::NoFiles;
use program::object::SectionKind;
use program::{Source, Target};

const FUNCTIONS: &str = r#"
int printf(const char *, ...);
int total;
struct node { int value; struct node *next; };

int sum(int a, int b, int c) { int both = a + b; return both + c; }
void swap(int *a, int *b) { int old = *a; *a = *b; *b = old; }
int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
int seven(int a, int b, int c, int d, int e, int f, int g) { return a - g; }
int caller(void) { int x = 1, y = 2; swap(&x, &y); return seven(1, 2, 3, 4, 5, 6, 7); }
void count(int n) { for (int i = 0; i < n; i++) printf("%d\n", i); }
int length(struct node *n) { int found = 0; while (n) { found++; n = n->next; } return found; }
int add_up(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
void tally(char c) { if (c >= 'a' && c <= 'z') total++; }
"#;

fn gcc_text(flag: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("plain.c"), FUNCTIONS).unwrap();
    let plain = "-O0 -fno-pie -fno-stack-protector -fcf-protection=none";
    let script =
        format!("gcc {flag} {plain} -c plain.c && objcopy -O binary -j .text plain.o text");
    assert!(
        Command::new("sh").args(["-c", &script]).current_dir(&folder).status().unwrap().success()
    );
    std::fs::read(folder.path().join("text")).unwrap()
}

fn check(target: Target, flag: &str) {
    let options = cc::Options { target, ..cc::Options::default() };
    let object = cc::compile(&Source::new("plain.c", FUNCTIONS), &options, &NoFiles).value.unwrap();
    let text = object.sections.iter().find(|it| it.kind == SectionKind::Text).unwrap();
    let listing = |bytes: &[u8]| -> Vec<String> {
        let mut bytes = bytes.to_vec();
        for field in &text.relocations {
            bytes
                .iter_mut()
                .skip(field.offset as usize)
                .take(field.size.into())
                .for_each(|it| *it = 0);
        }
        let instructions = asm::disassemble(target, program::Syntax::Att, &bytes, 0, &|_| None);
        // The linker fills a call's field for gcc, and the assembler for us.
        instructions
            .map(|it| if it.text.starts_with("call") { "call".into() } else { it.text })
            .collect()
    };
    assert_eq!(listing(&text.bytes).join("\n"), listing(&gcc_text(flag)).join("\n"));
}

#[test]
fn on_x86_64() {
    check(Target::X86_64, "-m64");
}

#[test]
fn on_i386() {
    check(Target::I386, "-m32");
}
