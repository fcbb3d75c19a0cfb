// Math, and the bit operations of the boxes: mostly one instruction of the processor, or one call of the C library.
#include <math.h>

#include "native/intrinsics/intrinsics.h"

// Each takes its arguments as x and y, which lie `distance` slots apart.
#define INTEGRAL(name, Type, distance, expression)                                       \
    INTRINSIC(name, EFFECTS_NONE) {                                                      \
        UNUSED Type x = (Type)argument(call, 0).i, y = (Type)argument(call, distance).i; \
        return give_long(call, expression);                                              \
    }

#define REAL(name, expression)                                          \
    INTRINSIC(real_##name, EFFECTS_NONE) {                              \
        UNUSED double x = argument(call, 0).d, y = argument(call, 2).d; \
        return give_double(call, expression);                           \
    }

INTEGRAL(min_int, int32_t, 1, MIN(x, y))
INTEGRAL(max_int, int32_t, 1, MAX(x, y))
INTEGRAL(abs_int, int32_t, 1, x < 0 ? -x : x)
INTEGRAL(compare_int, int32_t, 1, (x > y) - (x < y))
INTEGRAL(min_long, int64_t, 2, MIN(x, y))
INTEGRAL(max_long, int64_t, 2, MAX(x, y))
INTEGRAL(abs_long, int64_t, 2, x < 0 ? -x : x)
INTEGRAL(compare_long, int64_t, 2, (x > y) - (x < y))
INTEGRAL(multiply_high, int64_t, 2, (int64_t)((__int128)x *y >> 64))
INTEGRAL(multiply_high_unsigned, uint64_t, 2, (int64_t)((unsigned __int128)x *y >> 64))

INTEGRAL(bit_count_int, uint32_t, 1, __builtin_popcount(x))
INTEGRAL(leading_zeros_int, uint32_t, 1, x ? __builtin_clz(x) : 32)
INTEGRAL(trailing_zeros_int, uint32_t, 1, x ? __builtin_ctz(x) : 32)
INTEGRAL(reverse_bytes_int, uint32_t, 1, (int32_t)__builtin_bswap32(x))
INTEGRAL(rotate_left_int, uint32_t, 1, (int32_t)(x << (y & 31) | x >> (-y & 31)))
INTEGRAL(rotate_right_int, uint32_t, 1, (int32_t)(x >> (y & 31) | x << (-y & 31)))
INTEGRAL(bit_count_long, uint64_t, 2, __builtin_popcountl(x))
INTEGRAL(leading_zeros_long, uint64_t, 2, x ? __builtin_clzl(x) : 64)
INTEGRAL(trailing_zeros_long, uint64_t, 2, x ? __builtin_ctzl(x) : 64)
INTEGRAL(reverse_bytes_long, uint64_t, 2, (int64_t)__builtin_bswap64(x))
INTEGRAL(rotate_left_long, uint64_t, 2, (int64_t)(x << (y & 63) | x >> (-y & 63)))
INTEGRAL(rotate_right_long, uint64_t, 2, (int64_t)(x >> (y & 63) | x << (-y & 63)))

// A slot holds a float or a double as its bits.
INTEGRAL(same_32_bits, int32_t, 1, x)
INTEGRAL(same_64_bits, int64_t, 2, x)

REAL(abs, fabs(x))
REAL(sqrt, sqrt(x))
REAL(floor, floor(x))
REAL(ceil, ceil(x))
REAL(rint, rint(x))
REAL(fma, fma(x, y, argument(call, 4).d))

// Math allows these an error of one ulp, which the C library keeps within. StrictMath's stay the JDK's own.
REAL(exp, exp(x))
REAL(log, log(x))

// An angle is first reduced by a multiple of pi/2. The nearer it lies to one, the more digits cancel, and for a large
// angle the C library keeps too few: it can be hundreds of ulps off. Those are left to the real method.
#define LARGEST_QUICK_ANGLE 1e8

#define TRIGONOMETRIC(name)                                                 \
    INTRINSIC(real_##name, EFFECTS_NONE) {                                  \
        double x = argument(call, 0).d;                                     \
        return fabs(x) < LARGEST_QUICK_ANGLE && give_double(call, name(x)); \
    }

TRIGONOMETRIC(sin)
TRIGONOMETRIC(cos)
TRIGONOMETRIC(tan)

// Programs count on a square, a square root and a reciprocal being rounded correctly, as StrictMath's are, and the C
// library's pow can miss that by one ulp. It also makes 1 of a power of 1 or -1 where Java makes NaN.
INTRINSIC(real_pow, EFFECTS_NONE) {
    double x = argument(call, 0).d, y = argument(call, 2).d;
    if (y == 2) return give_double(call, x * x);
    if (y == -1) return give_double(call, 1 / x);
    if (y == 0.5 && x > 0) return give_double(call, sqrt(x));
    return isfinite(y) && !isnan(x) && give_double(call, pow(x, y));
}

INTRINSIC(float_fma, EFFECTS_NONE) {
    return give_float(call, fmaf(argument(call, 0).f, argument(call, 1).f, argument(call, 2).f));
}

// The real methods decide between zeros of different signs, and about NaN.
INTRINSIC(real_min, EFFECTS_NONE) {
    double x = argument(call, 0).d, y = argument(call, 2).d;
    return islessgreater(x, y) && give_double(call, MIN(x, y));
}

INTRINSIC(real_max, EFFECTS_NONE) {
    double x = argument(call, 0).d, y = argument(call, 2).d;
    return islessgreater(x, y) && give_double(call, MAX(x, y));
}

const IntrinsicRow math_intrinsics[] = {
    {"java/lang/Math", "min", "(II)I", min_int},
    {"java/lang/Math", "max", "(II)I", max_int},
    {"java/lang/Math", "abs", "(I)I", abs_int},
    {"java/lang/Math", "min", "(JJ)J", min_long},
    {"java/lang/Math", "max", "(JJ)J", max_long},
    {"java/lang/Math", "abs", "(J)J", abs_long},
    {"java/lang/Math", "multiplyHigh", "(JJ)J", multiply_high},
    {"java/lang/Math", "unsignedMultiplyHigh", "(JJ)J", multiply_high_unsigned},
    {"java/lang/Math", "min", "(DD)D", real_min},
    {"java/lang/Math", "max", "(DD)D", real_max},
    {"java/lang/Math", "abs", "(D)D", real_abs},
    {"java/lang/Math", "sqrt", "(D)D", real_sqrt},
    {"java/lang/StrictMath", "sqrt", "(D)D", real_sqrt},
    {"java/lang/Math", "floor", "(D)D", real_floor},
    {"java/lang/Math", "ceil", "(D)D", real_ceil},
    {"java/lang/Math", "rint", "(D)D", real_rint},
    {"java/lang/Math", "fma", "(DDD)D", real_fma},
    {"java/lang/Math", "fma", "(FFF)F", float_fma},
    {"java/lang/Math", "sin", "(D)D", real_sin},
    {"java/lang/Math", "cos", "(D)D", real_cos},
    {"java/lang/Math", "tan", "(D)D", real_tan},
    {"java/lang/Math", "exp", "(D)D", real_exp},
    {"java/lang/Math", "log", "(D)D", real_log},
    {"java/lang/Math", "pow", "(DD)D", real_pow},
    {"java/lang/Integer", "compare", "(II)I", compare_int},
    {"java/lang/Integer", "bitCount", NULL, bit_count_int},
    {"java/lang/Integer", "numberOfLeadingZeros", NULL, leading_zeros_int},
    {"java/lang/Integer", "numberOfTrailingZeros", NULL, trailing_zeros_int},
    {"java/lang/Integer", "reverseBytes", NULL, reverse_bytes_int},
    {"java/lang/Integer", "rotateLeft", NULL, rotate_left_int},
    {"java/lang/Integer", "rotateRight", NULL, rotate_right_int},
    {"java/lang/Long", "compare", "(JJ)I", compare_long},
    {"java/lang/Long", "bitCount", NULL, bit_count_long},
    {"java/lang/Long", "numberOfLeadingZeros", NULL, leading_zeros_long},
    {"java/lang/Long", "numberOfTrailingZeros", NULL, trailing_zeros_long},
    {"java/lang/Long", "reverseBytes", NULL, reverse_bytes_long},
    {"java/lang/Long", "rotateLeft", NULL, rotate_left_long},
    {"java/lang/Long", "rotateRight", NULL, rotate_right_long},
    {"java/lang/Float", "floatToRawIntBits", NULL, same_32_bits},
    {"java/lang/Float", "intBitsToFloat", NULL, same_32_bits},
    {"java/lang/Double", "doubleToRawLongBits", NULL, same_64_bits},
    {"java/lang/Double", "longBitsToDouble", NULL, same_64_bits},
    {0},
};
