#include <stdio.h>
#include <stdlib.h>
struct node { int value; struct node *next; };
int main(void) {
    struct node *n = malloc(sizeof *n);
    n->value = 1;
    if (n->next != NULL) // finding: uninitialized
        puts("more");
    free(n);
    return 0;
}
