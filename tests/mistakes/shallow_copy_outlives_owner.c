#include <stdlib.h>
#include <string.h>
struct text { char *bytes; };
int main(void) {
    struct text original = {strdup("shared")}, copy = original;
    free(original.bytes);
    original.bytes = strdup("other!");
    char first = copy.bytes[0]; // finding: use-after-free
    free(original.bytes);
    return first;
}
