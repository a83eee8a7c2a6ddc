//! Commands, options and their mistakes.

use crate::check;

#[test]
fn commands_act_before_or_after_the_code() {
    check(
        "// a comment comes first
        %set target i386
        sizeof(long)
        %set target
        ==> result 4;
        ----
        sizeof(long)
        ==> result 8;",
    );
}

#[test]
fn set_lists_and_reset_forgets() {
    check(
        r"%set detail SIMPLE
        %set stdin 3 4\n5
        %set
        ==> %set detail SIMPLE
        ==> %set stdin 3 4\n5
        ----
        int x = 1; x++;
        ----
        %reset
        %set
        ==> Every option has its default.
        ----
        x
        ==> error CompileError",
    );
}

#[test]
fn slips_are_named() {
    check(
        "%stak
        ==> error UsageError: there is no `%stak`; did you mean `%stack`?
        ----
        %asm
        ==> error UsageError: there is no `%asm`; did you mean `%%asm`?
        ----
        %set detial bytes
        ==> error UsageError: there is no `%set detial`; did you mean `detail`?
        ----
        %set target arm
        ==> error UsageError
        ==> x86-64, i386, cs107
        ----
        %stack
        ==> error UsageError: nothing has run yet
        ----
        %layout nobody
        ==> error UsageError: there is no C function or type `nobody`",
    );
}

#[test]
fn percent_signs_in_code_are_code() {
    check(
        "%%asm
        %define SIX 6
        mov eax, SIX
        ==> eax 6
        ----
        int four = 4; 7
        %four
        ==> result 3;",
    );
}

#[test]
fn windows_line_ends_change_nothing() {
    check("\u{feff}%%c --target i386\r\nsizeof(long)\r\n%registers\r\n==> result 4;\n==> esp");
}

#[test]
fn help_comes_from_the_definitions() {
    check(
        "%help
        ==> %%asm
        ==> %stack
        ==> target x86-64|i386|cs107
        ----
        %help save
        ==> --replace
        ----
        %help expect
        ==> use-after-free",
    );
}
