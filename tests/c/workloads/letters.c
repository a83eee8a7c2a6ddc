/* Work for libc: writing and reading a character at a time. N is the rounds. */
#include <ctype.h>
#include <stdio.h>

#ifndef N
#define N 1000
#endif

enum { LETTERS = 4000 };

int main(void)
{
    FILE *file = tmpfile();
    unsigned sum = 0;

    for (int round = 0; round < N; round++) {
        rewind(file);
        for (int i = 0; i < LETTERS; i++)
            fputc(i % 7 == 0 ? ' ' : 'a' + (i + round) % 26, file);
        rewind(file);
        for (int letter; (letter = fgetc(file)) != EOF;)
            sum = sum * 31 + (isspace(letter) ? 1 : toupper(letter));
    }
    fclose(file);
    printf("letters %u\n", sum);
    return 0;
}
