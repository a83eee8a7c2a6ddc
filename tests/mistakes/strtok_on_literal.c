#include <string.h>
int main(void) {
    char *line = "a,b";
    strtok(line, ","); // finding: read-only
    return 0;
}
