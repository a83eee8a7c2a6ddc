// Designators, elided braces and overriding, for variables in memory and on the stack alike.
#include <assert.h>
#include <stddef.h>
#include <string.h>

struct point { int x, y; };
struct shape { char name[4]; struct point corners[2]; union { int id; char code[4]; }; int last; };
struct gaps { int a : 3, : 5, b : 4, : 0, c : 9; };
struct empty {};
union choice { char c; int i; struct point p; };

#define CASES(storage) \
    storage int grid[][2] = {1, 2, {3}, 4, [3][1] = 5, 6}; \
    assert(sizeof grid == 40 && grid[1][1] == 0 && grid[2][0] == 4 && grid[4][0] == 6); \
    storage struct shape flat = {"abc", 1, 2, 3, 4, 5, 6}; \
    assert(flat.corners[1].x == 3 && flat.id == 5 && flat.last == 6); \
    storage struct shape named = {.corners[0].y = 1, 2, 3, .code = "wxyz", 7, .name[1] = 'n', 'o'}; \
    assert(named.corners[1].y == 3 && named.code[3] == 'z' && named.last == 7 && named.name[2] == 'o'); \
    storage struct shape again = {"abc", {{1, 2}, {3, 4}}, .name[1] = 'X', .corners[1] = {9}, .corners[0].x = 8}; \
    assert(strcmp(again.name, "aXc") == 0 && again.corners[1].y == 0 && again.corners[0].y == 2); \
    storage struct shape shorter = {"abc", .name = "z"}; \
    assert(shorter.name[2] == 0); \
    storage union choice switched = {.p = {-1, -1}, .c = 1}, kept = {.p.x = 1, .p.y = 2}, first = {65}; \
    assert(switched.c == 1 && kept.p.x == 1 && kept.p.y == 2 && first.c == 65); \
    storage union choice unions[] = {1, 2, [3].p.y = 4, 5}; \
    assert(sizeof unions / sizeof *unions == 5 && unions[1].c == 2 && unions[4].c == 5); \
    storage struct gaps gaps = {-1, 7, 300, .a = 2}; \
    assert(gaps.a == 2 && gaps.b == 7 && gaps.c == -212); \
    storage int ranges[] = {[1 ... 4] = 7, 8, [2] = 0, [0] 1}; \
    assert(sizeof ranges == 24 && ranges[0] == 1 && ranges[2] == 0 && ranges[4] == 7 && ranges[5] == 8); \
    storage struct point rows[2][3] = {[0 ... 1][1 ... 2].y = 3, [0][0] = {y: 1}}; \
    assert(rows[1][2].y == 3 && rows[0][1].y == 3 && rows[1][0].y == 0 && rows[0][0].y == 1); \
    storage char words[][4] = {"one", {"two"}, {'s'}, "four"}, braced[] = {"ab"}, parenthesized[] = ("ab"); \
    assert(sizeof words == 16 && words[3][3] == 'r' && sizeof braced == 3 && sizeof parenthesized == 3); \
    storage const char *pointers[] = {"a", "b",}, *scalar = {"c"}; \
    assert(*pointers[1] == 'b' && *scalar == 'c'); \
    storage wchar_t wide[4] = L"é"; \
    assert(wide[0] == 0xe9 && wide[3] == 0); \
    storage struct { struct empty e; int n, none[0], m; } hollow = {{}, 1, {}, 2}, zero = {}; \
    assert(hollow.n == 1 && hollow.m == 2 && zero.m == 0); \
    storage struct point copied[] = {(struct point){1, 2}, 3, 4}; \
    assert(copied[0].y == 2 && copied[1].x == 3); \
    storage struct link { struct link *next; } self = {&self}; \
    assert(self.next == &self);

void on_stack(void) { CASES(auto) }
void in_memory(void) { CASES(static) }

struct flexible { int count; short items[]; } flexible = {2, {5, 6}}, elided = {1, 7};
struct text { char size, letters[]; } text = {2, "hi"};
int after = 9, *literal = (int[]){1, 2, 3};
struct list { int value; struct list *next; } *list = &(struct list){1, &(struct list){2}};
int from_literal[] = (int[]){4, 5};

int main(void) {
    on_stack();
    in_memory();
    assert(flexible.items[1] == 6 && elided.items[0] == 7 && strcmp(text.letters, "hi") == 0);
    assert(after == 9 && literal[2] == 3 && list->next->value == 2 && from_literal[1] == 5);
    int calls = 0, once[3] = {[0 ... 2] = ++calls};
    assert(calls == 1 && once[2] == 1);
    struct point p = {1, 2};
    struct shape mixed = {"", p, p, 3}, changed = {.corners[0] = p, .corners[0].y = 5};
    assert(mixed.corners[1].y == 2 && mixed.id == 3 && changed.corners[0].y == 5);
    assert(changed.corners[0].x == 0);
    for (int i = 0; i < 2; i++) assert(((int[2]){i})[1]++ == 0);
    assert(((union choice)p).p.y == 2 && (sizeof (char[]){1, 2, 3}) == 3);
    return 0;
}
