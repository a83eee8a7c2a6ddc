// The functions that write a message on stderr, and may then exit.
#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static void last_words(void) { error(0, 0, "at exit, %.1f", 2.5); }

int main(void) {
    struct rlimit limit;
    printf("%d ", getrlimit(RLIMIT_STACK, &limit));
    printf("%d %d\n", limit.rlim_cur <= limit.rlim_max, getrlimit(99, &limit));
    errno = ENOENT;
    warn("cannot open %s", "marks");
    warn(NULL);
    warnx("%d is odd", 3);
    warnx(NULL);
    errno = ERANGE;
    perror("");
    error(0, EINVAL, "going on after %s", "this");
    atexit(last_words);
    errx(3, "giving %s", "up");
}
