#include "check.h"
static void *caller_frame(void) { return *(void **)__builtin_frame_address(0); }
static void *return_address(void) { return __builtin_return_address(0); }

int main(void) {
    CHECK(caller_frame() == __builtin_frame_address(0));
    char *first = return_address(), *second = return_address();
    CHECK(first < second && second - first < 32);
    return failures;
}
