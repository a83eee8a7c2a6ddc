#include <stdlib.h>
struct node { int value; struct node *next; };
int main(void) {
    struct node *head = calloc(1, sizeof *head);
    head->next = calloc(1, sizeof *head);
    free(head->next);
    int value = head->next->value; // finding: use-after-free
    free(head);
    return value;
}
