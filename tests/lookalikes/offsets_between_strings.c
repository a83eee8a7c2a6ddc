#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    char source[] = "name=value", target[16] = "";
    char *equals = strchr(source, '=');
    target[equals - source] = 'x';
    *(target + (equals - source)) = 0;
    char *old = strdup(source), *cursor = old + 5;
    long offset = cursor - old;
    char *fresh = realloc(old, 4096);
    cursor = fresh + offset;
    int wrong = *cursor != 'v';
    free(fresh);
    return wrong || argv[argc] != NULL;
}
