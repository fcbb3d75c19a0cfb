// Most exceptions are caught and dropped, so recording a trace does the least it can: one walk to count the frames, one
// allocation, and one walk to write them. Names and line numbers are looked up only if someone asks.
#include "vm/stack/backtrace.h"

#include <stdio.h>

#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/stack/frames.h"
#include "vm/threads/handshake.h"

size_t backtrace_limit(void) {
    return options.max_java_stack_trace_depth ? options.max_java_stack_trace_depth : SIZE_MAX;
}

// An entry points to a method, so the trace must keep its class from being unloaded. Hidden classes are left out of
// traces, and any other lives as long as its loader. Most traces have no loader that can die, or only one.
typedef struct {
    size_t depth;
    int32_t loader_count; // Of those that can die. One counts again each time that it follows another.
    Loader *last_loader;
} Extent;

// Writes to `entries` and to the array `loaders`, each unless it is NULL.
ALWAYS_INLINE Extent walk(JavaFrame frame, size_t limit, BacktraceEntry *entries, Object *loaders) {
    Extent extent = {0};
    for (; frame.method && extent.depth < limit; frame_to_caller(&frame)) {
        const Method *method = frame.method;
        if (method->hidden) continue;
        if (entries) entries[extent.depth] = backtrace_entry(method, frame_bci(&frame));
        extent.depth++;
        if (LIKELY(method->owner->is_permanent) || method->owner->loader == extent.last_loader) continue;
        extent.last_loader = method->owner->loader;
        if (loaders)
            access_store(array_slot(loaders, (size_t)extent.loader_count), root_load(&extent.last_loader->object));
        extent.loader_count++;
    }
    return extent;
}

Backtrace backtrace_record(Thread *thread, const Thread *target, size_t limit) {
    assert(thread_stands_still(target));
    size_t depth = walk(frames_of(target), limit, NULL, NULL).depth;
    BacktraceEntry *entries = allocate_zeroed(depth + 1, sizeof *entries);
    walk(frames_of(target), depth, entries, NULL);
    Map held = {0};
    for (size_t i = 0; i < depth; i++) {
        Loader *loader = backtrace_method(entries[i])->owner->loader;
        if (!loader->is_permanent && !map_get(&held, loader)) map_put(&held, loader, loader_handle(thread, loader));
    }
    map_release(&held);
    return (Backtrace){entries, depth};
}

static void skip_own_methods(JavaFrame *frame, Class *throwable_class, Symbol name) {
    while (frame->method && frame->method->name == name && class_is_subtype(throwable_class, frame->method->owner))
        frame_to_caller(frame);
}

// The frame below the throwable's own fillInStackTrace methods and constructors.
static JavaFrame find_origin(const Thread *thread, Class *throwable_class) {
    JavaFrame frame = frames_of(thread);
    skip_own_methods(&frame, throwable_class, SYMBOL("fillInStackTrace"));
    skip_own_methods(&frame, throwable_class, SYMBOL("<init>"));
    return frame;
}

// Records as many frames as `trace` has room for. It may be NULL. So may `loaders`, if there is at most one.
static void attach_trace(JavaFrame origin, Object *throwable, Object *trace, Object *loaders) {
    BacktraceEntry *entries = trace ? array_elements(trace) : NULL;
    Extent extent = walk(origin, trace ? (size_t)array_length(trace) : 0, entries, loaders);
    if (extent.depth > 0 && origin.method->hidden) entries[0] |= BACKTRACE_BELOW_HIDDEN;
    if (!loaders && extent.last_loader) loaders = root_load(&extent.last_loader->object);
    object_store(throwable, known_field.Throwable_vmLoaders, loaders);
    object_store(throwable, known_field.Throwable_backtrace, trace);
    object_store(throwable, known_field.Throwable_stackTrace, NULL);
    FIELD_AT(int32_t, throwable, known_field.Throwable_depth) = (int32_t)extent.depth;
}

bool backtrace_try_fill(Thread *thread, Object *throwable) {
    JavaFrame origin = find_origin(thread, object_class(throwable));
    Extent extent = walk(origin, backtrace_limit(), NULL, NULL);
    if (extent.loader_count > 1) return false;
    Object *trace = array_try_new(thread, class_primitive_array('J'), (int32_t)extent.depth);
    if (trace) attach_trace(origin, throwable, trace, NULL);
    return trace;
}

void backtrace_fill(Thread *thread, Handle throwable) {
    HANDLE_SCOPE(thread);
    JavaFrame origin = find_origin(thread, handle_class(throwable));
    Extent extent = walk(origin, backtrace_limit(), NULL, NULL);
    Handle pending = exception_take(thread);
    Handle loaders = extent.loader_count > 1 ? array_new_of(thread, known_class.Object, extent.loader_count) : NULL;
    Handle trace = thread_failed(thread) ? NULL : array_new(thread, class_primitive_array('J'), (int32_t)extent.depth);
    thread->exception = handle_get(pending);
    attach_trace(origin, handle_get(throwable), handle_get(trace), handle_get(loaders));
}

bool backtrace_reserve(Thread *thread, Handle throwable) {
    enum { RESERVED_FRAMES = 128 };
    int32_t depth = (int32_t)MIN(backtrace_limit(), RESERVED_FRAMES);
    Handle loaders = array_new_of(thread, known_class.Object, depth);
    Handle trace = loaders ? array_new(thread, class_primitive_array('J'), depth) : NULL;
    object_store(handle_get(throwable), known_field.Throwable_vmLoaders, handle_get(loaders));
    object_store(handle_get(throwable), known_field.Throwable_backtrace, handle_get(trace));
    return trace != NULL;
}

void backtrace_fill_reserved(Thread *thread, Handle throwable) {
    Object *object = handle_get(throwable);
    attach_trace(find_origin(thread, object_class(object)), object,
                 object_load(object, known_field.Throwable_backtrace),
                 object_load(object, known_field.Throwable_vmLoaders));
}

int backtrace_line(BacktraceEntry entry) {
    const Method *method = backtrace_method(entry);
    if (method->flags & ACC_NATIVE) return -2;
    return method->bytecode ? code_line_number(method->file, method->bytecode, backtrace_bci(entry)) : -1;
}

const char *backtrace_file(BacktraceEntry entry) {
    const ClassFile *file = backtrace_method(entry)->file;
    return file->source_file ? constant_utf8(file, file->source_file) : NULL;
}

FrameLine backtrace_describe(BacktraceEntry entry) {
    enum { LONGEST_NAME = (sizeof(FrameLine) - 32) / 3 };
    const Method *method = backtrace_method(entry);
    const char *file = method->flags & ACC_NATIVE ? "Native Method" : backtrace_file(entry);
    int number = backtrace_line(entry);
    FrameLine line;
    char *end = line.text + sprintf(line.text, "\tat %.*s", LONGEST_NAME, method->owner->name);
    for (char *slash = line.text; (slash = strchr(slash, '/'));) *slash = '.';
    end += sprintf(end, ".%.*s(%.*s", LONGEST_NAME, method->name, LONGEST_NAME, file ? file : "Unknown Source");
    if (file && number >= 0) end += sprintf(end, ":%d", number);
    sprintf(end, ")\n");
    return line;
}

void backtrace_print(Handle throwable) {
    // Causes can form a cycle.
    enum { MOST_CAUSES = 16 };
    Thread *thread = current_thread;
    HANDLE_SCOPE(thread);
    for (int i = 0; throwable && i < MOST_CAUSES; i++) {
        AUTO_FREE char *message = string_to_text(field_get_ref(thread, throwable, "detailMessage"));
        fprintf(stderr, "%s%s%s%s\n", i > 0 ? "Caused by: " : "", class_java_name(handle_class(throwable)),
                message ? ": " : "", message ? message : "");
        Object *trace = object_load(handle_get(throwable), known_field.Throwable_backtrace);
        for (int32_t j = 0; j < field_get_int(throwable, "depth"); j++)
            fputs(backtrace_describe(((const BacktraceEntry *)array_elements(trace))[j]).text, stderr);
        Handle cause = field_get_ref(thread, throwable, "cause");
        throwable = handle_equals(cause, throwable) ? NULL : cause;
    }
}
