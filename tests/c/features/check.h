/* A failed check prints its line and makes the program's status 1. */
#include <stdio.h>

static int failures;

static void check(int holds, int line, const char *text) {
    if (!holds) {
        printf("line %d: %s\n", line, text);
        failures = 1;
    }
}

#define CHECK(condition) check(!!(condition), __LINE__, #condition)
