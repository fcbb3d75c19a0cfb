// Each thread is asked about itself through its Java methods, and the lines are laid out as HotSpot's are.
#include "native/jvm/thread_dump.h"

#include "vm/interpreter/calls.h"
#include "vm/objects/objects.h"
#include "vm/objects/strings.h"
#include "vm/threads/safepoint.h"

static void print_object(Thread *thread, FILE *stream, const char *before, Handle object, const char *after) {
    AUTO_FREE char *text = string_to_text(call_virtual(thread, object, "toString", "()Ljava/lang/String;").handle);
    if (text) fprintf(stream, "%s%s%s", before, text, after);
}

static void print_thread(Thread *thread, FILE *stream, Handle target) {
    Handle state = call_virtual(thread, target, "getState", "()Ljava/lang/Thread$State;").handle;
    Handle trace = call_virtual(thread, target, "getStackTrace", "()[Ljava/lang/StackTraceElement;").handle;
    bool daemon = call_virtual(thread, target, "isDaemon", "()Z").value.i;
    print_object(thread, stream, "\n\"", field_get_ref(thread, target, "name"), daemon ? "\" daemon\n" : "\"\n");
    print_object(thread, stream, "   java.lang.Thread.State: ", state, "\n");
    for (int32_t i = 0; trace && i < array_length(handle_get(trace)); i++) {
        HANDLE_SCOPE(thread);
        print_object(thread, stream, "\tat ", array_get(thread, trace, i), "\n");
    }
}

void thread_dump_print(Thread *thread, FILE *stream) {
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    if (!memory) return;
    Handle all = threads_snapshot(thread);
    for (int32_t i = 0; all && i < array_length(handle_get(all)); i++) {
        HANDLE_SCOPE(thread);
        Handle target = array_get(thread, all, i);
        if (handle_get(target) != thread->object) print_thread(thread, memory, target);
    }
    fclose(memory);

    // The stream may be a full pipe, and collections must not wait for its reader.
    safepoint_enter(thread);
    fprintf(stream, "Full thread dump gari:\n%s\n", text);
    fflush(stream);
    safepoint_leave(thread);
    free(text);
}
