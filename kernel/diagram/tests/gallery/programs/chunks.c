#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct point { int x, y; };
int main(void) {
    struct point *p = malloc(sizeof *p);
    *p = (struct point){3, 4};
    char *first = malloc(20), *second = malloc(20);
    char *large = malloc(2000);
    char *name = malloc(6);
    strcpy(name, "hello");
    int *huge = calloc(100000, sizeof(int));
    puts(name);
    free(first);
    free(second);
    free(large);
    double *cut = malloc(10 * sizeof(double)); // @show
}
