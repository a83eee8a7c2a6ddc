#include "check.h"
static int dense(int x) {
    switch (x) {
    case -2: return 1;
    case 0: x += 5;
    case 1: return x;
    case 2: case 3: break;
    default: return -1;
    case 5: return 50;
    }
    return 7;
}

static int sparse(unsigned x) {
    switch (x) {
    case 1: return 1;
    case 100: return 2;
    case 1000 ... 2000: return 3;
    case 70000: return 4;
    case 0x80000000: return 5;
    case -1u: return 6;
    }
    return 0;
}

static void unrolled_copy(char *to, const char *from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3:      *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
    }
}

static int calls;
static int counted(int x) { return calls++, x; }
void never_defined(void);

int main(void) {
    for (int x = -3; x < 7; x++) printf("%d ", dense(x));
    CHECK(sparse(1) == 1 && sparse(100) == 2 && sparse(999) == 0 && sparse(1500) == 3);
    CHECK(sparse(70000) == 4 && sparse(1u << 31) == 5 && sparse(-1) == 6 && sparse(-2) == 0);
    char copy[8] = "";
    unrolled_copy(copy, "unroll", 7);
    puts(copy);
    int sum = 0, i = 0;
    while (1) {
        if (++i % 2) continue;
        if (i > 10) break;
        switch (i) { case 4: continue; default: break; }
        sum += i;
    }
    do sum++; while (0);
again:
    if (--i > 0) goto again;
    CHECK(sum == 27 && i == 0);
    CHECK((counted(0) && counted(1)) == 0 && (counted(2) || counted(3)) == 1 && calls == 2);
    calls ? counted(1) : counted(2);
    calls || counted(1);
    CHECK(calls == 3 && (calls ?: 9) == 3);
    if (0) never_defined();
    return failures;
}
