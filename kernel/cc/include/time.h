// Dates and times, by a virtual clock.
#include <bits/size.h>
#include <bits/time.h>
#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};
clock_t clock(void);
time_t time(time_t *now);
double difftime(time_t later, time_t earlier);
time_t mktime(struct tm *date);
struct tm *gmtime(const time_t *moment);
struct tm *localtime(const time_t *moment);
char *asctime(const struct tm *date);
char *ctime(const time_t *moment);
size_t strftime(char *buffer, size_t size, const char *format, const struct tm *date);
int timespec_get(struct timespec *now, int base);
#pragma extensions
int clock_gettime(clockid_t clock, struct timespec *now);
int nanosleep(const struct timespec *duration, struct timespec *left);
struct tm *gmtime_r(const time_t *moment, struct tm *date);
struct tm *localtime_r(const time_t *moment, struct tm *date);
time_t timegm(struct tm *date);
