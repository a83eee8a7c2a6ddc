// Under gcc, arithmetic on an unsigned bit-field wider than int wraps at the field's width.
#include <stdio.h>

struct { unsigned long long a : 33, b : 40; long long c : 40; } s = {1ULL << 32, 0x8000000100, -5};

static void show(unsigned long long value) { printf("%llx\n", value); }

int main(void) {
    show(s.a + s.a), show(s.a * s.b), show(s.b << 8), show(-s.b), show(~s.a), show(s.a - s.b);
    show(s.b + -1), show(s.b / -1), show(s.b * 2ULL), show(s.b * 2LL), show(s.b * 2u), show(s.c * 2);
    show((unsigned long long)s.b << 8), show((s.b << 8) + (s.b >> 32)), show(s.b * 2.0);
    show(s.a ? -1 : s.b), show((s.b = -1) == -1), show(s.b + 1), show(++s.b), show(s.a -= 1ULL << 34);
    return 0;
}
