// Machine code as text, through Zydis. The library is loaded only when a listing is asked for.
#include <Zydis/Zydis.h>
#include <dlfcn.h>

#include "vm/compiler/x86_64/emitter.h"
#include "vm/stack/backtrace.h"

#define ZYDIS_LIBRARY "libZydis.so.4.0"

static BacktraceEntry entry_of(const Origin *origin) {
    return backtrace_entry(origin->code->method, origin->code->info[origin->instruction].bci);
}

static void print_source(FILE *out, const Origin *origin) {
    for (const char *lead = "  ; "; origin; origin = origin->caller, lead = " < ") {
        const char *file = backtrace_file(entry_of(origin));
        fprintf(out, "%s%s (%s:%d)", lead, origin->code->method->name, file ? file : "Unknown Source",
                backtrace_line(entry_of(origin)));
    }
    fputc('\n', out);
}

static bool is_same_line(const Origin *a, const Origin *b) {
    return b && a->code == b->code && a->caller == b->caller &&
           backtrace_line(entry_of(a)) == backtrace_line(entry_of(b));
}

void target_print(FILE *out, const MachineCode *machine, const uint8_t *address, bool with_origins) {
    const Emitter *e = machine->emitter;
    void *library = dlopen(ZYDIS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    __typeof__(ZydisDisassembleIntel) *disassemble = library ? dlsym(library, "ZydisDisassembleIntel") : NULL;
    fputs("---- machine code ----\n", out);
    if (!disassemble)
        return (void)fputs("Warning: showing machine code needs " ZYDIS_LIBRARY ", which is not installed\n", out);
    const Origin *origin = NULL, *shown = NULL;
    ZydisDisassembledInstruction instruction;
    for (uint32_t offset = 0, mark = 0; offset < e->instructions_end; offset += instruction.info.length) {
        if (offset == machine->common_size) fputs("  ; rare paths\n", out);
        for (; mark < e->source.count && e->source.items[mark].offset <= offset; mark++)
            origin = e->source.items[mark].origin;
        if (origin && !is_same_line(origin, shown)) print_source(out, shown = origin);
        if (ZYAN_FAILED(disassemble(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)(address + offset), address + offset,
                                    e->instructions_end - offset, &instruction)))
            panic("the compiler has written an instruction that does not exist, at %p",
                  (const void *)(address + offset));
        fprintf(out, "    %p  %s", (const void *)(address + offset), instruction.text);
        if (with_origins) origin_print(out, origin);
        fputc('\n', out);
    }
}
