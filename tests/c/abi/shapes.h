/* Every shape has the members `first` and `last`, and is classified in a way of its own. */
#define SHAPES(X)                                                          \
    X(bytes, struct { char first, middle, last; })                         \
    X(ints, struct { int first, middle, last; })                           \
    X(floats, struct { float first, middle, last; })                       \
    X(doubles, struct { double first, last; })                             \
    X(float_and_int, struct { float first; int last; })                    \
    X(double_and_char, struct { double first; char last; })                \
    X(short_and_double, struct { short first; double last; })              \
    X(bits, struct { float first; long long last : 20; })                  \
    X(overlaid, union { struct { float first, last; }; int whole; })       \
    X(packed, struct __attribute__((packed)) { char first; int last; })    \
    X(extended, struct { long double first; char last; })                  \
    X(large, struct { long first, middle[20], last; })

#ifdef __i386__
#define STDCALL __attribute__((stdcall))
#define FASTCALL __attribute__((fastcall))
#else
#define STDCALL
#define FASTCALL
#endif

/* Each adds its other arguments to `last`. */
#define DECLARE(name, ...)                                                           \
    typedef __VA_ARGS__ name;                                                        \
    name name##_early(char a, name it, float b);                                     \
    name STDCALL name##_late(int a, int b, int c, int d, int e, name it, short f);   \
    name FASTCALL name##_fast(int a, name it, int b);                                \
    name name##_unnamed(int a, ...);
SHAPES(DECLARE)
