// The calendar, and a clock that only goes forwards.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    setenv("TZ", "UTC", 1);
    time_t moments[] = {0, -1, 951782400, 1104537599, 1230768000, 1262476800, 2147483647, -2000000000};
    char text[300];
    for (int i = 0; i < 8; i++) {
        struct tm date = *gmtime(&moments[i]);
        strftime(text, sizeof text, "%a %A %b %B %c|%C %d %D %e %F %g %G %H %I %j %m %M %p %r %R "
                 "%S %T %u %U %V %w %W %x %X %y %Y %z %Z %% %-d %_m %^a %5Y %q", &date);
        printf("%s\n%s%s", text, asctime(&date), localtime(&moments[i])->tm_zone);
        date.tm_mon -= 14;
        date.tm_mday += 40;
        date.tm_sec = -61;
        printf(" %ld ", (long)mktime(&date));
        printf("%d %d %s", date.tm_wday, date.tm_yday, ctime(&moments[i]));
    }
    printf("%zu %g\n", strftime(text, 4, "%Y", gmtime(moments)), difftime(moments[2], moments[3]));

    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    clock_t start = clock();
    while (clock() == start)
        ;
    usleep(2000);
    clock_gettime(CLOCK_MONOTONIC, &after);
    double passed = after.tv_sec - before.tv_sec + (after.tv_nsec - before.tv_nsec) / 1e9;
    printf("%d %d\n", passed >= 0.002, time(NULL) > 1700000000);
}
