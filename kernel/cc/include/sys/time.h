// The time of day.
#include <bits/size.h>
#include <bits/time.h>
#pragma extensions
struct timezone { int tz_minuteswest, tz_dsttime; };
int gettimeofday(struct timeval *now, void *zone);
