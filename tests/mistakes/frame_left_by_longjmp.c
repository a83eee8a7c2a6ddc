#include <setjmp.h>
static jmp_buf out;
static int *detail;
static void fail(void) {
    int code = 3;
    detail = &code;
    longjmp(out, 1);
}
int main(void) {
    if (!setjmp(out))
        fail();
    return *detail; // finding: dangling-stack
}
