// Everything that gari assumes about the processor. A port starts here.
#pragma once

#if !defined(__x86_64__) || !defined(__linux__)
#error "gari runs on Linux x86-64 only"
#endif

#include <ucontext.h>

// x86-64 is little-endian, allows unaligned access, and keeps loads in order with loads and stores with stores. So a
// volatile load is a plain load, an object's header is visible before its address, and a quickened instruction's
// operands are visible before its handler. Only a store followed by a load needs a fence.
#define CPU_BIG_ENDIAN false
#define CPU_UNALIGNED_ACCESS true
#define CPU_CACHE_LINE 64
#define CPU_PAGE_SIZE ((size_t)4096)
#define CPU_HUGE_PAGE_SIZE ((size_t)2 << 20)

// Compiles a function twice, and lets the dynamic linker choose the one with 256-bit vectors if the processor has them.
#define CPU_VECTORISED __attribute__((target_clones("avx2", "default")))

// Keeps every earlier store ahead of every later load.
static inline void cpu_full_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// Tells the processor that this thread is waiting in a loop.
static inline void cpu_relax(void) { __builtin_ia32_pause(); }

// A thread's floating-point mode (MXCSR) says how to round, and whether to take subnormal numbers for zero. Java allows
// one mode only, but native code can set another, as any library linked with -ffast-math does when it is loaded.
#define CPU_JAVA_FLOAT_MODE 0x1F80u
#define CPU_FLOAT_FLAGS 0x3Fu // These bits only record what has happened.

// Returns the former mode. Reading the register is cheap and writing it is not.
static inline unsigned cpu_set_float_mode(unsigned mode) {
    unsigned former = __builtin_ia32_stmxcsr() & ~CPU_FLOAT_FLAGS;
    if (former != mode) __builtin_ia32_ldmxcsr(mode);
    return former;
}

// C's calling convention (System V) has little to do with types. The first six integers and pointers go into general
// registers, the first eight floating-point numbers into vector registers, and the rest onto the stack, eight bytes
// each. So the arguments of any call are a row of words:
//
//     | rdi rsi rdx rcx r8 r9 | xmm0 ... xmm7 | stack ...
enum {
    C_INTEGER_WORDS = 6,
    C_VECTOR_WORDS = 8,
    C_FIRST_STACK_WORD = C_INTEGER_WORDS + C_VECTOR_WORDS,
    C_MOST_WORDS = C_FIRST_STACK_WORD + 255, // A Java method has no more parameters.
};

// Where a signal has interrupted the thread.
static inline char *cpu_interrupted_instruction(const ucontext_t *context) {
    return (char *)context->uc_mcontext.gregs[REG_RIP];
}
