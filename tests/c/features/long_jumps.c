#include "check.h"
#include <setjmp.h>

static jmp_buf home;

static int dive(int depth) {
    int room[depth + 1];
    room[depth] = depth;
    if (!depth) longjmp(home, 7);
    return room[depth] + dive(depth - 1);
}

int main(void) {
    volatile int tries = 0;
    int untouched = 5;
    switch (setjmp(home)) {
    case 0: tries++, dive(3);
    default: CHECK(0);
    case 7: if (++tries < 4) dive(tries);
    }
    CHECK(tries == 4 && untouched == 5);
    return failures;
}
