#include <stdlib.h>
struct node { double weight; int key; };
int main(void) {
    struct node *n = malloc(sizeof n);
    n->key = 4; // finding: out-of-bounds
    free(n);
    return 0;
}
