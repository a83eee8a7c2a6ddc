// A program may use the names that only other headers give to libc.
#include <stdio.h>

int warn = 2;

int main(void) {
    int err = 5;
    error("no %d\n", err + warn);
    return 0;
}

int error(char *format, int number) { return printf(format, number); }
