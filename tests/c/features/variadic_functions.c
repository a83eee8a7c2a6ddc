#include "check.h"
#include <stdarg.h>

struct pair { int a, b; };
struct mixed { double real; long whole; };
struct reals { float x, y, z; };
struct big { long parts[4]; };

static double add_list(const char *kinds, va_list list) {
    double sum = 0;
    for (; *kinds; kinds++) switch (*kinds) {
        case 'i': sum += va_arg(list, int); break;
        case 'q': sum += va_arg(list, long long); break;
        case 'd': sum += va_arg(list, double); break;
        case 'L': sum += va_arg(list, long double); break;
        case 's': sum += *va_arg(list, char *); break;
        case 'p': sum += va_arg(list, struct pair).b; break;
        case 'r': sum += va_arg(list, struct reals).z; break;
        case 'b': sum += va_arg(list, struct big).parts[3]; break;
        case 'm': {
            struct mixed it = va_arg(list, struct mixed);
            sum += it.real + it.whole;
        }
        }
    return sum;
}

static double add(double first, const char *kinds, ...) {
    va_list list, again;
    va_start(list, kinds);
    va_copy(again, list);
    double sum = add_list(kinds, list);
    CHECK(sum == add_list(kinds, again));
    va_end(again);
    va_end(list);
    return first + sum;
}

static void say(int a, int b, int c, int d, int e, int f, const char *format, ...) {
    va_list list;
    va_start(list, format);
    va_arg(list, int);
    vprintf(format, list);
    va_end(list);
}

int main(void) {
    struct mixed m = {0.5, 2};
    CHECK(add(1, "") == 1);
    CHECK(add(0, "iiiiiiiq", 1, 2, 3, 4, 5, (char)6, (short)7, 1LL << 33) == 8589934620);
    CHECK(add(1, "dddddddddd", 1., 2., 3., 4.f, 5., 6., 7., 8., 9., 10.) == 56);
    CHECK(add(0, "iLsLp", 1, 2.5L, "\3", 4.L, (struct pair){0, 5}) == 15.5);
    CHECK(add(0, "mrbmmmmmi", m, (struct reals){0, 0, 1}, (struct big){{[3] = 4}}, m, m, m, m, m, 1) == 21);
    say(1, 2, 3, 4, 5, 6, "%d %s %g\n", 0, 8, "nine", 10.5);
    return failures;
}
