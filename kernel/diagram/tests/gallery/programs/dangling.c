#include <stdlib.h>

void lend(int **out) {
    int local = 42;
    *out = &local;
}

int main(void) {
    int *nothing = NULL, *wild = (int *)16, *stale;
    double *freed = malloc(2 * sizeof(double));
    float *ratio = malloc(sizeof(float));
    void *opaque = ratio;
    *ratio = 0.5f;
    ratio = NULL;
    free(freed);
    lend(&stale); // @show
    return nothing == wild && opaque;
}
