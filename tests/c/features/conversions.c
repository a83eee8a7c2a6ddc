#include "check.h"
#define FROM(type, name)                                                                   \
    static void name(type x) {                                                             \
        printf("%d %d %d %d %d ", (_Bool)x, (signed char)x, (unsigned char)x, (short)x,    \
               (unsigned short)x);                                                         \
        printf("%d %u %lld %llu ", (int)x, (unsigned)x, (long long)x, (unsigned long long)x); \
        float f = x;                                                                       \
        double d = x;                                                                      \
        long double l = x;                                                                 \
        printf("%a %a %La\n", f, d, l);                                                    \
    }
FROM(_Bool, from_bool)
FROM(signed char, from_char)
FROM(unsigned char, from_unsigned_char)
FROM(short, from_short)
FROM(unsigned short, from_unsigned_short)
FROM(int, from_int)
FROM(unsigned, from_unsigned)
FROM(long long, from_long_long)
FROM(unsigned long long, from_unsigned_long_long)
FROM(float, from_float)
FROM(double, from_double)
FROM(long double, from_long_double)

int main(void) {
    static const long long samples[] = {0, 1, -1, 200, 256, -40000, 3000000000, -0x7123456789abcdef};
    for (int i = 0; i < 8; i++) {
        long long x = samples[i];
        from_bool(x), from_char(x), from_unsigned_char(x), from_short(x), from_unsigned_short(x);
        from_int(x), from_unsigned(x), from_long_long(x), from_unsigned_long_long(x);
    }
    for (double x = 0; x < 127; x = x * 3 + 0.3) from_float(x), from_double(x), from_long_double(x);
    float f = 1e19f;
    double d = 1.5e19, negative = -2.9, large = 4e9;
    long double l = 18446744073709551615.0L;
    CHECK((unsigned long long)f == 9999999980506447872u);
    CHECK((unsigned long long)d == 15000000000000000000u);
    CHECK((unsigned long long)l == -1ull);
    CHECK((int)negative == -2 && (unsigned)large == 4000000000u);
    long long wide = 0x1aaaaaaaaaa;
    wide -= 1.5f;
    printf("%lld\n", wide);
    int i = 7;
    i *= 1.5;
    _Bool flag = 0;
    flag += 0.5;
    CHECK(i == 10 && flag == 1 && ++flag == 1 && --flag == 0 && --flag == 1);
    return failures;
}
