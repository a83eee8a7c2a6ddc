// Environment variables, the arguments of main, and getopt.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

extern char **environ;

static void parse(const char *letters, int count, char **arguments) {
    optind = 0;
    for (int letter; (letter = getopt(count, arguments, letters)) != -1;)
        printf("%c=%s/%d ", letter, optarg ? optarg : "-", optind);
    for (int i = optind; i < count; i++)
        printf("[%s]", arguments[i]);
    putchar('\n');
}

#define PARSE(letters, ...) \
    parse(letters, sizeof(char *[]){__VA_ARGS__} / sizeof(char *), (char *[]){__VA_ARGS__})

int main(int argc, char **argv, char **envp) {
    printf("%d %d %d %d\n", argc, argv[argc] == NULL, envp == argv + argc + 1, envp == environ);
    printf("%d %d\n", getenv("PATH") != NULL, getenv("COLOUR") == NULL);
    setenv("COLOUR", "red", 0);
    setenv("COLOUR", "green", 0);
    puts(getenv("COLOUR"));
    putenv("COLOUR=blue");
    puts(getenv("COLOUR"));
    unsetenv("COLOUR");
    printf("%d %d\n", getenv("COLOUR") == NULL, setenv("A=B", "", 1));

    PARSE("ab:c::", "tool", "-ab", "one", "file", "-cx", "-c", "other", "-btwo", "--", "-a");
    PARSE("ab:", "tool", "-x", "-", "-b");
    PARSE(":b:", "tool", "first", "second", "-b");
    PARSE("+a", "tool", "-a", "stop", "-a");
}
