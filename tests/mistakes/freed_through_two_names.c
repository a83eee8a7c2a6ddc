#include <stdlib.h>
#include <string.h>
struct pair { char *key, *value; };
int main(void) {
    struct pair p;
    p.key = p.value = strdup("same");
    free(p.key);
    free(p.value); // finding: double-free
    return 0;
}
