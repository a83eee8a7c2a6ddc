// The ways of reading stdin, mixed, down to its end.
#include <stdio.h>
#include <stdlib.h>

char *gets(char *line);

int main(void) {
    int count, sum = 0, number;
    char line[16], *grown = NULL;
    size_t room = 0;
    scanf("%d", &count);
    while (count-- && scanf("%d", &number) == 1)
        sum += number;
    printf("%d [%c]\n", sum, getchar());
    printf("%d ", scanf("%d", &number));
    ungetc('>', stdin);
    printf("%s|", fgets(line, sizeof line, stdin));
    printf("%s|", fgets(line, sizeof line, stdin));
    printf("%s\n", gets(line));
    for (ssize_t length; (length = getline(&grown, &room, stdin)) >= 0;)
        printf("%zd %zu %.20s\n", length, room, grown);
    free(grown);
    printf("%d %d %d %d\n", feof(stdin), ferror(stdin), getchar(), scanf("%d", &number));
    printf("%d\n", fgets(line, sizeof line, stdin) == NULL);
}
