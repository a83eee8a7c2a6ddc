#include <stdlib.h>

struct node { long key; struct node *next; double weight; };

int main(void) {
    struct node *node = malloc(sizeof node);
    node->key = 1;
    node->next = NULL; // @show
    return 0;
}
