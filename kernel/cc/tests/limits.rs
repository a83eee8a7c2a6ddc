//! Input past a limit is refused, and input just within one compiles on a cell's stack.

use program::Source;
use program::files::NoFiles;

const CELL_STACK_SIZE: usize = 256 << 20;

/// `refusal` is part of the first message, or `None` if there must be none.
fn check(text: String, refusal: Option<&str>) {
    let compile = move || {
        cc::compile(&Source::new("test.c", &text), &Default::default(), &NoFiles).diagnostics
    };
    let thread = std::thread::Builder::new().stack_size(CELL_STACK_SIZE).spawn(compile).unwrap();
    let message = thread.join().unwrap().first().map(|first| first.message.clone());
    match (message, refusal) {
        (Some(message), Some(words)) => assert!(message.contains(words), "{message}"),
        (message, _) => assert_eq!(message.as_deref(), refusal),
    }
}

/// Sixty lines, each of which uses the one before it twice.
fn doubling(line: impl Fn(u32, u32) -> String) -> String {
    (0..60).map(|last| line(last + 1, last)).collect()
}

#[test]
fn nesting() {
    for (depth, refusal) in [(3900, None), (4100, Some("4000 deep"))] {
        let nested = |open: &str, inside, close: &str| {
            format!("void f(int a) {{ {}{inside}{}; }}", open.repeat(depth), close.repeat(depth))
        };
        check(nested("(", "a", ")"), refusal);
        check(nested("a + ", "a", ""), refusal);
        check(nested("{", "", "}"), refusal);
        check(nested("if (a) a++; else ", "a--", ""), refusal);
    }
}

#[test]
fn growth() {
    let macros = doubling(|next, last| format!("#define M{next} M{last} M{last}\n"));
    check(macros + "M60", Some("4000000 tokens"));
    let pastes = doubling(|next, last| format!("#define M{next} TWICE(M{last})\n"));
    check(format!("#define JOIN(a) a ## a\n#define TWICE(a) JOIN(a)\n{pastes}M60"), Some("64 KiB"));
    let types = doubling(|next, last| format!("typedef void T{next}(T{last} *, T{last} *);"));
    check(format!("typedef int T0; {types}"), Some("10000 parts"));
    check("int a[] = {[0 ... 100000000] = 1};".into(), Some("2000000 values"));
    check("int a[] = {[100000000] = 1};".into(), Some("64 MiB"));
    check("char a[] = {[40 << 20] = 1}, b[] = {[40 << 20] = 1};".into(), Some("64 MiB"));
    let unions = doubling(|next, last| format!("union U{next} {{ union U{last} a, b; }};"));
    check(format!("union U0 {{ int a; }}; {unions}"), Some("100000 members"));
    let chain: String =
        (0..300).map(|n| format!("struct S{} {{ struct S{n} a; }};", n + 1)).collect();
    check(format!("struct S0 {{ int a; }}; {chain}"), Some("200 deep"));
}
