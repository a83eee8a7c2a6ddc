#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
    struct node *head = NULL, *tail = NULL;
    for (int i = 0; i < 10000; i++) {
        struct node *node = calloc(1, sizeof *node);
        node->value = i;
        if (tail) tail->next = node; else head = node;
        tail = node;
    }
    tail->value = -1; // @show
    return head->value;
}
