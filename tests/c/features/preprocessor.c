// Macro expansion, checked by turning each result into a string.
#include <assert.h>
#include <string.h>

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define EXPECT(text, ...) assert(strcmp(EXPANDED(__VA_ARGS__), text) == 0)

#define EMPTY
#define SAME(x) x
#define JOIN(a, b) a ## b
#define JOIN3(a, b, c) a ## b ## c
#define JOIN_EXPANDED(a, b) JOIN(a, b)
#define ONE 1
#define self self + 1
#define ping pong
#define pong ping
#define times(a) a*next
#define next(a) times(a)
#define OPEN SAME(
#define LATER(f) f EMPTY
#define CALL(f, ...) f(0, ## __VA_ARGS__)
#define NAMED(first, rest...) [rest]
#define OPTIONAL(a, ...) a __VA_OPT__(, __VA_ARGS__ end)
#define PASTE_OPTIONAL(a, ...) a ## __VA_OPT__(tail)
#define THIRD(a, b, c, ...) c
#define COUNT(...) THIRD(__VA_ARGS__, 2, 1, 0)
#define NO_ARGUMENTS() 7
#define SPACED (x)
#define HASHES # ## #
#define MINUS -
#define LINE __LINE__
#define SPL\
ICED 1\
2
%:define DIGRAPH(a, b) a %:%: b
#
# /* a comment
     in a directive */ define AFTER_COMMENT 3

#if -1 < 0u || !(-1 < 0) || 0xffffffff < 1 || (2 || 1 / 0) != 1 || (0 ? 1 / 0 : 0)
#error arithmetic
#elif defined ONE && defined(SAME) && !defined NOTHING && NOTHING == 0 && 'a' == 97 && '\377' < 0
#  if 0
#    garbage ' that is skipped
#    if 1 / 0
#    else
#    endif
#  elif (1 ? -1 : 0u) > 0 && 1 << 62 > 0 && -7 / 2 == -3 && (1, 2) == 2
#    define CONDITIONS 1
#  endif
#elif 1 / 0
#endif

#define HAS_ONE defined(ONE)
#define HEADER <limits.h>
#include HEADER
#if !HAS_ONE || !__has_include(<stdio.h>) || __has_include("none.h") || UINT_MAX != 4294967295
#error operators
#endif

#pragma push_macro("ONE")
#undef ONE
#define ONE 2
int inner = ONE;
#pragma pop_macro("ONE")

int main(void) <%
    int digraphs<:2:> = <% 1, 2 %>;
    assert(digraphs<:1:> == 2 && CONDITIONS && inner == 2 && ONE == 1);
    EXPECT("self + 1", self);
    EXPECT("self + 1", SAME(SAME(self)));
    EXPECT("ping pong", ping pong);
    EXPECT("2*9*next", times(2)(9));
    EXPECT("SAME", SAME(SAME));
    EXPECT("SAME(1)", SAME(SAME)(1));
    EXPECT("ONEONE 11", JOIN(ONE, ONE) JOIN_EXPANDED(ONE, ONE));
    EXPECT("1", JOIN(O, NE));
    EXPECT("[a] [b] [] [ac] [c]", [JOIN(a, )] [JOIN(, b)] [JOIN(, )] [JOIN3(a, , c)] [JOIN3(, , c)]);
    EXPECT("a bc d", JOIN(a b, c d));
    EXPECT("<<= 1.5e+3 L\"w\"", JOIN(<<, =) JOIN3(1.5e, +, 3) JOIN(L, "w"));
    EXPECT("f(0) f(0, 1, 2)", CALL(f) CALL(f, 1, 2));
    EXPECT("[] [2, 3]", NAMED(1) NAMED(1, 2, 3));
    EXPECT("1 , 2 end", OPTIONAL(1, 2));
    EXPECT("1", OPTIONAL(1, EMPTY));
    EXPECT("a atail", PASTE_OPTIONAL(a) PASTE_OPTIONAL(a, 1));
    EXPECT("1 2", COUNT((a, b)) COUNT(a, b));
    EXPECT("7 NO_ARGUMENTS", NO_ARGUMENTS( ) NO_ARGUMENTS);
    EXPECT("(x) ## 12 xy 3", SPACED HASHES SPLICED DIGRAPH(x, y) AFTER_COMMENT);
    EXPECT("a b", a EMPTY b);
    EXPECT("(a b)", (a EMPTY/**/b));
    EXPECT("[ x]", [ SAME()x]);
    EXPECT("a +", a SAME(EMPTY)+);
    assert(strcmp(TEXT(  "a\n"   '\''  b
        c ), "\"a\\n\" '\\'' b c") == 0);
    assert(strcmp(TEXT(), "") == 0 && strcmp(TEXT(\n), "\n") == 0);
    int opened = OPEN 5);
    assert(opened == 5);
    assert(SAME(LATER(NO_ARGUMENTS)()) == 7);
    int three = 3;
    assert(-MINUS three == 3 && three == 3);
    int chosen = SAME(
#ifdef ONE
        1
#else
        2
#endif
    );
    assert(chosen == 1 && __COUNTER__ == 0 && __COUNTER__ == 1);
#line 500 "other.c"
    assert(LINE == 500 && strcmp(__FILE__, "other.c") == 0);
    _Pragma("GCC diagnostic push") return 0;
%>
