// The inner loops of BigInteger. A number is an array of 32-bit digits, the most significant first.
#include "native/intrinsics/intrinsics.h"
#include "native/intrinsics/libraries.h"
#include "vm/objects/objects.h"

// No thread can stop inside an intrinsic, and a multiplication's work is quadratic. So a long one is left to Java.
enum { MOST_DIGIT_PRODUCTS = 1 << 22 };

ALWAYS_INLINE uint32_t *digits_of(Object *array) { return array_elements(array); }

// Adds `factor` times the digits to as many of the sum's, and returns the carry.
static uint32_t add_product(uint32_t *sum, const uint32_t *digits, int64_t count, uint32_t factor) {
    uint64_t carry = 0;
    while (count-- > 0) {
        uint64_t total = (uint64_t)digits[count] * factor + sum[count] + carry;
        sum[count] = (uint32_t)total;
        carry = total >> 32;
    }
    return (uint32_t)carry;
}

static Object *try_new_digits(Call call, int64_t count) {
    return count <= INT32_MAX ? array_try_new(call.thread, class_primitive_array('I'), (int32_t)count) : NULL;
}

// Gives `result` the digits of x + y or x - y, and returns the carry, or -1 for a borrow. `y` is not the longer one.
ALWAYS_INLINE int64_t combine(uint32_t *result, Object *x, int64_t sign, Object *y) {
    int64_t carry = 0;
    for (int64_t i = array_length(x) - 1, j = array_length(y) - 1; i >= 0; i--, j--) {
        int64_t total = digits_of(x)[i] + (j >= 0 ? sign * digits_of(y)[j] : 0) + carry;
        result[i] = (uint32_t)total;
        carry = total >> 32;
    }
    return carry;
}

// A sum rarely needs one more digit, and is then left to the real method.
INTRINSIC(add, EFFECTS_READS) {
    Object *x = argument(call, 0).ref, *y = argument(call, 1).ref;
    if (!x || !y) return false;
    bool x_is_longer = array_length(x) >= array_length(y);
    Object *longer = x_is_longer ? x : y, *sum = try_new_digits(call, array_length(longer));
    return sum && combine(digits_of(sum), longer, 1, x_is_longer ? y : x) == 0 && give_ref(call, sum);
}

INTRINSIC(subtract, EFFECTS_READS) {
    Object *x = argument(call, 0).ref, *y = argument(call, 1).ref;
    Object *difference = x && y && array_length(x) >= array_length(y) ? try_new_digits(call, array_length(x)) : NULL;
    return difference && combine(digits_of(difference), x, -1, y) == 0 && give_ref(call, difference);
}

// (sum, digits, how far from the sum's end they end, count, factor)
INTRINSIC(multiply_and_add) {
    Object *sum = argument(call, 0).ref, *digits = argument(call, 1).ref;
    int64_t count = argument(call, 3).i, start = sum ? array_length(sum) - argument(call, 2).i - count : 0;
    if (!array_has_range(sum, start, count) || !array_has_range(digits, 0, count)) return false;
    uint32_t factor = (uint32_t)argument(call, 4).i;
    return give_int(call, (int32_t)add_product(digits_of(sum) + start, digits_of(digits), count, factor));
}

// ---- Products. GMP's digits, or limbs, have 64 bits, and the least significant comes first. ----

enum { FEWEST_GMP_DIGITS = 4, MOST_GMP_DIGITS = 512 };

static bool suits_gmp(int64_t count) {
    return count >= FEWEST_GMP_DIGITS && count <= MOST_GMP_DIGITS && IS_LOADED(gmp);
}

// On a little-endian processor, reversing the digits is all it takes. Returns the number of limbs.
static mp_size_t to_limbs(mp_limb_t *limbs, Object *array, int64_t count) {
    limbs[(count - 1) / 2] = 0;
    for (int64_t i = 0; i < count; i++) ((uint32_t *)limbs)[i] = digits_of(array)[count - 1 - i];
    return (count + 1) / 2;
}

static void from_limbs(Object *array, const mp_limb_t *limbs, int64_t count) {
    for (int64_t i = 0; i < count; i++) digits_of(array)[count - 1 - i] = ((const uint32_t *)limbs)[i];
}

static void multiply_to_limbs(mp_limb_t *product, Object *x, int64_t x_count, Object *y, int64_t y_count) {
    if (x_count < y_count) return multiply_to_limbs(product, y, y_count, x, x_count);
    mp_limb_t longer[MOST_GMP_DIGITS / 2], shorter[MOST_GMP_DIGITS / 2];
    mp_size_t size = to_limbs(longer, x, x_count);
    if (x == y && x_count == y_count)
        gmp.mpn_sqr(product, longer, size);
    else
        gmp.mpn_mul(product, longer, size, shorter, to_limbs(shorter, y, y_count));
}

static NOINLINE void multiply_by_gmp(Object *product, Object *x, int64_t x_count, Object *y, int64_t y_count) {
    mp_limb_t limbs[MOST_GMP_DIGITS];
    multiply_to_limbs(limbs, x, x_count, y, y_count);
    from_limbs(product, limbs, x_count + y_count);
}

// (x, its count, room for the square, its count)
INTRINSIC(square) {
    Object *x = argument(call, 0).ref, *product = argument(call, 2).ref;
    int64_t count = argument(call, 1).i;
    if (!array_has_range(x, 0, count) || argument(call, 3).i != 2 * count || !array_has_range(product, 0, 2 * count))
        return false;
    if (count < 1 || count > MOST_GMP_DIGITS || !IS_LOADED(gmp)) return false;
    multiply_by_gmp(product, x, count, x, count);
    return give_ref(call, product);
}

// Montgomery's product is x * y / R modulo an odd m, where R is 2 to the power of m's bits. It needs no division:
// adding the right multiple of m clears the product's lowest limb, and so on until the lower half is all zeros.
// From `rest` on the arguments are (m, the even count of all three, -1 / m modulo 2^64, room for the result).
static NOINLINE bool multiply_modulo(Call call, Object *x, Object *y, int rest) {
    Object *modulus = argument(call, rest).ref, *result = argument(call, rest + 4).ref;
    int64_t count = argument(call, rest + 1).i;
    if (count < 1 || count % 2 || count > MOST_GMP_DIGITS || !IS_LOADED(gmp) || !array_has_range(x, 0, count) ||
        !array_has_range(y, 0, count) || !array_has_range(modulus, 0, count) || !array_has_range(result, 0, count))
        return false;
    mp_limb_t product[MOST_GMP_DIGITS], m[MOST_GMP_DIGITS / 2], inverse = (mp_limb_t)argument(call, rest + 2).i;
    mp_size_t size = to_limbs(m, modulus, count);
    multiply_to_limbs(product, x, count, y, count);
    // Each limb that has been cleared keeps the carry that belongs `size` limbs further up.
    for (mp_size_t i = 0; i < size; i++) product[i] = gmp.mpn_addmul_1(product + i, m, size, product[i] * inverse);
    mp_limb_t carry = gmp.mpn_add_n(product, product, product + size, size);
    while (carry || gmp.mpn_cmp(product, m, size) >= 0) carry -= gmp.mpn_sub_n(product, product, m, size);
    from_limbs(result, product, count);
    return give_ref(call, result);
}

INTRINSIC(montgomery_multiply) { return multiply_modulo(call, argument(call, 0).ref, argument(call, 1).ref, 2); }
INTRINSIC(montgomery_square) { return multiply_modulo(call, argument(call, 0).ref, argument(call, 0).ref, 1); }

// (x, its count, y, its count, room for the product or null).
INTRINSIC(multiply) {
    Object *x = argument(call, 0).ref, *y = argument(call, 2).ref, *product = argument(call, 4).ref;
    int64_t x_count = argument(call, 1).i, y_count = argument(call, 3).i, count = x_count + y_count;
    if (!array_has_range(x, 0, x_count) || !array_has_range(y, 0, y_count)) return false;
    if (x_count * y_count == 0 || x_count * y_count > MOST_DIGIT_PRODUCTS) return false;
    if (!product) product = try_new_digits(call, count);
    if (!array_has_range(product, 0, count) || product == x || product == y) return false;
    if (suits_gmp(x_count) && suits_gmp(y_count)) {
        multiply_by_gmp(product, x, x_count, y, y_count);
        return give_ref(call, product);
    }
    uint32_t *digits = digits_of(product);
    memset(digits + x_count, 0, (size_t)y_count * sizeof *digits);
    for (int64_t i = x_count - 1; i >= 0; i--)
        digits[i] = add_product(digits + i + 1, digits_of(y), y_count, digits_of(x)[i]);
    return give_ref(call, product);
}

// ---- Division and shifts. ----

// A step of long division: (this, remainder, divisor, factor, count, the position before the first digit to change).
INTRINSIC(multiply_and_subtract) {
    Object *remainder = argument(call, 1).ref, *divisor = argument(call, 2).ref;
    int64_t count = argument(call, 4).i, start = argument(call, 5).i + 1;
    if (!argument(call, 0).ref || !array_has_range(remainder, start, count) || !array_has_range(divisor, 0, count))
        return false;
    uint32_t *digits = digits_of(remainder) + start, factor = (uint32_t)argument(call, 3).i, borrow = 0;
    while (count-- > 0) {
        uint64_t product = (uint64_t)digits_of(divisor)[count] * factor + borrow;
        borrow = (uint32_t)(product >> 32) + (digits[count] < (uint32_t)product);
        digits[count] -= (uint32_t)product;
    }
    return give_int(call, (int32_t)borrow);
}

// Both shifts take (to, from, start in `to`, distance), and make each digit from two neighbours.
ALWAYS_INLINE bool can_shift(Call call, int64_t count) {
    int64_t distance = argument(call, 3).i;
    return distance > 0 && distance < 32 && array_has_range(argument(call, 0).ref, argument(call, 2).i, count) &&
           array_has_range(argument(call, 1).ref, 0, count + 1);
}

ALWAYS_INLINE void shift_digit(Call call, int64_t index, int64_t rightwards) {
    const uint32_t *from = digits_of(argument(call, 1).ref) + index;
    uint64_t pair = (uint64_t)from[0] << 32 | from[1];
    digits_of(argument(call, 0).ref)[argument(call, 2).i + index] = (uint32_t)(pair >> rightwards);
}

// The two arrays may be one, so each shift has its own direction.
INTRINSIC(shift_left) {
    int64_t count = argument(call, 4).i;
    if (!can_shift(call, count)) return false;
    for (int64_t i = 0; i < count; i++) shift_digit(call, i, 32 - argument(call, 3).i);
    return true;
}

INTRINSIC(shift_right) {
    int64_t count = argument(call, 4).i;
    if (argument(call, 2).i > 1 || !can_shift(call, count)) return false;
    for (int64_t i = count - 1; i >= 0; i--) shift_digit(call, i, argument(call, 3).i);
    return true;
}

const IntrinsicRow big_integer_intrinsics[] = {
    {"java/math/BigInteger", "add", "([I[I)[I", add},
    {"java/math/BigInteger", "subtract", "([I[I)[I", subtract},
    {"java/math/BigInteger", "implMulAdd", "([I[IIII)I", multiply_and_add},
    {"java/math/BigInteger", "implMultiplyToLen", "([II[II[I)[I", multiply},
    {"java/math/BigInteger", "implSquareToLen", "([II[II)[I", square},
    {"java/math/BigInteger", "implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply},
    {"java/math/BigInteger", "implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square},
    {"java/math/BigInteger", "shiftLeftImplWorker", "([I[IIII)V", shift_left},
    {"java/math/BigInteger", "shiftRightImplWorker", "([I[IIII)V", shift_right},
    {"java/math/MutableBigInteger", "mulsub", "([I[IIII)I", multiply_and_subtract},
    {0},
};
