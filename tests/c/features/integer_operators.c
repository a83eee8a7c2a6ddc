#include "check.h"
#include <limits.h>

#define OPERATORS(type, name)                                                              \
    static void name(type a, type b) {                                                     \
        type c = a;                                                                        \
        printf("%lld %lld %lld ", (long long)(a & b), (long long)(a | b), (long long)(a ^ b)); \
        printf("%lld %lld %lld ", (long long)(a + b), (long long)(a - b), (long long)(a * b)); \
        if (b) printf("%lld %lld ", (long long)(a / b), (long long)(a % b));               \
        printf("%d%d%d%d%d%d ", a < b, a <= b, a == b, a != b, a >= b, a > b);             \
        printf("%lld %lld %d ", (long long)-a, (long long)~a, !a);                         \
        printf("%lld %lld ", (long long)(a >> (b & 7)), (long long)((a & 255) << (b & 7))); \
        c += b, c ^= 5, c -= a, c |= 2, c *= 3, c &= ~8, c /= 2, c >>= 1, c %= 100;        \
        printf("%lld\n", (long long)c);                                                    \
    }
OPERATORS(signed char, of_char)
OPERATORS(unsigned char, of_unsigned_char)
OPERATORS(short, of_short)
OPERATORS(int, of_int)
OPERATORS(unsigned, of_unsigned)
OPERATORS(long, of_long)
OPERATORS(unsigned long, of_unsigned_long)

int main(void) {
    static const int samples[] = {0, 1, -1, 7, -13, 127, -128, 255, 30000};
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++) {
            int a = samples[i], b = samples[j];
            of_char(a, b), of_unsigned_char(a, b), of_short(a, b), of_int(a, b);
            of_unsigned(a, b), of_long(a, b), of_unsigned_long(a, b);
        }
    int low = INT_MIN, high = INT_MAX;
    unsigned char byte = 255;
    CHECK(low < 0 && high > 0 && low <= -1 && !(high < 1));
    CHECK(-1 > 0u);
    CHECK(byte++ == 255 && byte == 0 && --byte == 255);
    CHECK(byte != -1 && (signed char)byte == -1);
    return failures;
}
