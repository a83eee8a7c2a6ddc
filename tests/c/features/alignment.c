#include "check.h"
#include <stdint.h>

struct __attribute__((aligned(32))) line { int first; };
static _Alignas(256) char page[3];

static int aligned_inside(int depth) {
    _Alignas(64) char block[10] = {1};
    _Alignas(16) int vector = 2;
    struct line line = {3};
    CHECK((uintptr_t)block % 64 == 0 && (uintptr_t)&vector % 16 == 0 && (uintptr_t)&line % 32 == 0);
    return block[0] + vector + line.first + (depth ? aligned_inside(depth - 1) : 0);
}

int main(void) {
    CHECK((uintptr_t)page % 256 == 0 && aligned_inside(3) == 24);
    return failures;
}
