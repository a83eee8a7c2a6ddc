#include <stdio.h>
int main(void) {
    char word[4];
    sscanf("window", "%s", word); // finding: out-of-bounds
    return 0;
}
