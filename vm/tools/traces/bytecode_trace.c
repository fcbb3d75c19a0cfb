#include "vm/tools/traces/bytecode_trace.h"

#include "classfile/disassembly.h"
#include "support/map.h"
#include "support/printable.h"
#include "vm/stack/backtrace.h"
#include "vm/stack/frames.h"
#include "vm/tools/traces/slot_types.h"
#include "vm/tools/traces/values.h"

enum { BYTECODE_WIDTH = 36 };

// Once `head` has had its lines, or the disk is full, the program need not crawl on for a trace that nobody gets.
static bool has_failed;

// From each Method that has been traced to its slot types.
static Map types_of_methods;
static pthread_mutex_t types_lock = PTHREAD_MUTEX_INITIALIZER;

static const char *types_in(const JavaFrame *frame) {
    pthread_mutex_lock(&types_lock);
    char **types = map_get(&types_of_methods, frame->method);
    if (!types) map_put(&types_of_methods, frame->method, types = slot_types_infer(frame->method));
    pthread_mutex_unlock(&types_lock);
    return types[frame_bci(frame)];
}

static bool is_of_live_class(MapEntry *entry) { return !((const Method *)entry->key)->owner->is_dead; }

void bytecode_trace_forget(UNUSED const VmEvent *event) {
    pthread_mutex_lock(&types_lock);
    map_filter(&types_of_methods, is_of_live_class);
    pthread_mutex_unlock(&types_lock);
}

static void print_locals(FILE *out, const JavaFrame *frame, const char *types) {
    const Method *method = frame->method;
    const char *separator = "";
    for (uint32_t slot = 0; slot < method->bytecode->max_locals; slot++) {
        if (types[slot] == TYPE_NONE) continue;
        Symbol name = code_local_name(method->owner->file, method->bytecode, frame_bci(frame), slot);
        if (name)
            fprintf(out, "%s%s=", separator, name);
        else
            fprintf(out, "%sslot%u=", separator, slot);
        print_value(out, types[slot], frame->record->slots[slot]);
        separator = ", ";
    }
}

static void print_stack(FILE *out, const Slot *slots, const char *types) {
    for (size_t i = 0; types[i]; i++) {
        if (types[i] == TYPE_NONE) continue;
        if (i > 0) fputs(", ", out);
        print_value(out, types[i], slots[i]);
    }
}

// As many frames as a stack trace would show, and the top one even if that is hidden.
static size_t depth_of(const Thread *thread) {
    size_t depth = 0;
    FOR_EACH_FRAME(frame, thread) depth += depth == 0 || !frame->method->hidden;
    return depth;
}

void bytecode_trace_print(const VmEvent *event) {
    JavaFrame top = frames_of(event->thread), *frame = &top;
    if (LOAD_RELAXED(&has_failed) || !method_is_traced(frame->method)) return;
    const Method *method = frame->method;
    const char *types = types_in(frame);
    Bytecode bytecode;
    bytecode_decode(method->bytecode, frame_bci(frame), &bytecode);
    AUTO_FREE char *instruction = disassemble(method->owner->file, method->bytecode, &bytecode);

    TextStream text;
    FILE *out = text_stream_open(&text);
    fputc('[', out);
    print_thread_name(out, event->thread);
    fprintf(out, "] depth %zu ", depth_of(event->thread));
    int line_number = backtrace_line(backtrace_entry(method, bytecode.bci));
    if (line_number >= 0) fprintf(out, "line %-3d ", line_number);
    fprintf(out, "%s.%s %3u: %-*s locals [", class_java_name(method->owner), method->name, bytecode.bci, BYTECODE_WIDTH,
            instruction);
    print_locals(out, frame, types);
    fputs("] stack [", out);
    print_stack(out, frame->record->slots + frame->code->stack_start, types + method->bytecode->max_locals);
    fputc(']', out);

    // The program's own output does not pass through C's buffer, and must stay in order with this.
    AUTO_FREE char *line = text_stream_finish(&text);
    if (puts(line) >= 0 && fflush(stdout) == 0) return;
    if (!__atomic_exchange_n(&has_failed, true, __ATOMIC_RELAXED))
        fprintf(stderr, "Warning: cannot write the bytecode trace: %m. It ends here, and the program goes on.\n");
}
