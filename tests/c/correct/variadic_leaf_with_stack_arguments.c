/* A variadic function needs an aligned stack though it calls nothing. */
#include <stdarg.h>

struct wide { double a, b, c; };
static double total;

static void add(int count, ...) {
    va_list rest;
    va_start(rest, count);
    while (count--) total += va_arg(rest, double);
    total += va_arg(rest, struct wide).c;
    va_end(rest);
}

int main(void) {
    struct wide w = {1, 2, 3};
    add(1, 0.5, w);
    add(9, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, w);
    return total != 15.5;
}
