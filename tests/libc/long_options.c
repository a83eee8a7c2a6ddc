// getopt_long, and getopt's other orders.
#include <getopt.h>
#include <stdio.h>

static int verbose;
static const struct option options[] = {
    {"verbose", no_argument, &verbose, 7},   {"version", no_argument, NULL, 'V'},
    {"file", required_argument, NULL, 'f'},  {"filename", required_argument, NULL, 'f'},
    {"colour", optional_argument, NULL, 'c'}, {"col", no_argument, NULL, 300},
    {0},
};

static void parse(const char *letters, int count, char **arguments) {
    optind = verbose = 0;
    for (int letter, index = -1; (letter = getopt_long(count, arguments, letters, options, &index)) != -1;) {
        printf("%d=%s/%d/%d ", letter, optarg ? optarg : "-", optind, index);
        if (letter == '?' || letter == ':')
            printf("(%d) ", optopt);
    }
    for (int i = optind; i < count; i++)
        printf("[%s]", arguments[i]);
    printf(" %d\n", verbose);
}

#define PARSE(letters, ...) \
    parse(letters, sizeof(char *[]){__VA_ARGS__} / sizeof(char *), (char *[]){__VA_ARGS__})

int main(void) {
    PARSE("af:", "tool", "--verbose", "one", "--file", "x", "-af", "y", "--file=", "--fi=z", "two");
    PARSE("a", "tool", "--colour", "red", "--colo=blue", "--col", "--", "--version");
    PARSE("a", "tool", "--ver=1", "--nothing=2", "--version=3", "--co", "--file");
    PARSE(":a", "tool", "--nothing", "--filename");
    PARSE("-a", "tool", "one", "-a", "-", "--verb", "--", "two");
    PARSE("+a", "tool", "--vers", "stop", "--verbose");
}
