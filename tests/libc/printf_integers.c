// Every combination of flags, width and precision, with integers, characters and strings.
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <errno.h>

static int forward(char *to, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(to, size, format, arguments);
    va_end(arguments);
    return length;
}

int main(void) {
    const char *flags[] = {"", "-", "+", " ", "#", "0", "-0", "+0", "# 0", "-+#"};
    const char *sizes[] = {"", "1", "7", ".0", ".3", "7.3", "3.7", "."};
    char format[32], text[200];
    for (int f = 0; f < 10; f++)
        for (int s = 0; s < 8; s++)
            for (const char *letter = "diuoxXcsp%y"; *letter; letter++) {
                sprintf(format, "[%%%s%s%c]", flags[f], sizes[s], *letter);
                printf("%s ", format);
                if (*letter == 's') {
                    printf(format, "hello");
                    printf(format, (char *)0);
                } else if (*letter == 'p') {
                    printf(format, (void *)0xbeef);
                    printf(format, (void *)0);
                } else {
                    printf(format, *letter == 'c' ? 'x' : 0);
                    printf(format, 65);
                    printf(format, INT_MIN + 66);
                }
                putchar('\n');
            }
    printf("%hhd %hhu %hd %hu %ld %lu\n", 200, -1, 70000, -1, LONG_MIN, ULONG_MAX);
    printf("%lld %llu %llx %jd %zu %zd %td\n", LLONG_MIN, ULLONG_MAX, 1LL << 40, INTMAX_MAX,
           sizeof(long), (size_t)-5, (ptrdiff_t)-7);
    printf("%" PRId64 " %" PRIx32 " %b %#b\n", INT64_C(1) << 62, UINT32_MAX, 10, 5);
    printf("%*d|%-*d|%*d|%.*d|%.*s|\n", 5, 1, 5, 2, -5, 3, -1, 4, 2, "abc");
    printf("%2$s %1$d %3$*4$.*5$f %1$x\n", 255, "second", 2.5, 8, 2);
    printf("%d %d %d %d %d %d %d %d %s\n", 1, 2, 3, 4, 5, 6, 7, 8, "on the stack");

    int count;
    signed char small;
    printf("abc%n def%hhn\n", &count, &small);
    printf("%d %d\n", count, small);
    char unterminated[3] = {'a', 'b', 'c'};
    printf("%.3s %.0s|\n", unterminated, unterminated);
    errno = ENOENT;
    printf("%m\n");

    printf("%d ", snprintf(text, 5, "%d", 1234567));
    printf("%s %d\n", text, snprintf(NULL, 0, "%s", "measured"));
    forward(text, sizeof text, "%d %f %s %lld %d %d %d %Lf %c", 1, 2.5, "x", 4LL, 5, 6, 7, 8.5L, 'z');
    puts(text);
    char *made;
    printf("%d ", asprintf(&made, "%05d", 42));
    puts(made);
    free(made);
    sprintf(format, "unfinished %%");
    printf(" %d\n", printf(format));
    fflush(stdout);
    dprintf(1, "%s\n", "straight to the descriptor");
}
