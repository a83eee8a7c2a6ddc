#include <stdlib.h>
#include <string.h>
int main(void) {
    char *text = calloc(8, 1);
    size_t length = strlen(text);
    int ends_line = text[length - 1] == '\n'; // finding: out-of-bounds
    free(text);
    return ends_line;
}
