#include <string.h>
int main(void) {
    char brief[4];
    strncpy(brief, "lengthy", sizeof brief);
    return strlen(brief); // finding: out-of-bounds
}
