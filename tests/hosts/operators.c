/* C's operators, and the instructions that C does not reach, with the flags that they raise. */
#include "corners.h"

/* In each rounding direction by turns, and mostly to nearest, as the fast paths need. */
static void set_modes(int turn) {
    unsigned direction = turn % 7 < 4 ? 0 : turn % 7 - 3, inexact = turn % 5 < 2 ? 0x20 : 0;
    unsigned sse = 0x1f80 | direction << 13 | inexact;
    unsigned short x87 = 0x37f | direction << 10;
    __asm__("ldmxcsr %0; fnclex; fldcw %1" : : "m"(sse), "m"(x87));
}

static void note_flags(void) {
    unsigned flags[2] = {0};
    __asm__("stmxcsr %0; fnstsw %1" : "=m"(flags[0]), "=m"(flags[1]));
    note(flags, sizeof flags);
}

#define FLAGGED(table, pairs, name, ...)                                                          \
    OVER(table, pairs, name, set_modes(i); __VA_ARGS__; note_flags(); set_modes(0))
#define EACH_TYPE(pairs, expression)                                                              \
    FLAGGED(floats, pairs, #expression, NOTE(expression));                                        \
    FLAGGED(doubles, pairs, #expression, NOTE(expression));                                       \
    FLAGGED(long_doubles, pairs, #expression, NOTE(expression))

#define VECTOR(table, instruction)                                                                \
    FLAGGED(table, 1, instruction, __typeof__(x) a[4] = {x, y, y, x}, b[4] = {y, x, y, x};        \
            __asm__("movups %0, %%xmm0; movups %1, %%xmm1;" instruction " %%xmm1, %%xmm0;"        \
                    "movups %%xmm0, %0" : "+m"(a) : "m"(b) : "xmm0", "xmm1");                     \
            note(a, 8); note((char *)a + 8, 8))
#define PACKED(stem) VECTOR(floats, stem "ps"); VECTOR(doubles, stem "pd")

/* The instructions leave two values on the stack. */
#define X87(pairs, instructions)                                                                  \
    FLAGGED(long_doubles, pairs, instructions,                                                    \
            __asm__("fldt %1; fldt %0;" instructions "; fstpt %0; fstpt %1; emms"                 \
                    : "+m"(x), "+m"(y));                                                          \
            NOTE(x); NOTE(y))

int main(void) {
    prepare();
    EACH_TYPE(1, x + y);
    EACH_TYPE(1, x - y);
    EACH_TYPE(1, x * y);
    EACH_TYPE(1, x / y);
    EACH_TYPE(1, (x < y) + 2 * (x == y) + 4 * (x >= y));
    EACH_TYPE(0, -x);
    EACH_TYPE(0, (float)x);
    EACH_TYPE(0, (double)x);
    EACH_TYPE(0, (long double)x);
    EACH_TYPE(0, (short)x);
    EACH_TYPE(0, (int)x);
    EACH_TYPE(0, (unsigned)x);
    EACH_TYPE(0, (long long)x);
    EACH_TYPE(0, (unsigned long long)x);
    EACH_TYPE(0, (__typeof__(x))(0x7654321076543211ull * i));
    EACH_TYPE(0, (__typeof__(x))(int)(0x76543211u * i));

    PACKED("add"); PACKED("div"); PACKED("min"); PACKED("max"); PACKED("sqrt"); PACKED("cmple");
    VECTOR(floats, "cvtps2dq"); VECTOR(floats, "cvtps2pd");
    VECTOR(floats, "rcpps"); VECTOR(floats, "rsqrtps");
    VECTOR(doubles, "cvttpd2dq"); VECTOR(doubles, "cvtpd2ps");

    X87(0, "fsqrt"); X87(0, "frndint"); X87(0, "fsin"); X87(0, "fcos"); X87(0, "f2xm1");
    X87(1, "fprem"); X87(1, "fprem1"); X87(1, "fscale"); X87(1, "fpatan; fld1"); X87(1, "fyl2x; fld1");

    /* The compiler works these out itself. */
    static const double folded[] = {0.0 / 0.0, INFINITY - INFINITY, -NAN + 1, 0 * INFINITY};
    for (int i = 0; i < 4; i++)
        printf("%f ", folded[i]);
    printf("%f %f %f %a\n", sqrt(-1.0), log(-1.0), acos(2.0), sin(1e22));
}
