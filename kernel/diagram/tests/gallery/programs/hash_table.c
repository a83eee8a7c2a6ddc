#include <stdlib.h>
#include <string.h>

struct entry { char *key; struct entry *next; };
struct entry *buckets[4];

void add(const char *key) {
    struct entry *entry = malloc(sizeof *entry), **bucket = &buckets[key[0] % 4];
    *entry = (struct entry){strdup(key), *bucket};
    *bucket = entry;
}

int main(void) {
    add("ant"), add("eel"), add("cat"); // @show
    return buckets[0] != NULL;
}
