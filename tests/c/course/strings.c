#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t length(const char *s) {
    const char *start = s;
    while (*s) s++;
    return s - start;
}

char *copy(char *to, const char *from) {
    char *result = to;
    while ((*to++ = *from++) != '\0');
    return result;
}

void reverse(char s[]) {
    int c, i, j;
    for (i = 0, j = strlen(s) - 1; i < j; i++, j--) {
        c = s[i];
        s[i] = s[j];
        s[j] = c;
    }
}

int is_palindrome(const char *s) {
    int n = strlen(s);
    for (int i = 0; i < n / 2; i++)
        if (tolower(s[i]) != tolower(s[n - 1 - i])) return 0;
    return 1;
}

void upper(char *s) {
    for (size_t i = 0; i < strlen(s); i++) s[i] = toupper(s[i]);
}

int count_words(const char *s) {
    int words = 0, inside = 0;
    char c;
    while ((c = *s++)) {
        if (isspace(c)) inside = 0;
        else if (!inside) inside = 1, words++;
    }
    return words;
}

int to_integer(const char s[]) {
    int i, n = 0, sign = s[0] == '-' ? -1 : 1;
    for (i = sign < 0; s[i] >= '0' && s[i] <= '9'; ++i) n = 10 * n + (s[i] - '0');
    return sign * n;
}

void to_text(int n, char s[]) {
    int i = 0;
    do s[i++] = n % 10 + '0'; while ((n /= 10) > 0);
    s[i] = '\0';
    reverse(s);
}

void caesar(char *text, int shift) {
    for (int i = 0; text[i]; i++)
        if (text[i] >= 'a' && text[i] <= 'z') text[i] = (text[i] - 'a' + shift) % 26 + 'a';
}

char commonest(const char *s) {
    int counts[26] = {0};
    int best = 0;
    for (; *s; s++)
        if (islower(*s)) counts[*s - 'a']++;
    for (int i = 1; i < 26; i++)
        if (counts[i] > counts[best]) best = i;
    return 'a' + best;
}

unsigned long hash(const char *s) {
    unsigned long value = 5381;
    int c;
    while ((c = *s++)) value = ((value << 5) + value) + c;
    return value % 1009;
}

char *join(const char *a, const char *b) {
    char *both = malloc(strlen(a) + strlen(b) + 1);
    if (both == NULL) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    strcpy(both, a);
    strcat(both, b);
    return both;
}

int first_letter(void) {
    char name[16];
    strcpy(name, "Ada");
    return name[0];
}

void greet(const char *name, int formal) {
    if (formal) {
        char line[64];
        snprintf(line, sizeof line, "Good morning, %s", name);
        puts(line);
    } else {
        char line[40] = "Hi ";
        strncat(line, name, 20);
        puts(line);
    }
}

int sum_of(int count, ...) {
    va_list arguments;
    int sum = 0;
    va_start(arguments, count);
    for (int i = 0; i < count; i++) sum += va_arg(arguments, int);
    va_end(arguments);
    return sum;
}

int main(int argc, char *argv[]) {
    char text[32], line[] = "split these words";
    copy(text, "level");
    printf("%zu %d %d\n", length(text), is_palindrome(text), count_words(line));
    caesar(text, 3), upper(text), puts(text);
    to_text(to_integer("204"), text);
    char *both = join(text, "!");
    printf("%s %c %lu %c\n", both, commonest(line), hash("ab"), first_letter());
    free(both);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) greet(word, *word == 't');
    return sum_of(2, argc, -1);
}
