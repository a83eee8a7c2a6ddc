#include "check.h"
#include <limits.h>

static long long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static long long same(long long x) { return x; }

int main(void) {
    static const unsigned long long samples[] = {
        0, 1, 0xffffffff, 0x100000000, 0x123456789abcdef0, -1ull, 1ull << 63, -0x100000001};
    for (int i = 0; i < 8; i++) {
        unsigned long long a = samples[i];
        long long s = a;
        for (int j = 0; j < 8; j++) {
            unsigned long long b = samples[j];
            long long t = b;
            printf("%llx %llx %llx %llx ", a + b, a - b, a * b, (a ^ b) | (a & ~b));
            printf("%d%d%d%d%d%d %d%d%d%d\n", a < b, a <= b, a == b, a != b, a >= b, a > b, s < t,
                   s <= t, s >= t, s > t);
            if (b && t != -1) printf("%llx %llx %lld %lld\n", a / b, a % b, s / t, s % t);
        }
        for (int n = 0; n < 64; n += 7) printf("%llx %llx %llx\n", a << n, a >> n, s >> n);
        printf("%llx %llx %llx %llx %llx %llx\n", a << 1, a << 32, a << 45, a >> 31, a >> 32, s >> 63);
        printf("%d %d %llx\n", !a, a ? 1 : 2, -a);
    }
    CHECK(factorial(20) == 2432902008176640000);
    CHECK(same(1) + same(1LL << 40) * same(3) - same(5) == 3298534883324);
    long long count = 0xffffffff;
    CHECK(count++ == 0xffffffff && count == 0x100000000 && --count == 0xffffffff);
    CHECK((_Bool)(count + 1) == 1);
    switch (count + 1) {
    case 0: CHECK(0); break;
    case 1LL << 32: break;
    default: CHECK(0);
    }
    return failures;
}
