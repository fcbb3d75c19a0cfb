// Machine code as text, through Zydis. The library is loaded only when a listing is asked for.
#include <Zydis/Zydis.h>
#include <dlfcn.h>

#include "vm/compiler/x86_64/emitter.h"
#include "vm/stack/backtrace.h"

#define ZYDIS_LIBRARY "libZydis.so.4.0"

static BacktraceEntry entry_of(const State *state) {
    return backtrace_entry(state->code->method, state->code->info[state->instruction].bci);
}

static void print_source(FILE *out, const State *state) {
    for (const char *lead = "  ; "; state; state = state->caller, lead = " < ") {
        const char *file = backtrace_file(entry_of(state));
        fprintf(out, "%s%s (%s:%d)", lead, state->code->method->name, file ? file : "Unknown Source",
                backtrace_line(entry_of(state)));
    }
    fputc('\n', out);
}

static bool is_same_line(const State *a, const State *b) {
    return b && a->code == b->code && a->caller == b->caller &&
           backtrace_line(entry_of(a)) == backtrace_line(entry_of(b));
}

void target_print(FILE *out, const MachineCode *machine, const uint8_t *address) {
    const Emitter *e = machine->emitter;
    void *library = dlopen(ZYDIS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    __typeof__(ZydisDisassembleIntel) *disassemble = library ? dlsym(library, "ZydisDisassembleIntel") : NULL;
    fputs("---- machine code ----\n", out);
    if (!disassemble)
        return (void)fputs("Warning: showing machine code needs " ZYDIS_LIBRARY ", which is not installed\n", out);
    const State *shown = NULL;
    ZydisDisassembledInstruction instruction;
    for (uint32_t offset = 0, mark = 0; offset < e->instructions_end; offset += instruction.info.length) {
        if (offset == machine->common_size) fputs("  ; rare paths\n", out);
        for (; mark < e->source.count && e->source.items[mark].offset <= offset; mark++)
            if (!is_same_line(e->source.items[mark].state, shown))
                print_source(out, shown = e->source.items[mark].state);
        if (ZYAN_FAILED(disassemble(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)(address + offset), address + offset,
                                    e->instructions_end - offset, &instruction)))
            panic("the compiler has written an instruction that does not exist, at %p",
                  (const void *)(address + offset));
        fprintf(out, "    %p  %s\n", (const void *)(address + offset), instruction.text);
    }
}
