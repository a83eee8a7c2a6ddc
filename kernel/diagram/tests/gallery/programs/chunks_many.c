#include <stdlib.h>
struct node { int key; struct node *next; };
int main(void) {
    struct node *head = NULL;
    for (int i = 0; i < 10000; i++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){i, head};
        head = node;
    }
    for (struct node *kept = head; kept->key > 9000; kept = kept->next) {
        struct node *dropped = kept->next;
        kept->next = dropped->next;
        free(dropped);
    }
    return 0;
}
