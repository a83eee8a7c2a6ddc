// qsort and bsearch ask about the same pairs as glibc 2.36's, and can be nested or jumped out of.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int by_tens(const void *a, const void *b) {
    printf("%d?%d ", *(int *)a, *(int *)b);
    return *(int *)a / 10 - *(int *)b / 10;
}

static int by_byte(const void *a, const void *b) { return *(char *)a - *(char *)b; }

struct word { char letters[40]; const char *original; };

static int by_sorted_letters(const void *a, const void *b) {
    struct word left = *(struct word *)a, right = *(struct word *)b;
    qsort(left.letters, strlen(left.letters), 1, by_byte);
    qsort(right.letters, strlen(right.letters), 1, by_byte);
    return strcmp(left.letters, right.letters);
}

static jmp_buf escape;

static int give_up(const void *a, const void *b) { longjmp(escape, 0); }

static void descend(int depth) {
    if (depth == 0)
        longjmp(escape, 7);
    descend(depth - 1);
}

int main(void) {
    static int numbers[300];
    for (int count = 0; count < 300; count += 1 + count) {
        for (int i = 0; i < count; i++)
            numbers[i] = rand() % 1000;
        qsort(numbers, count, sizeof(int), by_tens);
        int *found = bsearch(&numbers[count / 3], numbers, count, sizeof(int), by_tens);
        printf("\nfound %d:", found ? (int)(found - numbers) : -1);
        for (int i = 0; i < count; i++)
            printf(" %d", numbers[i]);
        putchar('\n');
    }
    int result = setjmp(escape);
    printf("setjmp gave %d\n", result);
    if (result == 0)
        qsort(numbers, 10, sizeof(int), give_up);
    if (result == 1)
        descend(5);

    struct word words[] = {{"zebra", "zebra"}, {"listen", "listen"}, {"cab", "cab"}, {"enlist", "enlist"}};
    qsort(words, 4, sizeof *words, by_sorted_letters);
    for (int i = 0; i < 4; i++)
        puts(words[i].original);
}
