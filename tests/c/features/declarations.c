// Declarations that are hard to read: scopes of typedef names, tags, linkage and old forms.
#include <assert.h>
#define IS(value, type) _Generic((value), type: 1, default: 0)

typedef int T, *P, A[2], F(int), Open[];
long typedef unsigned int U;
typedef int T;
F twice, *pointer = twice;
int twice(int T) { return 2 * T; }
int (*choose(int which))(int) { return which ? twice : 0; }
int (*(*table[1])(int))(int) = {choose};
int ((parenthesized))(int (x), int (T), int (*)[3]);
int parenthesized(int x, int (*f)(T), int (*row)[3]) { return f(x) + (*row)[2]; }
int (*row(void))[3] { static int r[3] = {1, 2, 3}; return &r; }
const A constant = {1, 2};
Open one = {1}, three = {1, 2, 3};
int tentative, tentative, tentative = 4, tentative;
extern int completed[];
int completed[3], lone[];
static int hidden;
extern int hidden;
static int internal(void);
int internal(void) { return 5; }
struct later late;
struct later { int a, b; };
implicit = 7, *implicit_pointer;
static implicit_function(a, b) { return a - b; }
double old(c, f, s) float f; char c, *s; { return c + f + *s; }
int promised(int, double);
int promised(c, f) char c; float f; { return c + f; }
float exact(float);
float exact(f) float f; { return f; }
int tag_in_list(struct only_here { int x; } *p, enum { INSIDE = 3 } e) { return sizeof *p + INSIDE; }
int qualified(int a[const static 2], int f(int), int n, int b[n][*]);
int unnamed(int, int second) { return second; }
extern inline int inlined(void) { return 1; }
static inline int never_used(void) { extern int missing; return missing; }
int renamed(int) __asm__("twice");
int aliased(int) __attribute__((alias("twice")));
__attribute__((unused)) static int __attribute__((aligned(32))) aligned __attribute__((unused)) = 1;
void (__attribute__((noreturn)) *attributed)(void);
;

int shadow(void) {
    T T = sizeof(T);
    { typedef char T; T c; assert(sizeof c == 1); }
    for (int P = 0; P < 1; P++) assert(P * T == 0);
    P p = &T;
    struct names { int P; P A; unsigned F : 2; const U : 3; } s = {1, p};
    enum { U = sizeof(U) };
    goto A;
A:  return *s.A + (U) - U;
}

int main(void) {
    assert(table[0](1)(4) == 8 && (***pointer)(1) == 2 && (&twice)(2) == 4);
    assert(parenthesized(1, twice, row()) == 5 && shadow() == 4);
    assert(IS(&constant[0], const int *) && sizeof three == 3 * sizeof one);
    assert(tentative == 4 && sizeof completed == 12 && lone[0] == 0 && late.b == 0);
    assert(implicit == 7 && implicit_function(3, 1) == 2 && old(1, 0.5, "\2") == 3.5);
    assert(promised(257, 1.5) == 2 && exact(1.5f) == 1.5f && internal() == 5);
    assert(tag_in_list(0, 0) == 7 && unnamed(1, 2) == 2 && inlined());
    assert(renamed(2) == 4 && aliased(3) == 6 && (long)&aligned % 32 == 0);
    int tentative = 1;
    { extern int tentative; assert(tentative == 4); }
    { struct later; struct later *p; struct later { char c; }; assert(sizeof *p == 1); }
    if (sizeof(struct later { char c; }) == 1) assert(sizeof(struct later) == 1);
    assert(sizeof(struct later) == 8);
    while (sizeof(enum { T }) == 0) {}
    T still_a_type = 0;
    __typeof__(still_a_type) copy = 2, *at = &copy;
    typeof(int[2]) pair;
    __auto_type inferred = pair;
    assert(*at == 2 && sizeof pair == 8 && IS(inferred, int *) && defined_below() == 3);
    switch (copy) { int skipped; case 2: skipped = 1; int after_label = skipped; default: }
    return hidden;
}

int defined_below(void) { return 3; }
