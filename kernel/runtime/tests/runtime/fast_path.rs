//! The machine's fast path must leave the very state that its careful path leaves.

use std::path::Path;

use program::Target;
use runtime::Options;

use crate::agreement::check_paths_agree;
use crate::build::{assemble, compile, start};

/// Not a divisor of any loop's length, so that runs stop at all sorts of places.
const STRIDE: u64 = 1009;
const MOST_STEPS: u64 = 150_000;

fn check(name: &str, image: std::sync::Arc<program::Image>) {
    let mut run = start(image, &Options { stdin: Some(Vec::new()), ..Options::default() });
    run.resume(MOST_STEPS);
    check_paths_agree(name, &run, STRIDE);
}

#[test]
fn on_the_test_programs() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    for folder in ["c/workloads", "c/course", "lookalikes"] {
        for entry in tests.join(folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.extension() == Some("c".as_ref()) {
                let text = format!("#define N 24\n{}", std::fs::read_to_string(&path).unwrap());
                let text =
                    if folder == "c/workloads" { &text } else { text.split_once('\n').unwrap().1 };
                for target in [Target::X86_64, Target::I386] {
                    check(&format!("{} on {target}", path.display()), compile(target, text));
                }
            }
        }
    }
}

#[test]
fn on_every_kind_of_arithmetic_and_on_mistakes_in_hot_code() {
    let text = r"
        struct mixed { char tag; double weight; int *where; short parts[3]; };
        static struct mixed pass(struct mixed m, int i) { m.parts[i % 3] = i; return m; }
        static int none(int i) { if (i % 64) return i; }
        int main(void) {
            unsigned seed = 1;
            int cells[8] = {0}, sum = 0, *stale = cells;
            long long wide = 3;
            double real = 0.5;
            float single = 3;
            for (int i = 0; i < 400; i++) {
                int unset, big[700];
                seed = seed * 1664525u + 1013904223u;
                if (i % 100 != 99) unset = (signed char)seed;
                big[seed % 700] = unset;
                sum += (int)seed >> (i & 15) | none(i);
                sum ^= (short)seed / (i + 1) + seed % (i + 7u) + (sum < i) - ~i;
                wide = wide * (i - 200) + (wide >> (i & 63)) - ((unsigned long long)seed << 7);
                real = real * (i % 5 - 2.25) / 1.5 + (int)(seed >> 20) - single;
                single = i % 7 ? single / 3 + (real > single) : (float)(seed >> 8);
                if (real > 1e9 || real < -1e9) real = i % 2;
                int sized[i % 9 * 150 + 1];
                sized[0] = sum * 31 + (i == 350 ? sized[1] : 0);
                struct mixed m;
                m.where = &cells[i % 8];
                *pass(m, i).where = (int)real;
                sum += cells[i / 49] + (i == 300 ? *stale : 0);
                stale = big;
            }
            return sum & 1;
        }";
    for target in [Target::X86_64, Target::I386] {
        check(target.name(), compile(target, text));
    }
}

#[test]
fn on_floats_of_every_size() {
    let text = r"
        static double table[4] = {0.1, -3, 1e-310, 1e200};
        static double absolute(double x) { return x < 0 ? -x : x; }
        int main(void) {
            double x = 0.3, y = -0.0, huge = 1, *at = table;
            float single = 1.1f;
            long long whole = 5;
            long double wide[2] = {1, 0};
            for (int i = 0; i < 900; i++) {
                double next = x * x - y * y + table[i % 2] / (i + 1);
                y = absolute(x * y + 1) / (2 + x * x) - at[i % 3];
                x = absolute(next) > 2 ? 1 / next : next;
                single = single * single / (single + 0.25f) + (i % 5 ? 0.25f : x);
                huge = i % 16 ? huge * -1e25 + (huge == huge) : table[i / 16 % 4];
                whole = whole * 3 % 1000000000000000003 + (long long)(whole / 7.0);
                wide[i % 2] = wide[i % 3 % 2] * 0.999L - x;
            }
            return x > y;
        }";
    for target in [Target::X86_64, Target::I386] {
        check(target.name(), compile(target, text));
    }
}

#[test]
fn on_assembly_whose_frame_goes_wrong_late() {
    let text = "
                .globl main
        main:   pushq %rbp
                movq %rsp, %rbp
                subq $256, %rsp
                movl $0, -4(%rbp)
        1:      movl -4(%rbp), %eax
                movl %eax, -200(%rbp)
                cmpl $300, %eax
                sete %dl
                movzbl %dl, %edx
                shll $8, %edx
                leaq (%rsp,%rdx), %rsp
                movl %eax, -204(%rbp)
                cmpl $0, %edx
                cmovgl %edx, %eax
                addl %eax, total(%rip)
                leaq -256(%rbp), %rsp
                incl -4(%rbp)
                cmpl $500, -4(%rbp)
                jl 1b
                leave
                ret
                .data
        total:  .long 0";
    check("assembly", assemble(Target::X86_64, text));
}

#[test]
fn on_assembly_that_breaks_the_convention_late() {
    let text = "
                .globl main
        work:   movq %rdi, -8(%rsp)
                cmpq $300, %rdi
                jne 1f
                incq %r12
                movq $1, %rsi
        1:      movq -8(%rsp), %rax
                ret
        main:   pushq %rbx
                xorl %ebx, %ebx
        2:      movq %rbx, %rdi
                movq $2, %rsi
                movq %rbx, -24(%rsp)
                call work
                addq %rsi, %rax
                cmpl $400, %ebx
                jne 3f
                addq -24(%rsp), %rax
        3:      cmovlq %rbx, %rax
                incl %ebx
                cmpl $500, %ebx
                jb 2b
                popq %rbx
                ret";
    check("assembly", assemble(Target::X86_64, text));
}
