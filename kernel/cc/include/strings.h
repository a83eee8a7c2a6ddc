// The string functions from BSD.
#include <bits/size.h>
#pragma extensions
int strcasecmp(const char *left, const char *right);
int strncasecmp(const char *left, const char *right, size_t size);
void bzero(void *block, size_t size);
void bcopy(const void *from, void *to, size_t size);
int bcmp(const void *left, const void *right, size_t size);
char *index(const char *text, int character);
char *rindex(const char *text, int character);
int ffs(int bits);
int ffsl(long bits);
int ffsll(long long bits);
