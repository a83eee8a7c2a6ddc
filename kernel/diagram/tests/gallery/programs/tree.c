#include <stdlib.h>

typedef struct tree { int key; struct tree *left, *right; } Tree;

Tree *insert(Tree *root, int key) {
    if (!root) {
        Tree *leaf = calloc(1, sizeof(Tree));
        leaf->key = key;
        return leaf;
    }
    if (key < root->key) root->left = insert(root->left, key);
    else root->right = insert(root->right, key);
    return root;
}

int main(void) {
    Tree *root = NULL;
    for (const char *key = "5382497"; *key; key++) root = insert(root, *key - '0');
    Tree *found = root->left->right; // @show
    return found->key - 4;
}
