//! Turns a test's text into C. Each assertion calls a probe, a routine that does nothing, at which
//! the judge stops the run and reads the assertion's variables. So no verdict passes through the
//! program's output or memory, where the code under test could forge it.

use std::ops::Range;

use sha2::{Digest, Sha256};

use super::tokens::{closing, is_name, renamed, static_names, tokens};

/// The test's first function, which nothing calls. An assembly routine with no `ret` runs into it.
pub(super) const FENCE: &str = "__test_Fence";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Probe {
    False,
    Unequal,
    Strings,
    Output,
    ProgramOutput,
    ProgramStatus,
    Begin,
    Steps,
    Depth,
    Stack,
}

impl Probe {
    pub const ALL: [Probe; 10] = [
        Probe::False,
        Probe::Unequal,
        Probe::Strings,
        Probe::Output,
        Probe::ProgramOutput,
        Probe::ProgramStatus,
        Probe::Begin,
        Probe::Steps,
        Probe::Depth,
        Probe::Stack,
    ];

    pub fn symbol(self) -> String {
        format!("__test_{self:?}")
    }

    /// C for all the probes, to follow the test's own text.
    pub fn definitions() -> String {
        Probe::ALL.iter().map(|probe| format!("\nvoid {}(void) {{}}", probe.symbol())).collect()
    }

    fn call(self) -> String {
        format!("{{ extern void {0}(void); {0}(); }}", self.symbol())
    }
}

/// Written as after `-D`. Operands are worked out before `actual` and `expected` come into scope,
/// since a test may have variables of those names.
pub(super) fn macros() -> Vec<String> {
    let compare = |fails: &str| {
        format!(
            "__auto_type actual_ = (a); __auto_type expected_ = (e); if ({fails}) {}",
            Probe::Unequal.call()
        )
    };
    let texts = |first: &str, probe: Probe| {
        format!("const char *{first} = (a), *expected_ = (e); {}", probe.call())
    };
    let measure = |probe: Probe| {
        let (begin, end) = (Probe::Begin.call(), probe.call());
        format!("unsigned long expected_ = (most); {begin} call; {end}")
    };
    let flush = "extern int fflush(); fflush((void *)0);";
    [
        ("assert_true(...)", format!("if (!(__VA_ARGS__)) {}", Probe::False.call())),
        ("assert_equal(a, e)", compare("!(actual_ == expected_)")),
        (
            "assert_close(a, e, by)",
            compare("!((actual_ > expected_ ? actual_ - expected_ : expected_ - actual_) <= (by))"),
        ),
        ("assert_string(a, e)", texts("actual_", Probe::Strings)),
        (
            "assert_output(e)",
            format!("const char *expected_ = (e); {flush} {}", Probe::Output.call()),
        ),
        ("assert_program(a, e)", texts("input_", Probe::ProgramOutput)),
        (
            "assert_status(a, e)",
            format!(
                "const char *input_ = (a); long expected_ = (e); {}",
                Probe::ProgramStatus.call()
            ),
        ),
        ("assert_steps(call, most)", measure(Probe::Steps)),
        ("assert_depth(call, most)", measure(Probe::Depth)),
        ("assert_stack(call, most)", measure(Probe::Stack)),
    ]
    .map(|(name, body)| format!("{name}=do {{ {body} }} while (0)"))
    .into_iter()
    .chain(["assert(...)=assert_true(__VA_ARGS__)", "true=1", "false=0"].map(str::to_owned))
    .collect()
}

/// The same lines, with each `assert` renamed, since <assert.h> has one too, and the statements
/// after the last helper function in a block, so that their variables are the test's own.
pub(super) fn translated(text: &str) -> String {
    // A static helper may hold the answer, so it gets a name that only the test's text gives.
    let suffix = format!("_{:.8x}", Sha256::digest(text));
    let text = &renamed(text, &static_names(text), &suffix);
    let tokens = tokens(text);
    let word = |index: usize| tokens.get(index).map_or("", |token| &text[token.range.clone()]);
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut statements = 0;
    for index in (0..tokens.len()).filter(|&index| word(index + 1) == "(") {
        let close = closing(&tokens, index + 1);
        let is_control = ["if", "for", "while", "switch"].contains(&word(index));
        if word(index) == "assert" {
            let inner =
                (index + 2..close).filter(|&at| tokens[at].depth == tokens[index].depth + 1);
            let loosest: Vec<usize> =
                inner.filter(|&at| BINDS_LOOSELY.contains(&word(at))).collect();
            match loosest[..] {
                [equals] if word(equals) == "==" && close < tokens.len() => {
                    let around =
                        |at: usize, with: &str| (tokens[at].range.clone(), with.to_owned());
                    edits.extend([
                        around(index, "assert_equal("),
                        around(equals, "),("),
                        around(close, "))"),
                    ]);
                }
                _ => edits.push((tokens[index].range.clone(), "assert_true".to_owned())),
            }
        } else if tokens[index].depth == 0
            && is_name(word(index))
            && !is_control
            && word(close + 1) == "{"
        {
            statements = closing(&tokens, close + 1) + 1;
        }
    }
    if let Some(first) = tokens.first() {
        edits.push((first.range.start..first.range.start, format!("void {FENCE}(void) {{}} ")));
    }
    if let Some(first) = tokens.get(statements) {
        edits.push((first.range.start..first.range.start, "{".to_owned()));
        edits.push((text.len()..text.len(), "\n}".to_owned()));
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut text = text.to_owned();
    for (range, replacement) in edits.into_iter().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

/// `==` and the operators that bind no tighter.
const BINDS_LOOSELY: [&str; 10] = ["==", "!=", "&", "^", "|", "&&", "||", "?", "=", ","];

#[cfg(test)]
mod tests {
    #[test]
    fn a_lone_comparison_keeps_both_its_sides() {
        for (text, expected) in [
            ("assert(f(1, 2) == 3);", "{assert_equal((f(1, 2) ),( 3));\n}"),
            ("/*/ assert( */ assert(a);", "/*/ assert( */ {assert_true(a);\n}"),
            (
                "#define A /* (\n f() { */ '\nassert(a);",
                "#define A /* (\n f() { */ '\n{assert_true(a);\n}",
            ),
            ("assert(a == 1 && b);", "{assert_true(a == 1 && b);\n}"),
            ("assert(f(\"==)\")); // assert(x)", "{assert_true(f(\"==)\")); // assert(x)\n}"),
            (
                "#include <math.h>\nint g(void) { return 1; }\nif (g()) { g(); }",
                "#include <math.h>\nint g(void) { return 1; }\n{if (g()) { g(); }\n}",
            ),
        ] {
            assert_eq!(
                super::translated(text).replace("void __test_Fence(void) {} ", ""),
                expected
            );
        }
    }
}
