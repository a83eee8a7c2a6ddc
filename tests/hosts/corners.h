/* The numbers on which processors disagree, and a digest of what became of them. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT 24
#define CORNERS(PREFIX)                                                                           \
    {0.0, -0.0, 1, -1, 0.5, -2.5, 3, 0.1L, -1e-9L, 710, 2147483647.5L, -2147483649.0L, 0x1p63,    \
     -0x1p64, PREFIX##_MAX, PREFIX##_MIN, PREFIX##_MIN / 3, -PREFIX##_TRUE_MIN, INFINITY,         \
     -INFINITY, NAN, -NAN, NAN, -NAN}

static float floats[COUNT] = CORNERS(FLT);
static double doubles[COUNT] = CORNERS(DBL);
static long double long_doubles[COUNT] = CORNERS(LDBL);

/* Gives the last two NaNs payloads, and makes the last a signalling one. */
static void mark_nans(void *table, size_t size, int quiet_bit) {
    unsigned char *quiet = (unsigned char *)table + (COUNT - 2) * size, *signalling = quiet + size;
    quiet[quiet_bit / 8 - 1] = 0x12;
    signalling[quiet_bit / 8 - 1] = 0x34;
    signalling[quiet_bit / 8] &= ~(1 << quiet_bit % 8);
}

static void prepare(void) {
    mark_nans(floats, sizeof *floats, 22);
    mark_nans(doubles, sizeof *doubles, 51);
    mark_nans(long_doubles, sizeof *long_doubles, 62);
}

static unsigned digest;

static void note(const void *value, size_t size) {
    const unsigned short *halves = value;
    /* The rest of a long double is padding. */
    size_t count = size == sizeof(long double) ? 5 : size / 2;
    for (size_t at = 0; at < count; at++)
        digest = (digest ^ halves[at]) * 16777619 + (digest >> 15);
}

#define NOTE(expression)                                                                          \
    do {                                                                                          \
        __typeof__(expression) value = (expression);                                              \
        note(&value, sizeof value);                                                               \
    } while (0)

/* A line for the statement over `x`, or over `x` and `y`. Its loop soon becomes a hot trace. */
#define OVER(table, pairs, name, ...)                                                             \
    do {                                                                                          \
        digest = 0;                                                                               \
        for (int i = 0; i < COUNT * (pairs ? COUNT : 2); i++) {                                   \
            __typeof__(*table) x = table[i % COUNT], y = table[i / COUNT];                        \
            __VA_ARGS__;                                                                          \
        }                                                                                         \
        printf("%s, %s: %08x\n", #table, name, digest);                                           \
    } while (0)
