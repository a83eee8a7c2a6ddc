#include <stdio.h>
int main(void) {
    int age;
    sscanf("none", "%d", &age);
    printf("%d\n", age); // finding: uninitialized
    return 0;
}
