//! The ways instructions are written, and what the course forbids.

use proptest::prelude::*;

use crate::{assemble, first_error, listing};

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(listing(assemble(&format!("<f>:\n{text}"))), expected);
    assert_eq!(listing(assemble(&format!("<f>:\n{}", expected.join("\n")))), expected);
}

#[track_caller]
fn check_refused(text: &str, message: &str, help: &str) {
    let error = first_error(assemble(text));
    assert!(error.message.contains(message), "{}", error.render(false));
    assert!(error.help.as_deref().unwrap_or("").contains(help), "{}", error.render(false));
}

#[test]
fn spellings() {
    check("r1 = mem[sp+4];", &["R1 = M[SP + 4]"]);
    check("Mem[R2 – 12] = .2 7；", &["M[R2 - 12] =.2 7"]);
    check("M[R2] = .1 -3\r\nR1 = .5", &["M[R2] =.1 -3", "R1 = 0.5"]);
    check("R1 = R2-1\nR1 = R2 - -1", &["R1 = R2 - 1", "R1 = R2 - -1"]);
    check("M[4000] = 'a'", &["M[4000] = 97"]);
    check("R1 = '\\012'\u{200b}\nR2 = '\\x41' ＊ 2", &["R1 = 10", "R2 = 65 * 2"]);
    check("--> call<f>; ret;", &["CALL <f>", "RET"]);
    check("bne R1,0,pc + 12\njmp PC–4000", &["BNE R1, 0, PC+12", "JMP PC-4000"]);
    check("R1 = itof R2; R3 = R1 *F 1e-3f", &["R1 = ItoF R2", "R3 = R1 *f 0.001"]);
}

#[test]
fn a_semicolon_ends_an_instruction_or_starts_a_comment() {
    check("R1 = 1; R2 = 2", &["R1 = 1", "R2 = 2"]);
    check("R1 = 1; it's the first, x = y", &["R1 = 1"]);
    check("R1 = M[SP] ; R1 = 5", &["R1 = M[SP]"]);
    check("R1 = 1; call printf\n; RET\n// 注释\n# RET", &["R1 = 1"]);
    check_refused("R1 = 1; R2 = M[R1] + 1;", "only on registers", "");
}

#[test]
fn what_the_course_forbids_shows_the_allowed_way() {
    check_refused("M[SP] = M[R1 + 4]", "memory to memory", "`R2 = M[R1 + 4]; M[SP] = R2;`");
    check_refused("R1 = R2 + R3 + 1", "one operation", "`R4 = R2 + R3; R1 = R4 + 1;`");
    check_refused("R1 = R2 + R3 * 4", "one operation", "`R4 = R3 * 4; R1 = R2 + R4;`");
    check_refused("R1 = M[SP] + 1", "not on memory", "`R2 = M[SP]; R1 = R2 + 1;`");
    check_refused("M[SP] = R1 + 1", "must go to a register", "`R2 = R1 + 1; M[SP] = R2;`");
    check_refused("R1 = M[R2 + R3]", "an address is", "`R4 = R2 + R3; R1 = M[R4];`");
    check_refused("R1 = M[M[SP]]", "an address is", "`R2 = M[SP]; R1 = M[R2];`");
    check_refused("BEQ M[SP], 0, PC+8", "a branch compares", "`R1 = M[SP]; BEQ R1, 0, PC+8;`");
}

#[test]
fn other_slips() {
    check_refused("R40 = 1", "not a register", "R0 to R28");
    check_refused("5 = R1", "expected an instruction", "");
    check_refused("JMP PC+6", "no instruction starts there", "4 for each");
    check_refused("again: JMP agian", "no label", "`again`");
    check_refused("f: RET\nf: RET", "defined twice", "");
    check_refused("R1 = 99999999999", "does not fit", "");
    check_refused("R1 =.3 M[SP]", "not a size", "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: prop::test_runner::RngSeed::Fixed(107),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_assembled_or_refused(
        text in r#"((R1|SP|M\[|BEQ |CALL|JMP |f:) ?(R2|PC|M|\[|\]|=|\.2|\.8f|[-+*,;:<>"'–\\]|u|f|ItoF|<f>|4|1e|é| ){0,9}\n){1,3}"#
    ) {
        let built = assemble(&text);
        prop_assert_eq!(built.value.is_none(), built.diagnostics.iter().any(|it| it.is_error()));
    }
}
