#include <stdlib.h>

struct node { int key; struct node *left, *right; };

struct node *build(int low, int high) {
    if (low > high) return NULL;
    struct node *node = malloc(sizeof *node);
    node->key = (low + high) / 2;
    node->left = build(low, node->key - 1);
    node->right = build(node->key + 1, high);
    return node;
}

int main(void) {
    struct node *root = build(1, 31);
    root->key = 100; // @show
    return 0;
}
