// Strings and blocks that start and end at every distance from a page's edge.
#include <stdio.h>
#include <string.h>
#include <strings.h>

static _Alignas(4096) char first[3 * 4096], second[3 * 4096];

static int sign(int number) { return (number > 0) - (number < 0); }

int main(void) {
    const int lengths[] = {0, 1, 3, 4, 8, 9, 16, 17, 31, 32, 33, 63, 64, 65, 1024, 4096, 4200};
    for (int which = 0; which < sizeof lengths / sizeof *lengths; which++) {
        int length = lengths[which];
        unsigned sum = 0;
        for (int start = 4096 - 70; start < 4100; start += 3) {
            char *a = first + start, *b = second + 8150 - start;
            memset(a, 'a' + start % 26, length);
            a[length] = 0;
            sum = sum * 31 + strlen(strcpy(b, a)) + strcmp(a, b) + memcmp(a, b, length);
            strncat(b, "Tail", 3);
            sum = sum * 31 + sign(strcmp(a, b)) + strncmp(a, b, length) + (strchr(b, 'T') - b);
            b[length / 2] ^= ' ';
            sum = sum * 31 + sign(memcmp(a, b, length)) + 3 * sign(strncasecmp(a, b, length));
            sum = sum * 31 + strspn(b, a) + strcspn(b, "Tt") + !memchr(a, 0, length);
            memmove(b + 1, b, length);
            strncpy(a, b, length + 9);
            sum = sum * 31 + strnlen(a, length + 9) + a[length / 2];
        }
        printf("%d %u\n", length, sum);
    }
}
