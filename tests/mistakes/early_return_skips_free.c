#include <stdlib.h>
#include <string.h>
static int is_long(const char *word) {
    char *copy = strdup(word); // finding: leak
    if (strlen(copy) > 3)
        return 1;
    free(copy);
    return 0;
}
int main(void) { return is_long("to") + is_long("three") - 1; }
