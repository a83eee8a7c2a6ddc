//! The short cuts that moves and pictures take in large programs change nothing that is shown.

use super::Walker;
use crate::check;

/// A breakpoint that is never reached makes a move replay every step that it passes.
#[test]
fn a_long_call_is_passed_over_as_if_it_were_replayed() {
    let code = "void never(void) {}
        int spin(int n) { int i = 0; while (i < n) i++; return i; }
        int main(void) {
        int a = spin(700000), b = spin(9);
        a += spin(600000);
        if (a < b) never();
        }";
    let moves = "%goto start\n%next\n%next\n%next --back\n%next --back\n%step\n%finish
%nexti --back\n%nexti\n%goto end\n%step --back\n%next 3 --back";
    let mut walker = Walker::after(&[code], &[]);
    let with_short_cuts = walker.ask(moves);
    assert!(with_short_cuts.contains("a becomes 1300000"), "{with_short_cuts}");
    walker.ask("%break never");
    assert_eq!(walker.ask(moves), with_short_cuts);
}

#[test]
fn a_frame_of_hundreds_of_slots_keeps_what_matters() {
    let locals: String = (0..300).map(|n| format!("int v{n} = {n};\n")).collect();
    check(&format!(
        "int main(void) {{\n{locals}v150 = v299 + 1; // @show\nreturn 0;\n}}
        ==> return address
        ==> v0 int 0
        ==> slots left out 140 more
        ==> v150 int 300 was 150
        ==> v299 int 299
        ==> registers
        ==> eax"
    ));
}

#[test]
fn a_long_array_is_all_one_value_only_if_it_is() {
    let cases = [("", "all 0"), ("a[5000] = 256;", "more\n"), ("a[1023] = 1;", "more\n")];
    for (change, fold) in cases {
        let code =
            format!("int a[9000], last;\nint main(void) {{ {change} a[0] = last = 1; last = 2; }}");
        let shown = Walker::after(&[&code], &[]).ask("%stack");
        assert!(shown.contains(fold) && shown.contains("all 0") == change.is_empty(), "{shown}");
    }
    check(
        "int a[9000];
        int main(void) { int unset[9000]; for (int i = 0; i < 9000; i++) a[i] = 5; unset[0] = 1; }
        ==> all uninitialized
        ==> all 5",
    );
}

#[test]
fn blocks_that_are_not_looked_at_are_still_counted() {
    check(
        "#include <stdlib.h>
        int main(void) { void *volatile p; for (int i = 0; i < 1500; i++) p = malloc(1);
        p = 0; // @show
        }
        ==> not shown: 1,495 more heap blocks",
    );
}
