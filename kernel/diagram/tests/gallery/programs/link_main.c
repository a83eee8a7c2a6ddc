#include <stdio.h>

int sum(const int *values, int count);
extern int calls;

int marks[3] = {7, 9, 4};
const char *format = "total %d\n";
static int total;

int main(void) {
    total = sum(marks, 3);
    printf(format, total);
    if (calls != 1)
        puts("called too often");
    return 0;
}
