// Wide characters, in the "C" locale and in UTF-8.
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

int main(void) {
    wchar_t wide[32], one;
    char bytes[32];
    printf("%s %zu\n", setlocale(LC_ALL, NULL), MB_CUR_MAX);
    printf(" %d\n", printf("%ls %lc", L"plain", L'栈'));
    printf("%s %d\n", setlocale(LC_ALL, "C.UTF-8"), setlocale(LC_ALL, "no such") == NULL);
    printf("[%ls] [%8ls] [%.4ls] %lc\n", L"栈帧", L"栈帧", L"栈帧", L'é');
    printf("%zu %zu\n", mbstowcs(wide, "aé栈", 32), mbstowcs(NULL, "\xff", 0));
    printf("%zu %s\n", wcstombs(bytes, wide, sizeof bytes), bytes);
    printf("%d %d %d\n", mbtowc(&one, "栈", 3), mblen("é", 1), wctomb(bytes, L'帧'));
    wcscat(wcscpy(wide, L"call "), L"stack");
    printf("%zu %d %ls %ls\n", wcslen(wide), wcscmp(wide, L"call") > 0, wcschr(wide, L's'), wcsstr(wide, L"ll"));
    printf("%d ", swprintf(wide, 32, L"%3ls|%d|%s|%lc", L"栈", 7, "é", one));
    printf("%ls %d %ld\n", wide, swprintf(wide + 16, 3, L"%d", 12345), wcstol(L" -42", NULL, 10));
    printf("%d %d %lc\n", !!iswalpha(L'é'), !!iswdigit(L'x'), towupper(L'é'));
    printf("%d ", swscanf(L"12 栈", L"%*d %lc", &one));
    printf("%lc\n", one);
    sscanf("栈帧 x", "%ls", wide);
    printf("%zu %s\n", wcslen(wide), localeconv()->decimal_point);
}
