#include <stdio.h>
#include <stdlib.h>

typedef struct node { int value; struct node *next; } Node;
typedef struct tree { int key; struct tree *left, *right; } Tree;
typedef struct { int items[8]; int front, count; } Queue;
typedef struct { int *items; size_t length, capacity; } Vector;

void push(Node **head, int value) {
    Node *node = (Node *)malloc(sizeof(Node));
    node->value = value;
    node->next = *head;
    *head = node;
}

Node *reverse(Node *head) {
    Node *previous = NULL, *current = head, *next;
    while (current != NULL) {
        next = current->next;
        current->next = previous;
        previous = current;
        current = next;
    }
    return previous;
}

void remove_value(Node **link, int value) {
    while (*link && (*link)->value != value) link = &(*link)->next;
    if (!*link) return;
    Node *old = *link;
    *link = old->next;
    free(old);
}

Node *merge(Node *a, Node *b) {
    Node start, *tail = &start;
    while (a && b) {
        if (a->value < b->value) tail->next = a, a = a->next;
        else tail->next = b, b = b->next;
        tail = tail->next;
    }
    tail->next = a ? a : b;
    return start.next;
}

Tree *insert(Tree *root, int key) {
    if (root == NULL) {
        Tree *leaf = calloc(1, sizeof *leaf);
        leaf->key = key;
        return leaf;
    }
    if (key < root->key) root->left = insert(root->left, key);
    else root->right = insert(root->right, key);
    return root;
}

int height(const Tree *root) {
    if (!root) return 0;
    int left = height(root->left), right = height(root->right);
    return 1 + (left > right ? left : right);
}

int total(const Tree *root) { return root ? root->key + total(root->left) + total(root->right) : 0; }

void destroy(Tree *root) {
    if (root) destroy(root->left), destroy(root->right), free(root);
}

void enqueue(Queue *queue, int item) {
    int back = (queue->front + queue->count) % 8;
    queue->items[back] = item;
    queue->count++;
}

int dequeue(Queue *queue) {
    int item = queue->items[queue->front];
    queue->front = (queue->front + 1) % 8;
    queue->count--;
    return item;
}

void append(Vector *vector, int item) {
    if (vector->length == vector->capacity) {
        size_t capacity = vector->capacity ? vector->capacity * 2 : 2;
        vector->items = realloc(vector->items, capacity * sizeof(int));
        vector->capacity = capacity;
    }
    vector->items[vector->length++] = item;
}

int main(void) {
    Node *odd = NULL, *even = NULL;
    Tree *root = NULL;
    Queue queue = {0};
    Vector vector = {NULL, 0, 0};
    for (int i = 0; i < 6; i++) {
        push(i % 2 ? &odd : &even, i);
        root = insert(root, i * 5 % 7);
        enqueue(&queue, i);
        append(&vector, dequeue(&queue));
    }
    Node *all = merge(reverse(odd), reverse(even));
    while (all) {
        printf("%d ", all->value);
        remove_value(&all, all->value);
    }
    printf("%d %d %d\n", height(root), total(root), vector.items[5]);
    destroy(root);
    free(vector.items);
    return 0;
}
