#include "vm/tools/stepper/listings.h"

#include <inttypes.h>

#include "classfile/disassembly.h"
#include "support/map.h"
#include "support/printable.h"
#include "vm/classes/construction.h"
#include "vm/interpreter/flow.h"
#include "vm/stack/backtrace.h"
#include "vm/tools/recorder/recording_file.h"
#include "vm/tools/traces/slot_types.h"
#include "vm/tools/traces/translation.h"

enum { MOST_LISTED_COMPILATIONS = 4 };

// From each traced copy to its SteppedMethod.
static Map methods;

SteppedMethod *listings_find(const Code *copy) { return map_get(&methods, copy); }

// A long or a double is one value in two slots. `types` is NULL where the bytecode cannot be reached.
static uint64_t count_popped_values(const Method *method, const Bytecode *bytecode, const char *types) {
    if (!types) return 0;
    uint32_t slots = opcode_is_shuffle(bytecode->opcode) ? bytecode_shuffle(bytecode->opcode).pops
                                                         : flow_effect(method->file, bytecode).pops;
    uint64_t count = 0;
    for (const char *type = types + strlen(types) - slots; *type; type++) count += *type != TYPE_NONE;
    return count;
}

void listings_add_method(Code *code) {
    if (listings_find(code->traced_copy)) return;
    const Method *method = code->method;
    SteppedMethod *stepped = allocate_zeroed(1, sizeof *stepped);
    *stepped = (SteppedMethod){(uintptr_t)method, code, slot_types_infer(method), 0};
    map_put(&methods, code->traced_copy, stepped);

    AUTO_FREE char *description = method_describe(method);
    recording_add("method", "nsssssn", stepped->id, class_java_name(method->owner), method->name, description,
                  method->owner->package, backtrace_file(backtrace_entry(method, 0)), (uint64_t)code->stack_start);
    Bytecode bytecode;
    for (uint32_t bci = 0; bytecode_decode(method->bytecode, bci, &bytecode); bci = bytecode.next) {
        AUTO_FREE char *text = disassemble(method->file, method->bytecode, &bytecode);
        int line = backtrace_line(backtrace_entry(method, bci));
        recording_add("bytecode", "nnns", (uint64_t)bci, (uint64_t)MAX(line, 0),
                      count_popped_values(method, &bytecode, stepped->types[bci]), text);
    }
}

// ---- The compiler's ----

static void add_compilers_line(char *line) {
    if (text_starts_with(line, "---- ")) {
        line[strlen(line) - strlen(" ----")] = '\0';
        return recording_add("listing", "s", line + strlen("---- "));
    }
    recording_add("row", "s", strsep(&line, "\t"));
    while (line) recording_extend(strsep(&line, "\t"));
}

void listings_add_compilation(const VmEvent *event, bool has_room) {
    const Code *code = LOAD_ACQUIRE(&event->method->code);
    SteppedMethod *method = code && code->traced_copy ? listings_find(code->traced_copy) : NULL;
    if (!method) return;
    recording_add("compiled", "nnsn", method->id, (uint64_t)event->id, event->is_for_loop ? "loop" : "method",
                  event->size);
    if (!has_room || ++method->compilations > MOST_LISTED_COMPILATIONS) return;
    AUTO_FREE char *text = text_format("%s", event->text);
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;) add_compilers_line(line);
}

// ---- The interpreter's ----

static void add_register_form(const SteppedMethod *method, const Code *code, const char *title) {
    int width = 0;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        AUTO_FREE char *name = translation_instruction_name(code, &code->instructions[i]);
        width = MAX(width, (int)strlen(name));
    }
    AUTO_FREE char *heading = text_format("%3s  %-*s  a  b  c  d", "", width, "");
    recording_add("listing", "s", title);
    recording_add("row", "s", heading);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        TextStream text;
        translation_print_instruction(text_stream_open(&text), code, i, width);
        AUTO_FREE char *row = text_stream_finish(&text);
        AUTO_FREE char *origin = text_format("%" PRIu64 ":%u", method->id, code->info[i].bci);
        recording_add("row", "ss", row, origin);
    }
}

static bool finish_method(MapEntry *entry) {
    SteppedMethod *method = entry->value;
    recording_add("translated", "n", method->id);
    add_register_form(method, method->code, "folded");
    add_register_form(method, method->code->traced_copy, "recorded");
    free(method);
    return false;
}

static bool finish_dead_method(MapEntry *entry) {
    return !((const Code *)entry->key)->method->owner->is_dead || finish_method(entry);
}

void listings_finish(bool only_dead) {
    SYMBOL_SCOPE();
    pthread_mutex_lock(&classes_lock);
    map_filter(&methods, only_dead ? finish_dead_method : finish_method);
    pthread_mutex_unlock(&classes_lock);
}
