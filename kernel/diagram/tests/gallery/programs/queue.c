#include <stdlib.h>

struct node { int value; struct node *prev, *next; };
struct queue { struct node *head, *tail; };

void put(struct queue *queue, int value) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){value, queue->tail, NULL};
    if (queue->tail) queue->tail->next = node; else queue->head = node;
    queue->tail = node;
}

int main(void) {
    struct queue queue = {0};
    for (int i = 1; i <= 5; i++) put(&queue, i * i);
    struct node *second = queue.head->next; // @show
    return second->value - 4;
}
