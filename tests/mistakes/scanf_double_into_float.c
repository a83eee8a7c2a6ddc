#include <stdio.h>
int main(void) {
    float height;
    sscanf("1.8", "%lf", &height); // finding: out-of-bounds
    return 0;
}
