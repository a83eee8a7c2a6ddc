#include "check.h"
/* Each operation with a constant is held against the same one with a variable. */
#include <limits.h>

#define BY(type, constant)                                          \
    {                                                               \
        volatile type divisor = (type)(constant);                   \
        CHECK(x / (type)(constant) == x / divisor);                 \
        CHECK(x % (type)(constant) == x % divisor);                 \
        CHECK((x % (type)(constant) == 0) == (x % divisor == 0));   \
        CHECK((x < (type)(constant)) == (x < divisor));             \
        CHECK((x >= (type)(constant)) == (x >= divisor));           \
        CHECK((x > (type)(constant)) == (x > divisor));             \
        if (x < 2 && x + 2 > 0) CHECK(x * (type)(constant) == x * divisor); \
    }
#define ALL(type, name)                                                                     \
    static void name(type x) {                                                              \
        BY(type, 1) BY(type, 2) BY(type, 3) BY(type, 4) BY(type, 5) BY(type, 6) BY(type, 7) \
        BY(type, 10) BY(type, 14) BY(type, 60) BY(type, 100) BY(type, 641) BY(type, 1024)   \
        BY(type, 1000000007) BY(type, 1 << 30) BY(type, INT_MAX)                            \
        BY(type, -2) BY(type, -3) BY(type, -7) BY(type, -16) BY(type, 0x123456789abLL)      \
    }
ALL(int, of_int)
ALL(unsigned, of_unsigned)
ALL(long long, of_long_long)
ALL(unsigned long long, of_unsigned_long_long)

static int times_seven(int x) { return x * 7; }

int main(void) {
    unsigned long long x = 1;
    static const long long edges[] = {0, 1, -1, 6, 7, -7, 99, INT_MAX, INT_MIN, LLONG_MAX, LLONG_MIN};
    for (int i = 0; i < 40; i++) {
        x = x * 6364136223846793005u + 1442695040888963407u;
        long long sample = i < 11 ? edges[i] : (long long)x >> i;
        of_int(sample), of_unsigned(sample), of_long_long(sample), of_unsigned_long_long(sample);
    }
    CHECK(times_seven(300000000) == 2100000000);
    return failures;
}
