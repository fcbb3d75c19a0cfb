#include "vm/traces/handler_names.h"

#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/map.h"
#include "vm/interpreter/handlers/memory.h"

// The linker puts this where the executable starts, which is what a symbol's value counts from.
extern const char __ehdr_start[]; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static Map functions; // From address to name.

static void read_symbols(const char *file) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_SYMTAB) continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(file + section->sh_offset);
        const char *names = file + sections[section->sh_link].sh_offset;
        for (const Elf64_Sym *symbol = symbols; symbol < symbols + section->sh_size / sizeof *symbol; symbol++) {
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
                map_put(&functions, __ehdr_start + symbol->st_value, (void *)(names + symbol->st_name));
        }
    }
}

static void read_executable(void) {
    int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        void *file = mmap(NULL, (size_t)lseek(descriptor, 0, SEEK_END), PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (file != MAP_FAILED) read_symbols(file);
        close(descriptor);
    }
    if (functions.count == 0)
        fputs("Warning: gari's executable is stripped or unreadable, so handlers are shown by address\n", stderr);
}

char *handler_name(Handler *handler) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_executable);
    const char *symbol = map_get(&functions, handler);
    if (!symbol) return text_format("%#tx", (const char *)handler - __ehdr_start);

    char *name = text_format("%s", symbol + (text_starts_with(symbol, "op_") ? strlen("op_") : 0)), *end;
#define X(kind) \
    if ((end = strstr(name, "_" #kind))) *end = '\0';
    BARRIER_VARIANTS(X)
#undef X
    if ((end = strstr(name, "_then_"))) memcpy(end, " +", sizeof " +");
    for (char *at = name; *at; at++)
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    return name;
}
