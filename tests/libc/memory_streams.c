// fmemopen.
#include <stdio.h>
#include <string.h>

static char buffer[12];

static void show(const char *when) {
    printf("%s:", when);
    for (size_t i = 0; i < sizeof buffer; i++)
        putchar(buffer[i] ? buffer[i] : '0');
    putchar('\n');
}

static FILE *open_over(const char *text, const char *mode) {
    memset(buffer, '.', sizeof buffer);
    strcpy(buffer, text);
    return fmemopen(buffer, sizeof buffer - 2, mode);
}

int main(void) {
    char word[16];
    int number;
    FILE *stream = fmemopen("12 apples\nrest", 14, "r");
    printf("%d ", fscanf(stream, "%d %15s", &number, word));
    printf("%d %s %ld %d\n", number, word, ftell(stream), fileno(stream));
    fseek(stream, -3, SEEK_END);
    puts(fgets(word, sizeof word, stream));
    printf("%d ", feof(stream));
    printf("%d ", fputc('x', stream));
    printf("%d\n", fseek(stream, 15, SEEK_SET));
    fclose(stream);

    const char *modes[] = {"w", "w+", "r+", "a", "a+"};
    for (int i = 0; i < 5; i++) {
        stream = open_over("old", modes[i]);
        fputs("hello", stream);
        show(modes[i]);
        fflush(stream);
        show("flushed");
        printf("%ld\n", ftell(stream));
        fputs(", and more", stream);
        printf("%d\n", fclose(stream));
        show("closed");
    }

    stream = fmemopen(NULL, 32, "w+");
    fprintf(stream, "%d", 345);
    rewind(stream);
    printf("%d ", fscanf(stream, "%d", &number));
    printf("%d\n", number);
    return fclose(stream);
}
