/* Every way out of a scope calls the cleanups of its variables, latest first. */
#include <stdlib.h>
#include <string.h>

#include "check.h"

#define NOTED __attribute__((cleanup(note)))
#define LEFT(expected) (CHECK(strcmp(left, expected) == 0), left[0] = 0)

static char left[64];

static void note(char *letter) {
    strncat(left, letter, 1);
    *letter = '?';
}

static void release(void *pointer) { free(*(void **)pointer); }

struct pair { int first, second; };

static int returns(int early) {
    NOTED char a = 'a';
    if (early) {
        char NOTED b = 'b', c = 'c';
        return b + c;
    }
    char d NOTED = 'd', plain = 'x';
    return d + plain;
}

static struct pair returns_a_struct(void) {
    __attribute__((cleanup(release))) struct pair *made = malloc(sizeof *made);
    *made = (struct pair){1, 2};
    return *made;
}

static void returns_nothing(int early) {
    NOTED char a = 'a';
    if (early) return;
    a = 'z';
}

static void loops(void) {
    for (NOTED char i = '0'; i < '5'; i++) {
        NOTED char body = 'b';
        if (i == '0') continue;
        switch (i) {
        case '1': {
            NOTED char inner = 'i';
            break;
        }
        case '2': {
            NOTED char inner = 'j';
            continue;
        }
        }
        if (i == '3') break;
    }
}

static void jumps(void) {
    int passes = 0;
    NOTED char outer = 'o';
again:;
    NOTED char repeated = '0' + passes;
    if (++passes < 3) goto again;
    {
        NOTED char a = 'a';
        if (passes) goto inside;
        a = 'x';
        if (!passes) {
        inside:;
            NOTED char b = 'b';
            goto done;
        }
    }
done:
    outer = 'p';
}

int main(void) {
    CHECK(returns(1) == 'b' + 'c');
    LEFT("cba");
    CHECK(returns(0) == 'd' + 'x');
    LEFT("da");
    CHECK(returns_a_struct().second == 2);
    returns_nothing(1);
    returns_nothing(0);
    LEFT("az");
    loops();
    LEFT("bibjbb3");
    jumps();
    LEFT("01ba2p");
    CHECK(({ NOTED char a = 'a'; a; }) == 'a');
    ({ NOTED __auto_type a = (char)'a'; (void)(a = 'b'); });
    LEFT("ab");
    return failures;
}
