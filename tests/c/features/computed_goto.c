#include "check.h"
static int run(const char *program) {
    static void *const operations[] = {&&stop, &&add, &&twice};
    int value = 0;
    void *next = operations[*program++ - '0'];
    goto *next;
add:
    value++;
    goto *operations[*program++ - '0'];
twice:
    value *= 2;
    goto *(*program == '0' ? &&stop : operations[*program++ - '0']);
stop:
    return value;
}

int main(void) {
    CHECK(run("112120") == 10 && run("0") == 0);
    return failures;
}
