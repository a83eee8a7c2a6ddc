/* Attributes that order constructors, place variables and change types. */
#include <string.h>

#include "check.h"

static char order[8];

__attribute__((constructor)) static void last(void) { strcat(order, "c"); }
__attribute__((constructor(200))) static void second(void) { strcat(order, "b"); }
__attribute__((constructor(101))) static void first(void) { strcat(order, "a"); }

__attribute__((destructor(101))) static void ends_last(void) { puts("101"); }
__attribute__((destructor)) static void ends_first(void) { puts("no priority"); }
__attribute__((destructor(200))) static void ends_second(void) { puts("200"); }

static int started;
static void start(void) { started = 1; }
void (*starter)(void) __attribute__((section(".init_array"))) = start;

int counter __attribute__((section("counters")));

int main(void) {
    CHECK(strcmp(order, "abc") == 0);
    CHECK(started && ++counter == 1);
    CHECK(sizeof(int __attribute__((mode(HI)))) == 2);
    CHECK(_Alignof(int __attribute__((aligned(32)))) == 32);
    return failures;
}
