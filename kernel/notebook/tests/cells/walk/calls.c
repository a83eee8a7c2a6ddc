#include <stdio.h>
#include <stdlib.h>
int factorial(int n) {
    if (n < 2)
        return 1;
    return n * factorial(n - 1);
}
int twice(int n) { return 2 * n; }
void swap(int *a, int *b) {
    int kept = *a;
    *a = *b; *b = kept;
}
int main(void) {
    int x = 1, y = 2;
    swap(&x, &y);
    for (int i = 0; i < 2; i++) {
        x += twice(i) + factorial(i + 2);
    }
    while (y < 3)
        y++;
    printf("%d\n", x);
    return 0;
}
