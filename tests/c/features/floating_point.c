#include "check.h"
#define OPERATORS(type, name)                                                           \
    static type name##_same(type x) { return x; }                                       \
    static void name(type a, type b) {                                                  \
        type r[8] = {a + b, a - b, a * b, -a, name##_same(a) - name##_same(b), 2 - a * b}; \
        r[6] = b ? a / b : 0;                                                           \
        r[7] = a;                                                                       \
        r[7] -= name##_same(b), r[7] *= 2, r[7] /= 4;                                   \
        type old = r[7]++;                                                              \
        for (int i = 0; i < 8; i++) printf("%Lg ", r[i] == r[i] ? (long double)r[i] : 0); \
        printf("%d%d%d%d%d%d %d%d", a < b, a <= b, a == b, a != b, a >= b, a > b, !a, old < r[7]); \
        if (a < b) putchar('<');                                                        \
        if (!(a >= b)) putchar('!');                                                    \
        if (a == b) putchar('=');                                                       \
        if (a != b && a) putchar('#');                                                  \
        putchar('\n');                                                                  \
    }
OPERATORS(float, of_float)
OPERATORS(double, of_double)
OPERATORS(long double, of_long_double)

static double global = 0.5;

static double deep(double a) {
    return (a + 1) * ((a + 2) - ((a + 3) * ((a + 4) - ((a + 5) * ((a + 6) -
           ((a + 7) * ((a + 8) - ((a + 9) * ((a + 10) - global)))))))));
}

static int position(void) { return 1; }

int main(void) {
    double zero = 0, samples[] = {0, -1.5, 2.25, 1e10, zero / zero};
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++) {
            of_float(samples[i], samples[j]), of_double(samples[i], samples[j]);
            of_long_double(samples[i], samples[j]);
        }
    printf("%g %g %g\n", deep(1), deep(global) + 1, global * 3);
    samples[position()] = global * 4;
    samples[position()] += deep(0) * 0;
    CHECK(samples[1] == 2);
    float third = 1.0 / 3;
    CHECK(third != 1.0 / 3 && (global = third) == third);
    return failures;
}
