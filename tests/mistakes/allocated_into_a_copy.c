#include <stdlib.h>
static void make(int *out) {
    out = malloc(sizeof *out); // finding: leak
}
int main(void) {
    int *p = NULL;
    make(p);
    free(p);
    return 0;
}
