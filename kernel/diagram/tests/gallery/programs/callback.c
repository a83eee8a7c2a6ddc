#include <stdlib.h>

int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    int values[] = {30, 10, 20};
    qsort(values, 3, sizeof values[0], compare);
    return 0;
}
