#include <stdlib.h>
int main(void) {
    char *old = malloc(24);
    free(old);
    char *fresh = malloc(24);
    free(old); // finding: double-free
    return fresh == NULL;
}
