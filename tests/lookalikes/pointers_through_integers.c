#include <stdint.h>
#include <stdlib.h>
struct node { uintptr_t both; int value; };
int main(void) {
    struct node a = {0, 1}, b = {0, 2}, c = {0, 3};
    b.both = (uintptr_t)&a ^ (uintptr_t)&c;
    struct node *after = (struct node *)(b.both ^ (uintptr_t)&a);
    uintptr_t distance = (uintptr_t)&c - (uintptr_t)&a;
    struct node *moved = (struct node *)((uintptr_t)&a + distance);
    uintptr_t marked = (uintptr_t)malloc(8) | 1;
    free((void *)(marked - 1));
    return after->value + moved->value != 6;
}
