// What the processor can do, and what each kind of node needs of the register allocator.
#include <cpuid.h>

#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/x86_64/emitter.h"
#include "vm/options/options.h"

Features features;

// gari itself needs x86-64-v2. The rest came with AVX2, and -XX:UseAVX below 2 turns all of it off.
void detect_features(void) {
    unsigned eax, ebx, ecx = 0, edx;
    __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx);
    if (options.compiler.avx_level < 2) return;
    features.bmi2 = __builtin_cpu_supports("bmi2");
    features.lzcnt = ecx & bit_LZCNT && __builtin_cpu_supports("bmi");
    features.fma = __builtin_cpu_supports("fma");
    features.avx2 = __builtin_cpu_supports("avx2");
}

bool target_supports(NodeKind kind) {
    return kind == N_LEADING_ZEROS || kind == N_TRAILING_ZEROS ? features.lzcnt : kind == N_FMA ? features.fma : true;
}

// Where one object can have two addresses, comparing references takes more than comparing bits.
bool target_updates_references(void) { return !(gc_barriers.set & (BARRIER_ANY_LOAD | BARRIER_COLOURED)); }

CallKind target_call_kind(const Node *node) {
    if (node->kind == N_CALL) return CALL_JAVA;
    return node->kind == N_INTRINSIC || node->kind == N_VECTOR_LOOP || (node->kind == N_REM && type_is_real(node->type))
               ? CALL_C
               : CALL_NONE;
}

bool target_moves_inputs(const Node *node) {
    NodeKind kind = node->kind;
    return target_call_kind(node) != CALL_NONE || kind == N_RUNTIME || kind == N_THROW || kind == N_RETURN ||
           kind == N_BLACKHOLE;
}

bool target_takes_constant(const Node *node, uint32_t input) {
    enum { LONGEST_CONSTANT_ARRAY = 1 << 20 };
    const Node *constant = node->inputs[input];
    bool is_immediate = fits_32_bits(constant->value),
         is_second_operand = input == 1 && (is_immediate || type_is_real(constant->type));
    if (target_moves_inputs(node)) return true;
    switch (node->kind) {
    case N_COPY: return true;
    case N_ADD ... N_MUL:
    case N_AND ... N_ROTATE_LEFT:
    case N_IS_SUBTYPE:
    case N_GUARD:
    case N_BRANCH: return is_second_operand;
    case N_DIV: return is_second_operand && type_is_real(constant->type);
    case N_SELECT: return is_second_operand || input >= 2;
    case N_LOAD ... N_FETCH_AND_ADD:
        if (input < 2) return input == 1 && is_immediate && fits_32_bits(access_offset(node));
        return node->kind != N_STORE || is_immediate || constant->type == TYPE_FLOAT;
    case N_NEW_ARRAY: return constant->value >= 0 && constant->value <= LONGEST_CONSTANT_ARRAY;
    default: return false;
    }
}

void target_patch_site(const uint8_t *return_address) {
    uint8_t *place = code_cache_writable(return_address);
    place[0] = 0xE8;
    memcpy(place + 1, &(int32_t){(int32_t)(stubs.deoptimize - (return_address + CALL_SIZE))}, sizeof(int32_t));
}
