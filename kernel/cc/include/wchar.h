// Wide strings.
#include <bits/size.h>
#include <bits/file.h>
#include <bits/wchar.h>
#define WEOF 0xffffffffU
#define WCHAR_MIN (-2147483647 - 1)
#define WCHAR_MAX 2147483647
typedef unsigned int wint_t;
typedef struct { int __state[2]; } mbstate_t;
size_t wcslen(const wchar_t *text);
wchar_t *wcscpy(wchar_t *to, const wchar_t *from);
wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count);
wchar_t *wcscat(wchar_t *to, const wchar_t *from);
int wcscmp(const wchar_t *left, const wchar_t *right);
int wcsncmp(const wchar_t *left, const wchar_t *right, size_t count);
wchar_t *wcschr(const wchar_t *text, wchar_t character);
wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count);
wchar_t *wmemset(wchar_t *block, wchar_t character, size_t count);
int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count);
int wprintf(const wchar_t *format, ...);
int swprintf(wchar_t *buffer, size_t count, const wchar_t *format, ...);
wint_t putwchar(wchar_t character);
int wscanf(const wchar_t *format, ...);
int fwscanf(FILE *stream, const wchar_t *format, ...);
int swscanf(const wchar_t *text, const wchar_t *format, ...);
wint_t getwchar(void);
wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t count);
int wcscoll(const wchar_t *left, const wchar_t *right);
wchar_t *wcsrchr(const wchar_t *text, wchar_t character);
wchar_t *wcsstr(const wchar_t *text, const wchar_t *part);
wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set);
size_t wcsspn(const wchar_t *text, const wchar_t *set);
size_t wcscspn(const wchar_t *text, const wchar_t *set);
wchar_t *wcstok(wchar_t *text, const wchar_t *delimiters, wchar_t **rest);
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count);
wchar_t *wmemchr(const wchar_t *block, wchar_t character, size_t count);
long wcstol(const wchar_t *text, wchar_t **end, int base);
unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base);
long long wcstoll(const wchar_t *text, wchar_t **end, int base);
unsigned long long wcstoull(const wchar_t *text, wchar_t **end, int base);
float wcstof(const wchar_t *text, wchar_t **end);
double wcstod(const wchar_t *text, wchar_t **end);
long double wcstold(const wchar_t *text, wchar_t **end);
wint_t btowc(int byte);
int wctob(wint_t character);
int mbsinit(const mbstate_t *state);
size_t mbrlen(const char *text, size_t size, mbstate_t *state);
size_t mbrtowc(wchar_t *wide, const char *text, size_t size, mbstate_t *state);
size_t wcrtomb(char *text, wchar_t wide, mbstate_t *state);
int vwprintf(const wchar_t *format, __builtin_va_list arguments);
int vswprintf(wchar_t *buffer, size_t count, const wchar_t *format, __builtin_va_list arguments);
int fwprintf(FILE *stream, const wchar_t *format, ...);
int vfwprintf(FILE *stream, const wchar_t *format, __builtin_va_list arguments);
wint_t fputwc(wchar_t character, FILE *stream);
wint_t putwc(wchar_t character, FILE *stream);
int fputws(const wchar_t *text, FILE *stream);
wint_t fgetwc(FILE *stream);
wint_t getwc(FILE *stream);
wchar_t *fgetws(wchar_t *buffer, int count, FILE *stream);
#pragma extensions
wchar_t *wcsdup(const wchar_t *text);
size_t wcsnlen(const wchar_t *text, size_t count);
