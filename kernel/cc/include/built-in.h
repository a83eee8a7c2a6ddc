// What every program has without an #include, as under gcc.
#define __STDC__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_HOSTED__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_IEC_559__ 1
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __STACKBOOK__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __GNUC_STDC_INLINE__ 1
#define __VERSION__ "12.2.0"
#define __NO_INLINE__ 1
#define __linux__ 1
#define __linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define __ELF__ 1
#define __USER_LABEL_PREFIX__
// No clock may reach an output.
#define __DATE__ "Jan  1 2024"
#define __TIME__ "00:00:00"
#define __TIMESTAMP__ "Mon Jan  1 00:00:00 2024"
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ 1234
#define __FLOAT_WORD_ORDER__ 1234
#define __BIGGEST_ALIGNMENT__ 16
#define __CHAR_BIT__ 8
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 2147483647
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __WCHAR_MAX__ 2147483647
#define __INT_WIDTH__ 32
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_WCHAR_T__ 4
#define __SIZEOF_WINT_T__ 4
#define __WINT_TYPE__ unsigned int
#define __CHAR16_TYPE__ unsigned short
#define __CHAR32_TYPE__ unsigned int
#define __FLT_RADIX__ 2
#define __INT8_TYPE__ signed char
#define __UINT8_TYPE__ unsigned char
#define __INT_LEAST8_TYPE__ signed char
#define __UINT_LEAST8_TYPE__ unsigned char
#define __INT8_MAX__ 127
#define __UINT8_MAX__ 255
#define __INT16_TYPE__ short
#define __UINT16_TYPE__ unsigned short
#define __INT_LEAST16_TYPE__ short
#define __UINT_LEAST16_TYPE__ unsigned short
#define __INT16_MAX__ 32767
#define __UINT16_MAX__ 65535
#define __INT32_TYPE__ int
#define __UINT32_TYPE__ unsigned int
#define __INT_LEAST32_TYPE__ int
#define __UINT_LEAST32_TYPE__ unsigned int
#define __INT32_MAX__ 2147483647
#define __UINT32_MAX__ 4294967295U
#define __FLT_MANT_DIG__ 24
#define __FLT_DIG__ 6
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MAX_EXP__ 128
#define __FLT_MAX_10_EXP__ 38
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_MAX__ 3.40282346638528859811704183484516925e+38F
#define __FLT_MIN__ 1.17549435082228750796873653722224568e-38F
#define __FLT_EPSILON__ 1.1920928955078125e-7F
#define __FLT_DENORM_MIN__ 1.40129846432481707092372958328991613e-45F
#define __DBL_MANT_DIG__ 53
#define __DBL_DIG__ 15
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MAX_EXP__ 1024
#define __DBL_MAX_10_EXP__ 308
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_MAX__ 1.79769313486231570814527423731704357e+308
#define __DBL_MIN__ 2.22507385850720138309023271733240406e-308
#define __DBL_EPSILON__ 2.22044604925031308084726333618164062e-16
#define __DBL_DENORM_MIN__ 4.94065645841246544176568792868221372e-324
#define __LDBL_MANT_DIG__ 64
#define __LDBL_DIG__ 18
#define __LDBL_MIN_EXP__ (-16381)
#define __LDBL_MIN_10_EXP__ (-4931)
#define __LDBL_MAX_EXP__ 16384
#define __LDBL_MAX_10_EXP__ 4932
#define __LDBL_DECIMAL_DIG__ 21
#define __LDBL_MAX__ 1.18973149535723176502126385303097021e+4932L
#define __LDBL_MIN__ 3.36210314311209350626267781732175260e-4932L
#define __LDBL_EPSILON__ 1.08420217248550443400745280086994171e-19L
#define __LDBL_DENORM_MIN__ 3.64519953188247460252840593361941982e-4951L
#ifdef __x86_64__
#define __LONG_MAX__ 9223372036854775807L
#define __PTRDIFF_MAX__ 9223372036854775807L
#define __INTPTR_MAX__ 9223372036854775807L
#define __SIZE_MAX__ 18446744073709551615UL
#define __UINTPTR_MAX__ 18446744073709551615UL
#define __INTMAX_MAX__ 9223372036854775807L
#define __INT64_MAX__ 9223372036854775807L
#define __UINT64_MAX__ 18446744073709551615UL
#define __SIZEOF_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_LONG_DOUBLE__ 16
#define __FLT_EVAL_METHOD__ 0
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __WCHAR_TYPE__ int
#define __INTPTR_TYPE__ long
#define __UINTPTR_TYPE__ unsigned long
#define __INT64_TYPE__ long
#define __INT_LEAST64_TYPE__ long
#define __INTMAX_TYPE__ long
#define __UINT64_TYPE__ unsigned long
#define __UINT_LEAST64_TYPE__ unsigned long
#define __UINTMAX_TYPE__ unsigned long
#else
#define __LONG_MAX__ 2147483647L
#define __PTRDIFF_MAX__ 2147483647
#define __INTPTR_MAX__ 2147483647
#define __SIZE_MAX__ 4294967295U
#define __UINTPTR_MAX__ 4294967295U
#define __INTMAX_MAX__ 9223372036854775807LL
#define __INT64_MAX__ 9223372036854775807LL
#define __UINT64_MAX__ 18446744073709551615ULL
#define __SIZEOF_LONG__ 4
#define __SIZEOF_POINTER__ 4
#define __SIZEOF_SIZE_T__ 4
#define __SIZEOF_PTRDIFF_T__ 4
#define __SIZEOF_LONG_DOUBLE__ 12
#define __FLT_EVAL_METHOD__ 2
#define __SIZE_TYPE__ unsigned int
#define __PTRDIFF_TYPE__ int
#define __WCHAR_TYPE__ long
#define __INTPTR_TYPE__ int
#define __UINTPTR_TYPE__ unsigned int
#define __INT64_TYPE__ long long
#define __INT_LEAST64_TYPE__ long long
#define __INTMAX_TYPE__ long long
#define __UINT64_TYPE__ unsigned long long
#define __UINT_LEAST64_TYPE__ unsigned long long
#define __UINTMAX_TYPE__ unsigned long long
#endif
#ifdef __x86_64__
#define __x86_64__ 1
#define __x86_64 1
#define __amd64__ 1
#define __LP64__ 1
#define _LP64 1
typedef struct __va_list_tag {
    unsigned gp_offset, fp_offset;
    void *overflow_arg_area, *reg_save_area;
} __builtin_va_list[1];
#else
#define __i386__ 1
#define __i386 1
#define __ILP32__ 1
typedef char *__builtin_va_list;
#endif
#define __cdecl __attribute__((__cdecl__))
#define __stdcall __attribute__((__stdcall__))
#define __fastcall __attribute__((__fastcall__))
#define _cdecl __cdecl
#define _stdcall __stdcall
#define _fastcall __fastcall
#define __builtin_inff() ((float)__builtin_infl())
#define __builtin_inf() ((double)__builtin_infl())
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_val() __builtin_inf()
#define __builtin_huge_vall() __builtin_infl()
#define __builtin_nanf(text) ((float)__builtin_nanl(text))
#define __builtin_nan(text) ((double)__builtin_nanl(text))
#define __builtin_prefetch(address, ...) ((void)(address))
#define __builtin_assume_aligned(address, ...) ((void *)(address))
#define __builtin_extract_return_addr(address) ((void *)(address))
#define __builtin_expect_with_probability(value, hint, odds) __builtin_expect(value, hint)
#define __builtin_object_size(address, kind) ((kind) & 2 ? 0 : ~(__SIZE_TYPE__)0)
static int __builtin_popcount(unsigned bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}
static int __builtin_clz(unsigned bits) {
    int count = 8 * sizeof bits;
    for (; bits; bits >>= 1) count--;
    return count;
}
static int __builtin_ctz(unsigned bits) { return __builtin_popcount(~bits & (bits - 1)); }
static int __builtin_ffs(int bits) { return bits ? __builtin_ctz(bits) + 1 : 0; }
static int __builtin_parity(unsigned bits) { return __builtin_popcount(bits) & 1; }
static int __builtin_clrsb(int bits) { return __builtin_clz(bits < 0 ? ~bits : bits) - 1; }
static int __builtin_popcountl(unsigned long bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}
static int __builtin_clzl(unsigned long bits) {
    int count = 8 * sizeof bits;
    for (; bits; bits >>= 1) count--;
    return count;
}
static int __builtin_ctzl(unsigned long bits) { return __builtin_popcountl(~bits & (bits - 1)); }
static int __builtin_ffsl(long bits) { return bits ? __builtin_ctzl(bits) + 1 : 0; }
static int __builtin_parityl(unsigned long bits) { return __builtin_popcountl(bits) & 1; }
static int __builtin_clrsbl(long bits) { return __builtin_clzl(bits < 0 ? ~bits : bits) - 1; }
static int __builtin_popcountll(unsigned long long bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}
static int __builtin_clzll(unsigned long long bits) {
    int count = 8 * sizeof bits;
    for (; bits; bits >>= 1) count--;
    return count;
}
static int __builtin_ctzll(unsigned long long bits) { return __builtin_popcountll(~bits & (bits - 1)); }
static int __builtin_ffsll(long long bits) { return bits ? __builtin_ctzll(bits) + 1 : 0; }
static int __builtin_parityll(unsigned long long bits) { return __builtin_popcountll(bits) & 1; }
static int __builtin_clrsbll(long long bits) { return __builtin_clzll(bits < 0 ? ~bits : bits) - 1; }
static unsigned short __builtin_bswap16(unsigned short bits) { return bits << 8 | bits >> 8; }
static unsigned __builtin_bswap32(unsigned bits) {
    return (unsigned)__builtin_bswap16(bits) << 16 | __builtin_bswap16(bits >> 16);
}
#ifdef __x86_64__
static unsigned long __builtin_bswap64(unsigned long bits) {
    return (unsigned long)__builtin_bswap32(bits) << 32 | __builtin_bswap32(bits >> 32);
}
#else
static unsigned long long __builtin_bswap64(unsigned long long bits) {
    return (unsigned long long)__builtin_bswap32(bits) << 32 | __builtin_bswap32(bits >> 32);
}
#endif
// Works on signs and magnitudes, so that operands and result may have any integer types.
static _Bool __builtin_overflows(int operator, unsigned long long a, int a_is_signed,
        unsigned long long b, int b_is_signed, void *result, int size, int is_signed) {
    int a_negative = a_is_signed && a >> 63, b_negative = b_is_signed && b >> 63, negative, lost;
    unsigned long long magnitude, bits, most = ~0ULL >> (64 - 8 * size + is_signed);
    if (a_negative) a = -a;
    if (b_negative) b = -b;
    if (operator == '-') b_negative = !b_negative;
    if (operator == '*') {
        magnitude = a * b, negative = a_negative != b_negative, lost = a && magnitude / a != b;
    } else if (a_negative == b_negative) {
        magnitude = a + b, negative = a_negative, lost = magnitude < a;
    } else {
        magnitude = a > b ? a - b : b - a, negative = a > b ? a_negative : b_negative, lost = 0;
    }
    bits = negative ? -magnitude : magnitude;
    for (int byte = 0; result && byte < size; byte++) ((char *)result)[byte] = bits >> 8 * byte;
    return lost || magnitude > (!negative ? most : is_signed ? most + 1 : 0);
}
#define __builtin_is_signed(value) ((__typeof__(value))-1 < 0)
#define __builtin_overflows_in(operator, a, b, result, like) \
    __builtin_overflows(operator, (a), __builtin_is_signed(+(a)), (b), __builtin_is_signed(+(b)), \
        (result), sizeof(like), __builtin_is_signed(like))
#define __builtin_add_overflow(a, b, result) __builtin_overflows_in('+', a, b, result, *(result))
#define __builtin_add_overflow_p(a, b, like) __builtin_overflows_in('+', a, b, 0, like)
#define __builtin_sadd_overflow(a, b, result) __builtin_add_overflow((int)(a), (int)(b), result)
#define __builtin_saddl_overflow(a, b, result) __builtin_add_overflow((long)(a), (long)(b), result)
#define __builtin_saddll_overflow(a, b, result) __builtin_add_overflow((long long)(a), (long long)(b), result)
#define __builtin_uadd_overflow(a, b, result) __builtin_add_overflow((unsigned)(a), (unsigned)(b), result)
#define __builtin_uaddl_overflow(a, b, result) __builtin_add_overflow((unsigned long)(a), (unsigned long)(b), result)
#define __builtin_uaddll_overflow(a, b, result) __builtin_add_overflow((unsigned long long)(a), (unsigned long long)(b), result)
#define __builtin_sub_overflow(a, b, result) __builtin_overflows_in('-', a, b, result, *(result))
#define __builtin_sub_overflow_p(a, b, like) __builtin_overflows_in('-', a, b, 0, like)
#define __builtin_ssub_overflow(a, b, result) __builtin_sub_overflow((int)(a), (int)(b), result)
#define __builtin_ssubl_overflow(a, b, result) __builtin_sub_overflow((long)(a), (long)(b), result)
#define __builtin_ssubll_overflow(a, b, result) __builtin_sub_overflow((long long)(a), (long long)(b), result)
#define __builtin_usub_overflow(a, b, result) __builtin_sub_overflow((unsigned)(a), (unsigned)(b), result)
#define __builtin_usubl_overflow(a, b, result) __builtin_sub_overflow((unsigned long)(a), (unsigned long)(b), result)
#define __builtin_usubll_overflow(a, b, result) __builtin_sub_overflow((unsigned long long)(a), (unsigned long long)(b), result)
#define __builtin_mul_overflow(a, b, result) __builtin_overflows_in('*', a, b, result, *(result))
#define __builtin_mul_overflow_p(a, b, like) __builtin_overflows_in('*', a, b, 0, like)
#define __builtin_smul_overflow(a, b, result) __builtin_mul_overflow((int)(a), (int)(b), result)
#define __builtin_smull_overflow(a, b, result) __builtin_mul_overflow((long)(a), (long)(b), result)
#define __builtin_smulll_overflow(a, b, result) __builtin_mul_overflow((long long)(a), (long long)(b), result)
#define __builtin_umul_overflow(a, b, result) __builtin_mul_overflow((unsigned)(a), (unsigned)(b), result)
#define __builtin_umull_overflow(a, b, result) __builtin_mul_overflow((unsigned long)(a), (unsigned long)(b), result)
#define __builtin_umulll_overflow(a, b, result) __builtin_mul_overflow((unsigned long long)(a), (unsigned long long)(b), result)
static int __builtin_isnan(long double x) { return x != x; }
static int __builtin_isinf(long double x) { return (x == __builtin_infl()) - (x == -__builtin_infl()); }
static int __builtin_isfinite(long double x) { return x - x == 0; }
static int __builtin_signbit(long double x) { return ((unsigned char *)&x)[9] >> 7; }
static int __builtin_isunordered(long double x, long double y) { return x != x || y != y; }
static int __builtin_islessgreater(long double x, long double y) { return x < y || x > y; }
static int __builtin_classify(int nan, int infinite, int normal, int subnormal, int zero,
        long double x, long double least_normal) {
    if (x != x) return nan;
    if (x - x != 0) return infinite;
    return x == 0 ? zero : -least_normal < x && x < least_normal ? subnormal : normal;
}
#define __builtin_fpclassify(nan, infinite, normal, subnormal, zero, x) \
    __builtin_classify(nan, infinite, normal, subnormal, zero, (x), \
        _Generic((x), float: __FLT_MIN__, double: __DBL_MIN__, default: __LDBL_MIN__))
#define __builtin_isnormal(x) __builtin_fpclassify(0, 0, 1, 0, 0, x)
#define __builtin_isgreater(x, y) ((x) > (y))
#define __builtin_isgreaterequal(x, y) ((x) >= (y))
#define __builtin_isless(x, y) ((x) < (y))
#define __builtin_islessequal(x, y) ((x) <= (y))
#define __builtin_isinf_sign __builtin_isinf
#define __builtin_isnanf __builtin_isnan
#define __builtin_isnanl __builtin_isnan
#define __builtin_isinff __builtin_isinf
#define __builtin_isinfl __builtin_isinf
#define __builtin_signbitf __builtin_signbit
#define __builtin_signbitl __builtin_signbit
#define __builtin_LINE() __LINE__
#define __builtin_FILE() __FILE__
#define __builtin_FUNCTION() __func__
