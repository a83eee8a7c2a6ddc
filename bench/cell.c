#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

static struct node *push(struct node *head, int value) {
    struct node *fresh = (struct node *)malloc(sizeof *fresh);
    fresh->value = value;
    fresh->next = head;
    return fresh;
}

static int sum(const struct node *list) {
    return list ? list->value + sum(list->next) : 0;
}

int main(void) {
    struct node *list = NULL;
    for (int i = 1; i <= 4; i++)
        list = push(list, i * i);
    printf("sum %d\n", sum(list));
    for (struct node *next; list; list = next) {
        next = list->next;
        free(list);
    }
    return 0;
}
