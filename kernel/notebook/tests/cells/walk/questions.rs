//! `%print`, `%x`, `%backtrace`, `%origin` and `%calls`.

use super::{Walker, check_after_calls};
use crate::check;

const VALUES: &str = r#"
enum colour { RED, GREEN = 5 };
struct node { int value; unsigned flag : 3; struct node *next; };
typedef unsigned char byte;
static long counter = -7;
int main(void) {
    struct node second = {2, 5, 0}, first = {1, 0, &second};
    int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
    char name[] = "Ada";
    unsigned big = 4000000000;
    float third = 1.0f / 3;
    enum colour hue = GREEN;
    return first.value + table[0][0] + name[0] + big + third + hue + counter == 0;
}"#;

/// The values are those that C gives.
#[test]
fn expressions() {
    let mut walker = Walker::after(&[VALUES], &[]);
    for (expression, value) in [
        ("first.next->value * 10 + first.next->flag", "25"),
        ("*first.next", "{value = 2, flag = 5, next = NULL}"),
        ("table[1]", "{4, 5, 6}"),
        ("*(*table + 4)", "5"),
        ("table[0][1]@3", "{2, 3, 4}"),
        ("&table[1][2] - &table[0][0]", "5"),
        ("sizeof table / sizeof table[0]", "2"),
        ("name", "\"Ada\""),
        ("name[1] == 'd' && !name[3]", "1"),
        ("big + big", "3705032704"),
        ("big > -1", "0"),
        ("counter / 2", "-3"),
        ("counter % 2", "-1"),
        ("counter >> 1", "-4"),
        ("(byte)counter", "249"),
        ("~0u", "4294967295"),
        ("third * 3", "1.0"),
        ("(int)(third * 100)", "33"),
        ("hue", "GREEN"),
        ("hue == GREEN ? 1 : 1 / 0", "1"),
        ("(long)$rbp % 16", "0"),
        ("/x counter", "0xfffffffffffffff9"),
        ("/t second.flag", "101"),
        ("/x table[1]", "{0x4, 0x5, 0x6}"),
    ] {
        let answer = walker.ask(&format!("%print {expression}"));
        assert!(answer.ends_with(&format!(" = {value}\n")), "{answer}");
    }
}

#[test]
fn mistaken_expressions_are_explained() {
    let mistakes = [
        ("%p frist", "did you mean `first`?"),
        ("%p first.valeu", "did you mean `value`?"),
        ("%p *second.next", "there is no memory at 0x0"),
        ("%p first + 1", "`struct node` cannot be used as a number"),
        ("%p big / 0", "division by zero"),
        ("%p $r16", "there is no `$r16` here"),
        ("%watch big + 1", "does not lie in memory"),
        ("%x/3q $rsp", "`/3q` is not a format"),
        ("%x/99999999999999999999x $rsp", "at most 4096 items"),
        ("%frame 9", "numbered from 0 to 0"),
    ];
    let cell = |(command, words)| format!("\n----\n{command}\n==> error UsageError\n==> {words}");
    check(&format!("{VALUES}{}", mistakes.map(cell).concat()));
}

/// Break in the caller and in the callee, read rbp and rsp, and find the caller's rbp and the
/// return address in the callee's frame.
#[test]
fn the_frame_pointer_chain_can_be_walked() {
    let mut walker = Walker::after(&[super::CALLS], &[]);
    let mut last_word = |commands: &str| {
        let answer = walker.ask(commands);
        let digits = answer.rsplit_once("0x").unwrap().1.trim();
        u64::from_str_radix(digits, 16).unwrap()
    };
    let callers = last_word("%break 15\n%break 11\n%break 16\n%continue\n%print/x $rbp");
    let callers_top = last_word("%print/x $rsp");
    let callees = last_word("%continue\n%print/x $rbp");
    assert_eq!(callees, callers_top - 16);
    assert_eq!(last_word("%x/gx $rbp"), callers);
    let return_address = last_word("%x/2gx $rbp");
    assert_eq!(last_word("%up\n%print/x $rip"), return_address);
    assert_eq!(last_word("%print/x $rbp"), callers);
    assert_eq!(last_word("%continue\n%print/x $rbp"), callers);
    assert_eq!(last_word("%print/x $rsp"), callers_top);
}

#[test]
fn origin_names_the_line_that_wrote() {
    check(
        "#include <string.h>
        void smash(void) {
        char small[8];
        strcpy(small, \"0123456789abcdefghijklm\");
        }
        int main(void) { smash(); }
        ==> error
        ----
        %break 4
        %continue
        %origin ret
        ==> by main at Cell [1], line 6
        ----
        %next
        %origin ret
        %x/s small
        ==> by strcpy, called by smash at Cell [1], line 4
        ==> \"0123456789abcdefghijklm\"",
    );
}

#[test]
fn a_label_stands_for_its_data() {
    check(
        "%%asm
        .data
        count: .long 5
        other: .long 9
        .text
        main: incl other(%rip)
        incl count(%rip)
        xorl %eax, %eax
        ret
        ----
        %watch count
        %print (int)other + 1
        %x/2dw count
        ==> count was 5 and is now 6
        ==> = 11
        ==> <count>:\t6\t10",
    );
}

#[test]
fn calls_have_arguments_and_results() {
    check_after_calls(
        "%calls
        ==> 10 calls; at its deepest the stack holds 4 frames
        ==> main() → 0
        ==> swap(→x, →y)
        ==> twice(1) → 2
        ==> factorial(3) → 6
        ==> factorial(2) → 2
        ==> printf(…)
        ----
        %calls --depth 2
        ==> factorial(3) → 6
        ==> 2 more
        ----
        %calls --blank
        ==> factorial(____) → ____
        =/> 6)",
    );
}
