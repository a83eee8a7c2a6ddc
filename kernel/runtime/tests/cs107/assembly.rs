//! What hand-written instructions compute.

use crate::{assemble, compile, run};

/// Runs the lines with a word of room at SP, and gives R1.
#[track_caller]
fn check(lines: &str, expected: i32) {
    let text = format!(
        "<main>:\nSP = SP - 8\n{lines}\nM[SP + 4] = R1\nM[SP] = \"%d\"\nCALL <printf>\nSP = SP + 8\nRV = 0\nRET"
    );
    let outcome = run([assemble(&text)]);
    assert_eq!(
        (outcome.output, outcome.status, outcome.findings),
        (expected.to_string(), 0, vec![])
    );
}

#[test]
fn integer_arithmetic() {
    check("R2 = 100000; R1 = R2 * R2", 100_000i32.wrapping_mul(100_000));
    check("R1 = -7 / 2", -3);
    check("R1 = -7 % 2", -1);
    check("R1 = -8 /u 2", 0x7fff_fffc);
    check("R1 = -8 >> 1", -4);
    check("R1 = -8 >>u 28", 15);
    check("R2 = 12 & 10; R3 = R2 | 1; R1 = R3 ^ 3", 10);
}

#[test]
fn memory_is_little_endian_and_narrow_loads_extend_the_sign() {
    check("M[SP] = 0x1280fe; R1 =.1 M[SP]", -2);
    check("M[SP] = 0x1280fe; R1 =.1u M[SP + 1]", 0x80);
    check("M[SP] = 0x1280fe; R1 =.2 M[SP]", -0x7f02);
    check("M[SP] = 0; M[SP + 2] =.2 0x10003; R1 = M[SP]", 0x30000);
    check("R2 = 511; R1 =.1 R2", -1);
}

#[test]
fn floats_make_arithmetic_floating() {
    check("R1 = 1.0", 0x3f80_0000);
    check("R2 = ItoF 7; R3 = R2 / 2; R4 = R3 * 10; R1 = FtoI R4", 35);
    check("M[SP + 1] = 1.5; R2 = M[SP + 1]; R3 = R2 + R2; R1 = FtoI R3", 3);
    check("M[SP] = 1.5; M[SP] = 4; R2 = M[SP]; R1 = R2 + R2", 8);
    check("R2 = 0x40000000; R3 = R2 *f R2; R1 = FtoI R3", 4);
    check("R1 = 0; R2 = -1.0; BLT R2, -2.0, PC+8; R1 = 1", 1);
}

#[test]
fn branches_count_from_themselves() {
    check("R1 = 1; BEQ R1, 1, PC+8; R1 = 2", 1);
    check("R1 = 0; R1 = R1 + 3; BLT R1, 10, PC-4", 12);
    check("R1 = 1\nagain: R1 = R1 * 2\nBLE R1, 1000, again", 1024);
    check("R1 = 1; BLTU -1, 0, PC+8; R1 = 2", 2);
    check("R1 = 1; R2 = PC + 12; JMP R2; R1 = 2", 1);
}

#[test]
fn recursion() {
    let triangle = "
        <triangle>:
            RV = M[SP + 4]
            BEQ RV, 0, done
            R1 = RV - 1
            SP = SP - 4
            M[SP] = R1
            R2 = <triangle>
            CALL R2
            SP = SP + 4
            R1 = M[SP + 4]
            RV = RV + R1
        done: RET
        <main>: SP = SP - 4; M[SP] = 10; CALL <triangle>; SP = SP + 4; RET;";
    let outcome = run([assemble(triangle)]);
    assert_eq!((outcome.status, outcome.findings), (55, vec![]));
}

#[test]
fn c_and_assembly_call_each_other() {
    let c = "int base = 30; int offset(int); int twice(int x) { return 2 * x; }
             int main(void) { return offset(6); }";
    let assembly = "<offset>: R1 = M[SP + 4]; SP = SP - 4; M[SP] = R1; CALL <twice>; SP = SP + 4;
                    R1 = M[<base>]; RV = RV + R1; RET;";
    assert_eq!(run([compile(c), assemble(assembly)]).status, 42);
}
