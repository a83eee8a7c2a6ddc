#include <stdlib.h>
struct node { struct node *next; };
int main(void) {
    struct node *head = NULL;
    for (int i = 0; i < 4; i++) {
        struct node *n = malloc(sizeof *n); // finding: leak
        n->next = head;
        head = n;
    }
    free(head);
    return 0;
}
