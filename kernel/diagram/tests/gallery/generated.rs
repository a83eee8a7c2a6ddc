//! Any moment of a generated program, in any style, is legible and fits a page or two.

use diagram::stack::{self, Caption};
use diagram::{Blank, Detail, High, Style};
use inspect::moment::{self, NoteRequest, Request};
use program::{Source, Target};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::runs;

const PRELUDE: &str = "#include <stdlib.h>
#include <string.h>
struct node { int key; struct node *next; };
struct both { struct both *prev, *next; char *name; };
struct tree { int key; struct tree *left, *right; };
struct trie { struct trie *child[3]; };
struct mixed { char tag; union { int i; float f; char c[4]; } u; unsigned bit : 3; short row[3]; };
int counts[30]; char *motto = \"a literal of some length\";
struct tree *grow(struct tree *t, int k) {
    if (!t) { t = calloc(1, sizeof *t); t->key = k; }
    else if (k < t->key) t->left = grow(t->left, k);
    else t->right = grow(t->right, k);
    return t;
}
int dive(int n, void *p) { int here = n; return n ? dive(n - 1, n % 3 ? p : &here) : 0; }
";

/// `$` stands for a fresh name, `N` for a count and `K` for a smaller one.
const C_PIECES: &[&str] = &[
    "int $ = N * 100003; int *$p = &$; int **$q = &$p;",
    "int $[N] = {1, 2}; int *$p = $ + K; int *$e = $ + N; $[K] = 5;",
    "char $[N]; memset($, 'a', K); char *$p = $ + K, *$q = $, *$e = $ + N;",
    "short $[N][N]; short *$p = &$[K][K], (*$r)[N] = $ + K; *$p = -1;",
    "struct mixed $[1 + K % 3] = {{'x'}}; $->u.f = 1e10f; short *$p = $->row + 1;",
    "struct mixed *$ = malloc(sizeof *$ * (1 + K)); $->bit = 2; char *$p = $->u.c + 2;",
    "struct node *$ = 0; for (int i = 0; i < N; i++) { struct node *n = malloc(sizeof *n); n->next = $; $ = n; }",
    "struct both *$ = 0; for (int i = 0; i < N; i++) { struct both *n = calloc(1, sizeof *n); n->name = i % 2 ? motto : strdup(\"copy\"); n->next = $; if ($) $->prev = n; $ = n; }",
    "struct tree *$ = 0; for (int i = 0; i < N; i++) $ = grow($, (i * 37 + K) % 23); struct tree **$p = &$->right;",
    "struct trie *$ = calloc(N, sizeof *$), *$t = calloc(1, sizeof *$); for (int i = 0; i < 3; i++) $t->child[i] = calloc(1, sizeof *$); $[K].child[0] = $t;",
    "int **$ = malloc(N * sizeof *$); for (int i = 0; i < N; i++) $[i] = calloc(i + 1, sizeof(int)); int *$p = $[K] + K / 2, *$e = $[K] + K + 1;",
    "char *$ = malloc(N); char *$p = $ + K; void *$v = malloc(K); free($);",
    "{ int $[N + counts[0]]; $[K] = 1; int *$p = $; counts[K % 29 + 1] = *$p; }",
    "int $ = dive(N, motto + K % 20);",
];

const ASSEMBLY_PIECES: &[&str] = &[
    "pushq $N",
    "pushq %rsp",
    "pushq %rbp; movq %rsp, %rbp",
    "popq %rbx",
    "subq $N, %rsp",
    "addq $K, %rsp",
    "movb $K, -N(%rsp)",
    "movq %rsp, K(%rsp)",
    "leaq -N(%rsp), %rax; pushq %rax",
    "movups %xmm1, -N(%rsp)",
    "fld1",
    "leave",
    "movq $N, %rsp",
    "negq %rsp",
    "call 1f; 1: nop",
];

fn pieces(from: &'static [&'static str], most: usize) -> impl Strategy<Value = Vec<String>> {
    let piece =
        (select(from), prop_oneof![2..6u32, 2..40u32], any::<u32>()).prop_map(|(text, n, k)| {
            text.replace('N', &n.to_string()).replace('K', &(k % n).to_string())
        });
    prop::collection::vec(piece, 1..most)
}

fn styles() -> impl Strategy<Value = Style> {
    let detail = select(&[Detail::Full, Detail::Full, Detail::Simple, Detail::Bytes][..]);
    let blank = prop_oneof![8 => Just(Blank::Off), 1 => Just(Blank::Values), 1 => Just(Blank::All)];
    (detail, select(&[High::Top, High::Bottom][..]), blank)
        .prop_map(|(detail, high, blank)| Style { detail, high, blank, ..Style::default() })
}

fn check(
    name: &str,
    text: &str,
    target: Target,
    style: Style,
    when: u64,
) -> Result<(), TestCaseError> {
    let run = runs::run(&Source::new(name, text), target);
    let note = |name: &str| NoteRequest {
        subject: name.into(),
        text: "一条 note ".repeat(when as usize % 9 + 1),
        is_mistake: false,
    };
    let notes =
        ["ret", "v0", "eax", "counts[7]"].into_iter().take(when as usize % 5).map(note).collect();
    let request = Request { detail: style.detail, notes, ..Request::default() };
    for step in [
        moment::automatic(&run),
        when % (run.last_step() + 1),
        run.last_step().saturating_sub(when % 40),
    ] {
        let figure =
            stack::figure(moment::look(&run, step, &request).moment, Caption::default(), &style);
        let (flaws, (width, height)) = (figure.flaws(), figure.size());
        let is_good = flaws.is_empty() && width < 2400 && height < 5000;
        if !is_good {
            crate::write_pictures("failure", &figure);
        }
        prop_assert!(is_good, "step {step}: {width} by {height}, {flaws:?}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(cases()) })]

    #[test]
    fn c_is_legible(
        pieces in pieces(C_PIECES, 4),
        stem in select(&["v", "v", "变量", "a_rather_long_name_for_a_variable_"][..]),
        target in select(&Target::ALL[..]),
        style in styles(),
        when: u64,
    ) {
        let named = pieces.iter().enumerate().map(|(index, it)| it.replace('$', &format!("{stem}{index}")));
        let text = format!("{PRELUDE}int main(void) {{\n{}\nreturn 0;\n}}\n", named.collect::<Vec<_>>().join("\n"));
        check("generated.c", &text, target, style, when)?;
    }

    #[test]
    fn assembly_is_legible(pieces in pieces(ASSEMBLY_PIECES, 12), called: bool, style in styles(), when: u64) {
        let (label, end) = if called { ("main: xorl %eax, %eax", "ret") } else { ("xorl %eax, %eax", "") };
        check("generated.s", &format!("{label}\n{}\n{end}\n", pieces.join("\n")), Target::X86_64, style, when)?;
    }
}

/// `PROPTEST_CASES` asks for a longer search.
fn cases() -> u32 {
    std::env::var("PROPTEST_CASES").ok().and_then(|count| count.parse().ok()).unwrap_or(60)
}
