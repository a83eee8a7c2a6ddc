/* Work for libc: making, splitting, sorting and comparing short strings. N is the rounds. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef N
#define N 4000
#endif

enum { WORDS = 100 };

static int alphabetically(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static unsigned one_round(void)
{
    static const char *const stems[] = {"stack", "Heap", "frame", "Pointer", "return", "byte"};
    char text[WORDS * 16], word[16], *words[WORDS];
    unsigned sum = 0;
    int count = 0;

    text[0] = '\0';
    for (int i = 0; i < WORDS; i++) {
        sprintf(word, "%s%d ", stems[i % 6], rand() % 100);
        strcat(text, word);
    }
    for (char *token = strtok(text, " "); token; token = strtok(NULL, " ")) {
        token[0] = tolower(token[0]);
        words[count++] = strcpy(malloc(strlen(token) + 1), token);
    }
    qsort(words, count, sizeof *words, alphabetically);
    for (int i = 0; i < count; i++) {
        sum = sum * 31 + strlen(words[i]) + (strchr(words[i], '7') != NULL);
        free(words[i]);
    }
    return sum;
}

int main(void)
{
    unsigned sum = 0;

    for (int round = 0; round < N; round++)
        sum += one_round();
    printf("words %u\n", sum);
    return 0;
}
