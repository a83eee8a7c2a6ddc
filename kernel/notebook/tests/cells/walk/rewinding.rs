//! Going back finds what was first seen, and neither prints nor asks again.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Walker;

const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
struct node { int value; struct node *next; } *list;
int total;
void push(int value) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){value, list};
    list = node;
}
int main(void) {
    FILE *file = fopen("numbers", "w+");
    int value;
    while (scanf("%d", &value) == 1)
        fprintf(file, "%d\n", value);
    rewind(file);
    while (fscanf(file, "%d", &value) == 1)
        push(value);
    while (list) {
        struct node *first = list;
        printf("%d\n", total += first->value);
        list = first->next;
        free(first);
    }
    fclose(file);
}"#;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_move_and_its_reverse_cancel(
        command in prop::sample::select(vec!["%step", "%next", "%stepi", "%nexti"]),
        counts in prop::collection::vec(1..8u32, 1..5),
    ) {
        let mut walker = Walker::after(&[PROGRAM], &["3", "14", "15", "92"]);
        let look = |walker: &mut Walker| walker.ask("%memory\n%backtrace\n%x/32gx $rsp\n%print list ? *list : 0");
        walker.ask("%goto start");
        let mut seen = Vec::new();
        for count in &counts {
            seen.push(look(&mut walker));
            walker.ask(&format!("{command} {count}"));
        }
        for count in counts.iter().rev() {
            let shown = walker.ask(&format!("{command} {count} --back"));
            prop_assert!(!shown.contains("stdout") && !shown.contains("prompt"));
            prop_assert_eq!(Some(look(&mut walker)), seen.pop());
        }
    }
}
