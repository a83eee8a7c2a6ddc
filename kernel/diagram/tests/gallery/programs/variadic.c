#include <stdarg.h>

int sum(int count, ...) {
    va_list rest;
    int total = 0;
    va_start(rest, count);
    while (count--) total += va_arg(rest, int);
    va_end(rest);
    return total;
}

int main(void) { return sum(7, 1, 2, 3, 4, 5, 6, 7) - 28; }
