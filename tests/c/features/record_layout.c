// Padding, packing and bit-fields, as the ABI and gcc lay them out.
#include <stddef.h>
#define LAYOUT(size, align, ...) \
    _Static_assert(sizeof(__VA_ARGS__) == (size) && _Alignof(__VA_ARGS__) == (align), #__VA_ARGS__)
#define WORD sizeof(long)
#define PACKED __attribute__((packed))

LAYOUT(WORD + 8, WORD, struct { char c; double d; });
LAYOUT(0, 1, struct {});
LAYOUT(4, 4, struct { char c; int rest[]; });
LAYOUT(4, 4, struct { char c; int bits : 8; });
LAYOUT(2, 1, struct { char c; int : 8; });
LAYOUT(5, 1, struct { char c; int : 0; char d; });
LAYOUT(3, 1, struct { char a : 5, b : 5, c : 5; });
LAYOUT(WORD == 8 ? 16 : 12, WORD, struct { int i : 31; long long wide : 40; });
LAYOUT(4, 4, union { char c; int bits : 3; });
LAYOUT(2, 1, struct PACKED { char a : 5, b : 5, c : 5; });
LAYOUT(5, 1, struct { char c; int i; } PACKED);
LAYOUT(6, 2, struct { short s; int i PACKED; });
LAYOUT(8, 4, struct { char c; int i; } __attribute__((packed, aligned(4))));
LAYOUT(32, 16, struct { char c; _Alignas(16) char d; });
LAYOUT(16, 8, struct PACKED { char c; int i __attribute__((aligned(8))); });
typedef int Loose __attribute__((aligned(1)));
LAYOUT(5, 1, struct { char c; Loose i; });
#pragma pack(push, 2)
LAYOUT(10, 2, struct { char c; double d; });
LAYOUT(6, 2, struct { char c; int a : 30, b : 10; });
#pragma pack(pop)
LAYOUT(8, 4, struct { char c; int i; });
_Static_assert(__alignof__(double) == 8 && _Alignof(max_align_t) == 16, "");

int main(void) { return 0; }
