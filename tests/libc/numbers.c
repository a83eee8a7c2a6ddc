// Numbers from text, quotients and pseudo-random sequences.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define PARSE(format, call) \
    do { \
        char *end; \
        errno = 0; \
        printf(" " format, call); \
        printf("/%d/%d", (int)(end - text), errno); \
    } while (0)

int main(void) {
    const char *texts[] = {"", " +12z", "-0x1F", "0x", "0755", "zz", "-1", "2147483648",
        "-9223372036854775808", "18446744073709551616", "1e400", "1e-400", "1e-310", "4e38", ".e1",
        "0x1p-1074", "0x.8", "1.e+", "INFinity", "-nan(1x)", "0.1", "1e99999999999", "0e999999",
        "9007199254740993", "9007199254740993.00000000000000000000000000000000000000000000000001",
        "                                                                               7"};
    for (int i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *text = texts[i];
        PARSE("%ld", strtol(text, &end, 0));
        PARSE("%lu", strtoul(text, &end, 16));
        PARSE("%lld", strtoll(text, &end, 36));
        PARSE("%llu", strtoull(text, &end, 10));
        PARSE("%a", strtof(text, &end));
        PARSE("%a", strtod(text, &end));
        PARSE("%La", strtold(text, &end));
        printf(" %d %ld %lld %g\n", atoi(text), atol(text), atoll(text), atof(text));
    }
    div_t small = div(-7, 2);
    ldiv_t medium = ldiv(7, -2);
    lldiv_t large = lldiv(-50000000001LL, 7);
    printf("%d %d %ld %ld %lld %lld\n", small.quot, small.rem, medium.quot, medium.rem, large.quot,
           large.rem);
    printf("%d %ld %lld\n", abs(small.quot), labs(medium.quot), llabs(large.quot));

    printf("%d %ld\n", rand(), lrand48());
    unsigned seeds[] = {0, 1, 42, 2147483647, 3000000000u};
    for (int i = 0; i < 5; i++) {
        srand(seeds[i]);
        srand48(seeds[i]);
        for (int j = 0; j < 40; j++)
            printf("%d ", rand());
        printf("%ld %d ", random(), rand_r(&seeds[i]));
        printf("%.17g ", drand48());
        printf("%ld\n", mrand48());
    }
}
