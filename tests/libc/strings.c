// <string.h>, <strings.h> and <ctype.h>.
#define _GNU_SOURCE
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int sign(int number) { return (number > 0) - (number < 0); }
static int place(const void *found, const char *text) { return found ? (char *)found - text : -1; }

int main(void) {
    const char *words[] = {"", "a", "ab", "aB", "abab", "aabaabaaab", "aaab", "b,a", "\xe9z"};
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++) {
            const char *a = words[i], *b = words[j];
            printf("%d %d %d %d ", sign(strcmp(a, b)), sign(strncmp(a, b, 2)), sign(strcasecmp(a, b)),
                   sign(memcmp(a, b, 1)));
            printf("%d %d %d %zu %zu ", place(strstr(a, b), a), place(strcasestr(a, b), a),
                   place(strpbrk(a, b), a), strspn(a, b), strcspn(a, b));
            printf("%d %d %d %zu\n", place(strchr(a, *b), a), place(strrchr(a, *b), a),
                   place(memchr(a, *b, strlen(a)), a), strnlen(a, j));
        }

    char text[16];
    for (int size = 0; size < 6; size++) {
        memset(text, '.', sizeof text);
        strncpy(text, words[4], size);
        fwrite(text, 1, 8, stdout);
        strncat(strcpy(text, words[2]), words[4], size);
        printf(" %s %d\n", text, place(stpcpy(text, words[size]), text));
    }
    strcpy(text, "0123456789");
    memmove(text + 2, text, 5);
    memmove(text, text + 3, 5);
    printf("%s %d\n", text, place(memccpy(text, words[7], ',', 4), text));

    char list[] = ",,one, two,,three", again[] = "a,,b", *rest = again;
    for (char *token = strtok(list, ", "); token; token = strtok(NULL, ", "))
        printf("[%s]", token);
    for (char *token; (token = strsep(&rest, ","));)
        printf("[%s]", token);
    char *copy = strdup(words[5]), *start = strndup(words[5], 3);
    printf(" %s %s\n", copy, start);
    free(copy);
    free(start);
    printf("%s|%s|%s\n", strerror(2), strerror(34), strerror(999));

    int (*tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower, isprint,
                           ispunct, isspace, isupper, isxdigit, tolower, toupper};
    for (int character = -3; character < 256; character++) {
        for (int i = 0; i < 14; i++)
            printf("%x ", tests[i](character));
        putchar('\n');
    }
}
