#include "check.h"
#include <stdlib.h>

static int add(int a, int b) { return a + b; }
static int multiply(int a, int b) { return a * b; }
static int (*choose(char sign))(int, int) { return sign == '+' ? add : &multiply; }
static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static double old_style(letter, real, count) char letter; float real; { return letter + real * count; }
static unsigned char narrow(unsigned char a, short b, _Bool c) { return a + b + c; }
static int ackermann(int m, int n) {
    return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}
static void change(int copy, int *original) { *original = ++copy, *&copy = 0; }

int main(void) {
    int (*table[])(int, int) = {add, multiply}, values[] = {2, 9, 4};
    CHECK(choose('+')(2, 3) == 5 && (*choose('*'))(table[0](1, 2), table[1](2, 2)) == 12);
    qsort(values, 3, sizeof *values, descending);
    CHECK(values[0] == 9 && values[2] == 2);
    CHECK(old_style('\1', 1.5f, 2) == 4 && narrow(300, -50, 8) == 251 && ackermann(2, 3) == 9);
    register int kept = 4;
    change(kept, values);
    CHECK(values[0] == 5 && kept == 4);
    int (*print)(const char *) = puts;
    print("through a pointer");
    printf("a plain line\n");
    printf("\n");
    return failures;
}
