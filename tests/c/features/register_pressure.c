#include "check.h"
static int f(int x) { return x; }
static double g(double x) { return x; }
static long long h(long long x) { return x; }
static char c(int x) { return x; }

static long many(int a, char b, long c, short d, int e, long f, int g, char h, long i, int j) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

#define NEST(f) (f(1) - (f(2) ^ (f(3) - (f(4) | (f(5) - (f(6) * (f(7) - (f(8) << (f(9) / f(4))))))))))

int main(void) {
    int v[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
#define AT(i) v[i]
    CHECK(NEST(f) == NEST(AT) && NEST(h) == NEST(AT) && NEST(c) == NEST(AT));
    CHECK(g(1) - (g(2) * (g(3) - (g(4) / g(8)))) == -4);
    CHECK(many(f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10)) == 385);
    CHECK(many(v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[1] + v[9]) == 385);
    CHECK(many(v[0] < v[1], v[2] ? f(2) : f(0), 3, v[4] % v[5], 5, 6, 7, 8, 9, v[1] && f(1)) == 295);
    printf("%g %g %g %d\n", g(1), g(2), g(3), f(4));
    return failures;
}
