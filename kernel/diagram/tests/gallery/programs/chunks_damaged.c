#include <stdlib.h>
#include <string.h>
int main(void) {
    char *name = malloc(24);
    int *count = malloc(sizeof(int));
    long *gone = malloc(40);
    *count = 1;
    free(gone);
    *gone = 7;
    strcpy(name, "a name of thirty-one characters"); // @show
}
