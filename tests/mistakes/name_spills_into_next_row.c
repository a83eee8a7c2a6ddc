#include <string.h>
int main(void) {
    char names[3][6] = {"", "Bo", "Cy"};
    const char *first = "Margaret";
    strcpy(names[0], first); // finding: out-of-bounds
    return names[1][0];
}
