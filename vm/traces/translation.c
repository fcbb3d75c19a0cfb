#include "vm/traces/translation.h"

#include <inttypes.h>

#include "classfile/disassembly.h"
#include "support/printable.h"
#include "vm/classes/loader.h"
#include "vm/traces/handler_names.h"

enum { BYTECODE_WIDTH = 40, HANDLER_WIDTH = 24, OPERANDS_WIDTH = 26 };

static void learn_classes(KnownPointers *known, const Class *first) {
    for (const Class *class = first; class; class = class->next) {
        map_put(&known->classes, class, (void *)class);
        for (Method *method = class->methods; method != class->methods + class->method_count; method++)
            if (method->code) map_put(&known->codes, method->code, method);
    }
}

static void learn_pointers(KnownPointers *known) {
    if (known->classes.count > 0) return;
    learn_classes(known, known->dead);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next) learn_classes(known, loader->defined);
}

void known_pointers_release(KnownPointers *known) {
    map_release(&known->classes);
    map_release(&known->codes);
}

static void print_line(TextStream *text) {
    AUTO_FREE char *line = text_stream_finish(text);
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ') length--;
    printf("%.*s\n", (int)length, line);
}

// Returns the width of what it printed.
static int print_wide_operand(FILE *out, const Code *code, const Instruction *ip, const KnownPointers *known) {
    int64_t number = ip->constant.i;
    if (number == 0) return 0;
    size_t offset = (uintptr_t)ip->target - (uintptr_t)code->instructions;
    if (offset < code->instruction_count * sizeof *ip) return fprintf(out, " -> %zu", offset / sizeof *ip);
    const Class *class = map_get(&known->classes, ip->table);
    if (class) {
        AUTO_FREE char *name = class_is_array(class) ? descriptor_to_java(class->name) : name_with_dots(class->name);
        return fprintf(out, " %s", name);
    }
    const Method *callee = map_get(&known->codes, ip->table);
    if (callee) return fprintf(out, " %s.%s", class_java_name(callee->owner), callee->name);
    return number == (int32_t)number ? fprintf(out, " #%" PRId64, number) : fprintf(out, " #%#" PRIx64, number);
}

static void print_instruction(FILE *out, const Code *code, uint32_t number, const KnownPointers *known) {
    const Instruction *ip = &code->instructions[number];
    AUTO_FREE char *name = handler_name(LOAD_ACQUIRE(&ip->handler));
    fprintf(out, " %3u  %-*s %2u %2u %2u %2u ", number, HANDLER_WIDTH, name, ip->a, ip->b, ip->c, ip->d);
    int width = ip->x ? fprintf(out, " x=%d", ip->x) : 0;
    width += ip->y ? fprintf(out, " y=%d", ip->y) : 0;
    width += print_wide_operand(out, code, ip, known);
    fprintf(out, "%*s |", MAX(OPERANDS_WIDTH - width, 0), "");
    const uint8_t *map = code->maps + code->info[number].map;
    for (uint32_t slot = 0; slot < code->slot_count; slot++)
        if (map[slot / 8] >> (slot % 8) & 1) fprintf(out, " %u", slot);
}

// Starts a row with the bytecode at `*bci`, and moves on to the next.
static FILE *start_row(TextStream *text, const Method *method, uint32_t *bci) {
    Bytecode bytecode;
    bytecode_decode(method->bytecode, *bci, &bytecode);
    AUTO_FREE char *instruction = disassemble(method->owner->file, method->bytecode, &bytecode);
    FILE *out = text_stream_open(text);
    fprintf(out, "%4u: %-*s |", *bci, BYTECODE_WIDTH, instruction);
    *bci = bytecode.next;
    return out;
}

static void print_bytecodes_before(const Method *method, uint32_t *bci, uint32_t end) {
    for (TextStream text; *bci < MIN(end, method->bytecode->length); print_line(&text)) start_row(&text, method, bci);
}

// A slot may serve several variables, one after another.
static void print_local_names(FILE *out, const Method *method, uint32_t slot) {
    Symbol previous = NULL;
    Bytecode bytecode;
    for (uint32_t bci = 0; bytecode_decode(method->bytecode, bci, &bytecode); bci = bytecode.next) {
        Symbol name = code_local_name(method->owner->file, method->bytecode, bci, slot);
        if (!name || name == previous) continue;
        if (previous)
            fprintf(out, "/%s", name);
        else
            fprintf(out, " %u %s", slot, name);
        previous = name;
    }
    if (previous) fputc(',', out);
}

static void print_heading(const Method *method) {
    TextStream text;
    AUTO_FREE char *description = method_describe(method);
    fprintf(text_stream_open(&text), "Translation of %s", description);
    print_line(&text);
    FILE *out = text_stream_open(&text);
    fputs("Slots:", out);
    for (uint32_t slot = 0; slot < method->bytecode->max_locals; slot++) print_local_names(out, method, slot);
    fprintf(out, " the operand stack from %u", method->code->stack_start);
    print_line(&text);
    printf("      %-*s |      %-*s  a  b  c  d %*s | references\n", BYTECODE_WIDTH, "bytecode", HANDLER_WIDTH,
           "register form", OPERANDS_WIDTH, "");
}

// A bytecode stands beside the last of the instructions that it became. The others, and any copies, have its offset.
void translation_print(const Method *method, KnownPointers *known) {
    SYMBOL_SCOPE();
    learn_pointers(known);
    print_heading(method);
    const Code *code = method->code;
    uint32_t bci = 0;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        uint32_t origin = code->info[i].bci;
        print_bytecodes_before(method, &bci, origin);
        TextStream text;
        bool is_last = i + 1 == code->instruction_count || code->info[i + 1].bci != origin;
        if (is_last && bci == origin && bci < method->bytecode->length) {
            start_row(&text, method, &bci);
        } else {
            AUTO_FREE char *note = text_format("(for %u)", origin);
            fprintf(text_stream_open(&text), "      %-*s |", BYTECODE_WIDTH, note);
        }
        print_instruction(text.stream, code, i, known);
        print_line(&text);
    }
    print_bytecodes_before(method, &bci, UINT32_MAX);
    putchar('\n');
    fflush(stdout);
}
