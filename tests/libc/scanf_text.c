// What each conversion takes, leaves and returns.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *inputs[] = {"", "  ", "42", " -17x", "+", "0x1fg", "0x", "017", "089", "1e3", "1e",
                            "1e+x", ".5", ".", "-.e1", "inf", "infinity!", "infi", "nan", "0x1.8p1",
                            "99999999999", "-99999999999999999999", "abc def", "]-a^", "%5"};
    const char *integers[] = {"%d%n", "%i%n", "%x%n", "%o%n", "%u%n", "%2d%n", "%%%d%n", "%*d%d%n"};
    const char *texts[] = {"%s%n", "%2s%n", "%3c%n", "%[a-c]%n", "%[^ ]%n", "%[]^-]%n", " %c%n"};
    for (int i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        printf("\"%s\":", inputs[i]);
        for (int f = 0; f < 8; f++) {
            int value = -1, used = -1, result = sscanf(inputs[i], integers[f], &value, &used);
            printf(" %d/%d/%d", result, value, used);
        }
        for (int f = 0; f < 7; f++) {
            char text[32] = "";
            int used = -1, result = sscanf(inputs[i], texts[f], text, &used);
            printf(" %d/%s/%d", result, text, used);
        }
        float narrow = -1;
        double value = -1;
        long double wide = -1;
        int used = -1, result = sscanf(inputs[i], "%lf%n", &value, &used);
        sscanf(inputs[i], "%3f", &narrow);
        sscanf(inputs[i], "%Lg", &wide);
        printf(" %d/%g/%d %g %Lg\n", result, value, used, narrow, wide);
    }
    signed char tiny;
    short small;
    long long large;
    size_t size;
    void *pointer;
    char *word;
    int first, second;
    printf("%d ", sscanf("300 70000 -5000000000 7 0xbeef word", "%hhd %hd %lld %zu %p %ms", &tiny,
                         &small, &large, &size, &pointer, &word));
    printf("%d %d %lld %zu %p %s\n", tiny, small, large, size, pointer, word);
    free(word);
    printf("%d ", sscanf("1, 2", "%2$d,%1$d", &first, &second));
    printf("%d %d\n", first, second);
    printf("%d %d\n", sscanf("5", "%d %d", &first, &second), sscanf("a", "b%d", &first));
}
