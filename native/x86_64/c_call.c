#include "native/x86_64/c_call.h"

static unsigned take_register(CSignature *signature, bool is_vector, unsigned position) {
    uint8_t *count = is_vector ? &signature->vectors : &signature->integers;
    *count = (uint8_t)MAX(*count, position + 1);
    return (is_vector ? C_INTEGER_WORDS : 0) + position;
}

unsigned c_signature_add_register(CSignature *signature, bool is_vector, unsigned number) {
    static const uint8_t integer_registers[C_INTEGER_WORDS] = {7, 6, 2, 1, 8, 9};
    if (is_vector) return take_register(signature, true, number);
    const uint8_t *found = memchr(integer_registers, (int)number, sizeof integer_registers);
    return found ? take_register(signature, false, (unsigned)(found - integer_registers)) : C_MOST_WORDS;
}

unsigned c_signature_add_stack(CSignature *signature, unsigned offset) {
    unsigned position = offset / sizeof(CWord);
    assert(offset % sizeof(CWord) == 0 && C_FIRST_STACK_WORD + position < C_MOST_WORDS);
    signature->stack_words = (uint8_t)MAX(signature->stack_words, position + 1);
    return C_FIRST_STACK_WORD + position;
}

unsigned c_signature_add(CSignature *signature, bool is_real) {
    unsigned taken = is_real ? signature->vectors : signature->integers;
    if (taken < (is_real ? C_VECTOR_WORDS : C_INTEGER_WORDS)) return take_register(signature, is_real, taken);
    return c_signature_add_stack(signature, signature->stack_words * sizeof(CWord));
}

// ---- The same row of words, as libffi knows it. ----

// The stack is said to hold integers, which libffi puts there only once all of their registers are taken.
static unsigned count_integers(const CSignature *signature) {
    return signature->stack_words ? C_INTEGER_WORDS : signature->integers;
}

size_t c_signature_length(const CSignature *signature) {
    return count_integers(signature) + signature->vectors + signature->stack_words;
}

unsigned c_signature_word(const CSignature *signature, unsigned position) {
    if (position < count_integers(signature)) return position;
    position -= count_integers(signature);
    return position < signature->vectors ? C_INTEGER_WORDS + position
                                         : C_FIRST_STACK_WORD + position - signature->vectors;
}

// Their sizes are given, so libffi never writes to them.
#define PAIR(first, second)                                               \
    {                                                                     \
        sizeof(CResult), sizeof(CWord), FFI_TYPE_STRUCT, (ffi_type *[]) { \
            &ffi_type_##first, &ffi_type_##second, NULL                   \
        }                                                                 \
    }

static ffi_type result_types[] = {
    [C_INTEGER_AND_VECTOR] = PAIR(uint64, double),
    [C_TWO_INTEGERS] = PAIR(uint64, uint64),
    [C_TWO_VECTORS] = PAIR(double, double),
};

void c_signature_finish(CSignature *signature, ffi_type **types) {
    unsigned count = (unsigned)c_signature_length(signature);
    for (unsigned i = 0; i < count; i++) {
        unsigned word = c_signature_word(signature, i);
        types[i] = word >= C_INTEGER_WORDS && word < C_FIRST_STACK_WORD ? &ffi_type_double : &ffi_type_uint64;
    }
    ffi_type *result = &result_types[signature->result_registers];
    if (ffi_prep_cif(&signature->cif, FFI_DEFAULT_ABI, count, result, types) != FFI_OK)
        panic("libffi refuses a signature of %u words", count);
}

CResult c_call_through_libffi(const CSignature *signature, void *function, CWord *words) {
    void *addresses[C_MOST_WORDS];
    for (unsigned i = 0; i < signature->cif.nargs; i++) addresses[i] = &words[c_signature_word(signature, i)];
    CResult result;
    ffi_call((ffi_cif *)&signature->cif, FFI_FN(function), &result, addresses);
    return result;
}
