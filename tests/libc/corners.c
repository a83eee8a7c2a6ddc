// Devices by name, and the rarer settings of errno and of dates.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static long result;
#define SHOW(call) (errno = 0, result = (call), printf("%s = %ld, %d\n", #call, result, errno))

int main(void) {
    struct stat status;
    double real;
    SHOW(access("/dev/null", F_OK));
    SHOW(access("/tmp", W_OK));
    SHOW(stat("/tmp", &status) == 0 && S_ISDIR(status.st_mode));
    SHOW(isatty(99));
    SHOW(sscanf("1e999", "%lf", &real));
    SHOW(ilogb(0));
    union { unsigned long long bits; double real; } nan = {0x7ff0000000000001};
    nan.real = sin(nan.real);
    printf("%llx\n", nan.bits);
    FILE *file = tmpfile();
    SHOW(fseek(file, 0, 7));
    fclose(file);

    char text[40];
    struct tm date = {.tm_year = 124, .tm_mon = 1, .tm_mday = 30, .tm_isdst = 1};
    setenv("TZ", "UTC", 1);
    printf("%ld\n", (long)mktime(&date));
    strftime(text, sizeof text, "%#b %#p %^a %d %H", &date);
    puts(text);

    printf("%d\n", freopen("/dev/stdin", "r", stdin) == stdin);
    printf("%d\n", freopen("/dev/stdout", "w", stdout) == stdout);
    printf("%d\n", fileno(stdout));
}
