#include <stddef.h>
struct node { int value; struct node *next; };
static void add(struct node **head, int value) {
    struct node fresh = {value, *head};
    *head = &fresh;
}
int main(void) {
    struct node *head = NULL;
    add(&head, 1);
    return head->value; // finding: dangling-stack
}
