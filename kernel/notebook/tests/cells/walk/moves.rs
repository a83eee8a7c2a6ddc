//! Moves, breakpoints and watches. The expected lines are where gdb 13 stops in `calls.c`, built
//! by `gcc -g -gno-column-info`.

use super::{CALLS, Walker, check_after_calls};
use crate::check;

const STEPS: &[u32] = &[
    14, 15, 10, 11, 12, 16, 17, 8, 4, 6, 4, 5, 7, 7, 16, 17, 8, 4, 6, 4, 6, 4, 5, 7, 7, 7, 16, 19,
    20, 19, 20, 19, 21, 22, 23,
];
const NEXTS: &[u32] = &[14, 15, 16, 17, 16, 17, 16, 19, 20, 19, 20, 19, 21, 22, 23];

#[test]
fn step_and_next_stop_where_gdb_does_in_both_directions() {
    for target in ["x86-64", "i386"] {
        let mut walker = Walker::after(&[&format!("%set target {target}"), CALLS], &[]);
        for (command, lines) in [("%step", STEPS), ("%next", NEXTS)] {
            let mut forwards = vec![walker.line_after("%goto start")];
            forwards.extend(lines[1..].iter().map(|_| walker.line_after(command)));
            assert_eq!(forwards, lines, "{command} on {target}");
            for &line in lines.iter().rev().skip(1) {
                assert_eq!(walker.line_after(&format!("{command} --back")), line);
            }
            assert_eq!(walker.line_after(&format!("{command} 11")), lines[11]);
            assert_eq!(walker.line_after(&format!("{command} 7 --back")), lines[4]);
        }
    }
}

#[test]
fn a_loop_on_one_line_is_one_step_unless_it_calls() {
    let code = "int f(int n) { for (int i = 0; i < 99; i++) if (n && i == 50) f(0); return n; }
        int main(void) { int sum = 0;
        for (int i = 0; i < 99; i++) sum += abs(i);
        for (int i = 0; i < 99; i++) sum += f(0);
        return f(1) - 1; }";
    let mut walker = Walker::after(&[code], &[]);
    let commands = ["%goto start", "%step", "%step", "%next", "%next --back", "%step --back"];
    assert_eq!(commands.map(|command| walker.line_after(command)), [2, 3, 4, 5, 4, 3]);
    walker.ask("%next 2\n%step");
    assert!(walker.ask("%step\n%backtrace").contains("#0  f (n=0)"));
}

#[test]
fn breakpoints_have_conditions_counts_and_both_directions() {
    check_after_calls(
        "%break factorial if n == 1
        %b 21
        ==> Breakpoint 1 at factorial
        ==> Breakpoint 2 at main
        ----
        %continue 2
        %bt
        ==> Breakpoint 1
        ==> factorial (n=1)
        ==> factorial (n=2)
        ==> factorial (n=3)
        ----
        %c
        %c --back 2
        %bt
        ==> Breakpoint 2
        ==> factorial (n=2)
        =/> n=3
        =/> stdout
        ----
        %delete 1
        %break
        %c --back
        %c 5
        ==> 2 break 21
        ==> The start of the run
        ==> exited with status 0
        ----
        %delete 1
        ==> error UsageError: there is no breakpoint or watch 1",
    );
}

#[test]
fn finish_leaves_the_selected_frame_and_next_stops_at_breakpoints() {
    check_after_calls(
        "%up
        %finish
        %bt
        ==> with the result 2
        ==> #0 factorial (n=3)
        ----
        %finish --back
        %x/i $pc
        %nexti
        %print $eax
        %nexti --back
        %x/i $pc
        ==> call factorial
        ==> $eax = 6
        ==> call factorial
        ----
        %goto start
        %break swap
        %next 5
        ==> swap, line 10",
    );
}

#[test]
fn a_watch_finds_changes_and_ignores_other_frames() {
    check_after_calls(
        "%watch y
        %c
        %c
        %watch y --back
        ==> y was <uninitialized> and is now 2
        ==> y was 2 and is now 1, written by swap at Cell [1], line 11
        ==> y was 1 and is now 2
        ==> y was 2 and is now 1
        ----
        %delete
        %break swap
        %c --back
        %next
        %watch kept
        ==> kept does not change after this moment",
    );
}

#[test]
fn a_breakpoint_waits_for_a_run_and_reaches_other_cells() {
    check(
        "%break 2:3
        ==> waits for a run
        ----
        %%asm
        twice: movl %edi, %eax
        addl %eax, %eax
        ret
        ----
        int twice(int);
        twice(21);
        %continue
        %print $eax
        ==> Breakpoint 1
        ==> $eax = 21",
    );
}

#[test]
fn goto_reaches_a_finding() {
    check(
        "int main(void) {
        int a[2] = {0}, i = 2;
        return a[i] & 0;
        }
        ----
        %goto finding
        %print i
        ==> out-of-bounds, line 3
        ==> i = 2
        ----
        %goto finding 2
        ==> error UsageError: the run has 1 finding",
    );
}

#[test]
fn a_long_search_can_be_interrupted() {
    check(
        "int main(void) { for (int i = 0; i < 200000; i++)
        {} }
        ----
        %goto start
        %nexti 500000
        ==> error KeyboardInterrupt",
    );
}

#[test]
fn a_result_is_told_beside_the_heap_too() {
    check(
        "#include <stdlib.h>
        int six(void) { return 6; }
        int main(void) { int *p = malloc(4);
        *p = six();
        free(p); }
        ----
        %break six
        %continue
        %step
        ==> six returns 6 to main
        ==> six, returned 6
        ----
        %play free
        ==> Steps
        ==> main, line",
    );
}

#[test]
fn next_passes_over_calls_from_the_end_of_a_run() {
    check(
        "int square(int x) { return x * x; }
        ----
        %set show off
        int a = square(2);
        int b = square(3);
        int c = square(4);
        %next 3 --back
        =/> square, line",
    );
}

#[test]
fn a_return_to_a_caller_that_is_returning_tells_its_own_value() {
    check(
        "int one(void) {
        return 1;
        }
        int more(void) {
        return one() + 100;
        }
        int main(void) { return more() - 101; }
        %break 3
        %continue
        %step
        ==> one returns 1 to more",
    );
}

#[test]
fn questions_after_a_wild_return_are_about_its_frame() {
    check(
        "#include <string.h>
        void bad(char *s) {
        char b[8];
        strcpy(b, s);
        }
        int main(void) { bad(\"AAAAAAAAAAAAAAAAAAAAAAA\"); }
        ==> error
        ----
        %bt
        %origin ret
        ==> #0 bad
        ==> overwritten with 0x41414141414141
        ==> by strcpy, called by bad",
    );
}

/// The format's answer is gdb's.
#[test]
fn labels_have_elements_and_floats_have_bits() {
    check(
        "%%asm
        .data
        numbers: .long 1, 2, 3
        .text
        main: xor %eax, %eax
        ret
        %print numbers[1]
        %print *numbers@3
        %print/x 2.5f
        ==> numbers[1] = 2
        ==> = {1, 2, 3}
        ==> = 0x40200000
        ----
        %watch *(int *)8
        ==> error",
    );
}

#[test]
fn simple_detail_has_no_addresses_and_no_prologue() {
    check(
        "%set detail simple
        int q = 1;
        int w = q + 1; // @show
        =/> rbp
        ----
        int len(char *s, int *p) { return *p; }
        int main(void) { int v = 0; return len(\"a\", &v); }
        %bt
        =/> 0x",
    );
}
