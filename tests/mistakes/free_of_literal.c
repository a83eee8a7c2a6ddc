#include <stdlib.h>
int main(void) {
    char *name = "fixed";
    free(name); // finding: invalid-free
    return 0;
}
