#include <stdlib.h>

void swap(int *a, int *b) {
    int t = *a;
    *a = *b; // @show
    *b = t;
}

int main(void) {
    char name[6] = "stack";
    int x = 7, sum;
    int *v = malloc(3 * sizeof *v);
    v[0] = 10;
    v[1] = 4321;
    swap(&x, &v[1]);
    sum = x + name[0];
    free(v);
    return sum == 0;
}
