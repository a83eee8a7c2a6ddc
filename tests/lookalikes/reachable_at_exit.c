#include <stdlib.h>
struct node { struct node *next; };
static struct node *list;
static char *middle;
int main(void) {
    for (int i = 0; i < 3; i++) {
        struct node *n = malloc(sizeof *n);
        n->next = list;
        list = n;
    }
    middle = (char *)malloc(16) + 8;
    char *in_use = malloc(4);
    in_use[0] = 0;
    exit(in_use[0]);
}
