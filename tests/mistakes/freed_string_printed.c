#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    char *name = strdup("a name of some length");
    free(name);
    puts(name + 16); // finding: use-after-free
    return 0;
}
