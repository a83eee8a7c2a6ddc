/* On x86-64 a va_list goes by its address, so vprintf uses it up; on i386 it is copied. */
#include <stdarg.h>
#include <stdio.h>

static void thrice(const char *format, ...) {
    va_list list;
    va_start(list, format);
    for (int pass = 0; pass < 3; pass++)
        vprintf(format, list);
    va_end(list);
}

int main(void) {
    thrice("%d %d %.1f %.1Lf\n", 1, 2, 3.0, 4.0L, 5, 6, 7.0, 8.0L, 9, 10, 11.0, 12.0L);
    return 0;
}
