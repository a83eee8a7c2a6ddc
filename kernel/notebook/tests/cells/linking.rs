//! `%symbols`, `%sections` and `%link` in a notebook.

use crate::check;

#[test]
fn the_views_show_new_definitions_or_else_the_latest_run() {
    check(
        r#"%link
        ==> error
        ----
        int calls;
        int twice(int x) { calls++; return 2 * x + later(); }
        %symbols
        ==> B calls
        ==> U later not defined yet
        ==> T twice
        ----
        %%asm
        later: mov $1, %eax
        ret
        ----
        int main(void) { printf("%d\n", twice(2)); }
        %goto end
        %symbols
        %sections
        %link twice
        ==> Cell [2]
        ==> T twice
        ==> Cell [4]
        ==> in Cell [2]
        ==> +0x0 twice
        ==> "%d\n"
        ==> A relative relocation for twice
        ==> call twice
        ==> bound: printf itself
        ----
        %goto start
        %link
        ==> not called yet
        ----
        %link --link static
        ==> _start, printf
        =/> GOT
        ----
        %link nothing
        ==> error"#,
    );
}
