#include "vm/tools/traces/translation.h"

#include <inttypes.h>

#include "classfile/disassembly.h"
#include "support/printable.h"
#include "vm/classes/construction.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/intrinsic.h"

enum { BYTECODE_WIDTH = 40, HANDLER_WIDTH = 24, OPERANDS_WIDTH = 26 };

static void print_line(TextStream *text) {
    AUTO_FREE char *line = text_stream_finish(text);
    size_t length = strlen(line);
    while (length > 0 && line[length - 1] == ' ') length--;
    printf("%.*s\n", (int)length, line);
}

// Returns the width of what it printed.
static int print_wide_operand(FILE *out, const Code *code, const Instruction *ip) {
    Operation operation = instruction_operation(code, ip);
    if (operation_has(operation, HAS_TARGET)) return fprintf(out, " -> %zu", instruction_number(code, ip->target));
    if (operation_has(operation, HAS_CLASS)) {
        const Class *class = ip->class;
        AUTO_FREE char *name = class_is_array(class) ? descriptor_to_java(class->name) : name_with_dots(class->name);
        return fprintf(out, " %s", name);
    }
    // An inline cache whose class has been unloaded is empty, and its callee is gone.
    bool is_cached = operation.kind == DO_CALL_CACHED || operation.kind == DO_CALL_CACHED_INTRINSIC;
    if (operation_has(operation, HAS_CALLEE) && !(is_cached && ip->x == 0))
        return fprintf(out, " %s.%s", class_java_name(ip->callee->method->owner), ip->callee->method->name);
    int64_t number = ip->constant.i;
    if (!operation_has(operation, HAS_CONSTANT) || number == 0) return 0;
    return number == (int32_t)number ? fprintf(out, " #%" PRId64, number) : fprintf(out, " #%#" PRIx64, number);
}

char *translation_instruction_name(const Code *code, const Instruction *ip) {
    Operation operation = instruction_operation(code, ip);
    if (operation.kind == DO_CALL_INTRINSIC) return text_format("%s", ip->callee->intrinsic->id);
    AUTO_FREE char *name = operation_name(operation);
    return text_format("%s%s", name, is_bound_in_pair(code, ip) ? " +" : "");
}

int translation_print_instruction(FILE *out, const Code *code, uint32_t number, int name_width) {
    const Instruction *ip = &code->instructions[number];
    AUTO_FREE char *name = translation_instruction_name(code, ip);
    fprintf(out, "%3u  %-*s %2u %2u %2u %2u ", number, name_width, name, ip->a, ip->b, ip->c, ip->d);
    int width = ip->x ? fprintf(out, " x=%d", ip->x) : 0;
    width += ip->y ? fprintf(out, " y=%d", ip->y) : 0;
    return width + print_wide_operand(out, code, ip);
}

static void print_instruction(FILE *out, const Code *code, uint32_t number) {
    const Instruction *ip = &code->instructions[number];
    fputc(' ', out);
    int width = translation_print_instruction(out, code, number, HANDLER_WIDTH);
    fprintf(out, "%*s |", MAX(OPERANDS_WIDTH - width, 0), "");
    const uint8_t *map = reference_map(code, ip);
    for (uint32_t slot = 0; slot < code->slot_count; slot++)
        if (map_has_reference(map, slot)) fprintf(out, " %u", slot);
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
void translation_print(const Method *method) {
    assert(method->code && lock_is_held(&classes_lock));
    SYMBOL_SCOPE();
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
        print_instruction(text.stream, code, i);
        print_line(&text);
    }
    print_bytecodes_before(method, &bci, UINT32_MAX);
    putchar('\n');
    fflush(stdout);
}
