// The lines are laid out as HotSpot's are, because tools read them. No Java code runs and nothing is allocated in the
// heap, so a program whose heap is full, or whose class loader is part of the deadlock, can be described too.
#include "vm/diagnostics/thread_dump.h"

#include "support/clock.h"
#include "support/map.h"
#include "support/memory_stream.h"
#include "support/printable.h"
#include "vm/concurrency/java_thread.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/objects/strings.h"
#include "vm/stack/backtrace.h"
#include "vm/stack/continuation.h"
#include "vm/stack/inspection.h"
#include "vm/threads/safepoint.h"

static void print_name(FILE *out, const Thread *target) {
    AUTO_FREE char *name = thread_object_name(target->object);
    AUTO_FREE char *printable = printable_text(name ? name : "");
    fprintf(out, "\"%s\"", printable);
}

// ---- Stacks. ----

static void print_lock(FILE *out, const char *verb, Handle lock) {
    Class *class = handle_class(lock), *mirrored = class == known_class.Class ? class_of_mirror(lock) : NULL;
    fprintf(out, "\t- %s <0x%016zx> (a %s%s%s)\n", verb, (size_t)handle_get(lock), class_java_name(class),
            mirrored ? " for " : "", mirrored ? class_java_name(mirrored) : "");
}

static void print_awaited_lock(FILE *out, const Thread *target) {
    Handle lock = inspect_awaited_lock(current_thread, target);
    if (!lock) return;
    if (!target->wanted_monitor)
        print_lock(out, "parking to wait for ", lock);
    else
        print_lock(out, target->status == THREAD_BLOCKED ? "waiting to lock" : "waiting on", lock);
}

static void print_stack(FILE *out, const Thread *target) {
    HANDLE_SCOPE(current_thread);
    LockedMonitors locked = inspect_locked_monitors(current_thread, target);
    size_t depth = 0, next_lock = 0;
    FOR_EACH_FRAME(frame, target) {
        if (frame->method->hidden) continue;
        if (depth == backtrace_limit()) break;
        fputs(backtrace_describe(backtrace_entry(frame->method, frame_bci(frame))).text, out);
        if (depth == 0) print_awaited_lock(out, target);
        for (; next_lock < locked.count && locked.items[next_lock].depth == (int32_t)depth; next_lock++)
            print_lock(out, "locked", locked.items[next_lock].object);
        depth++;
    }
    // These were locked through JNI, or by frames that are not shown.
    for (; next_lock < locked.count; next_lock++) print_lock(out, "locked", locked.items[next_lock].object);
    free(locked.items);
}

// ---- Threads. ----

typedef struct {
    const char *activity, *state;
} StatusWords;

static StatusWords words_for(ThreadStatus status) {
    switch (status) {
    case THREAD_SLEEPING: return (StatusWords){"waiting on condition", "TIMED_WAITING (sleeping)"};
    case THREAD_WAITING: return (StatusWords){"in Object.wait()", "WAITING (on object monitor)"};
    case THREAD_WAITING_TIMED: return (StatusWords){"in Object.wait()", "TIMED_WAITING (on object monitor)"};
    case THREAD_PARKED: return (StatusWords){"waiting on condition", "WAITING (parking)"};
    case THREAD_PARKED_TIMED: return (StatusWords){"waiting on condition", "TIMED_WAITING (parking)"};
    case THREAD_BLOCKED: return (StatusWords){"waiting for monitor entry", "BLOCKED (on object monitor)"};
    default: return (StatusWords){"runnable", "RUNNABLE"};
    }
}

static void print_thread(FILE *out, const Thread *target) {
    HANDLE_SCOPE(current_thread);
    Handle object = handle_new(current_thread, target->object);
    StatusWords words = words_for(target->status);
    print_name(out, target);
    int64_t hundredths = inspect_cpu_time(target) / (NANOS_PER_MILLI / 100);
    fprintf(out, " #%ld%s prio=%ld cpu=%ld.%02ldms tid=0x%016zx %s\n   java.lang.Thread.State: %s\n",
            field_get_int(object, "tid"), target->daemon ? " daemon" : "",
            field_get_int(thread_attributes(current_thread, object), "priority"), hundredths / 100, hundredths % 100,
            (size_t)target, words.activity, words.state);
    Thread view;
    print_stack(out, view_of_carrier(target, &view));
    if (target->mount) {
        fprintf(out, "   Mounted virtual thread #%ld\n",
                field_get_int(handle_new(current_thread, target->current), "tid"));
        print_stack(out, target);
    }
    fputc('\n', out);
}

static void print_synchronizers(FILE *out, const Thread *target, const Handle *owned, size_t count) {
    fputs("   Locked ownable synchronizers:\n", out);
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        HANDLE_SCOPE(current_thread);
        if (handle_get(inspect_synchronizer_owner(current_thread, handle_get(owned[i]))) != target->object) continue;
        fprintf(out, "\t- <0x%016zx> (a %s)\n", (size_t)handle_get(owned[i]), class_java_name(handle_class(owned[i])));
        has_any = true;
    }
    fputs(has_any ? "\n" : "\t- None\n\n", out);
}

typedef VECTOR(Handle) Handles;

static Handles find_owned_synchronizers(Thread *thread) {
    SYMBOL_SCOPE();
    Handles owned = {0};
    Snapshot heap = {0};
    snapshot_take(&heap, false);
    for (size_t number = 1; number <= heap.objects.count; number++) {
        Object *object = snapshot_object(&heap, number);
        if (inspect_synchronizer_owner(thread, object)) VECTOR_PUSH(&owned, handle_new(thread, object));
    }
    snapshot_release(&heap);
    return owned;
}

// ---- Deadlocks. ----

static void print_wait(FILE *out, const Thread *target, const Thread *owner) {
    HANDLE_SCOPE(current_thread);
    Handle lock = inspect_awaited_lock(current_thread, target);
    size_t address = (size_t)handle_get(lock);
    const char *class = class_java_name(handle_class(lock));
    print_name(out, target);
    if (target->wanted_monitor)
        fprintf(out, ":\n  waiting to lock monitor 0x%016zx (object 0x%016zx, a %s),\n", address, address, class);
    else
        fprintf(out, ":\n  waiting for ownable synchronizer 0x%016zx, (a %s),\n", address, class);
    fputs("  which is held by ", out);
    print_name(out, owner);
    fputs("\n\n", out);
}

static void print_deadlock(FILE *out, Thread *first, const Map *deadlocked, Map *printed) {
    Threads cycle = {0};
    for (Thread *member = first; !map_get(printed, member); member = map_get(deadlocked, member)) {
        map_put(printed, member, (void *)member);
        VECTOR_PUSH(&cycle, member);
    }
    fputs("Found one Java-level deadlock:\n=============================\n", out);
    for (size_t i = 0; i < cycle.count; i++) print_wait(out, cycle.items[i], map_get(deadlocked, cycle.items[i]));
    fputs("Java stack information for the threads listed above:\n"
          "===================================================\n",
          out);
    for (size_t i = 0; i < cycle.count; i++) {
        print_name(out, cycle.items[i]);
        fputs(":\n", out);
        print_stack(out, cycle.items[i]);
    }
    fputc('\n', out);
    free(cycle.items);
}

static void print_deadlocks(FILE *out, const Threads *threads) {
    Map deadlocked = inspect_deadlocks(true), printed = {0};
    int count = 0;
    for (size_t i = threads->count; i-- > 0;) {
        if (map_get(&printed, threads->items[i]) || !map_get(&deadlocked, threads->items[i])) continue;
        print_deadlock(out, threads->items[i], &deadlocked, &printed);
        count++;
    }
    if (count > 0) fprintf(out, "Found %d deadlock%s.\n\n", count, count == 1 ? "" : "s");
    map_release(&printed);
    map_release(&deadlocked);
}

char *thread_dump(Thread *thread, bool with_synchronizers) {
    HANDLE_SCOPE(thread);
    char *text;
    FILE *out = memory_stream_open(&text);
    fputs("Full thread dump gari:\n\n", out);
    safepoint_stop_world(thread, "PrintThreads");
    Threads threads = {0}; // The youngest comes first. One that is still being attached is left out.
    for (Thread *other = safepoint_threads(); other; other = other->next) {
        if (other->object && other->status != THREAD_NEW && other->status != THREAD_TERMINATED)
            VECTOR_PUSH(&threads, other);
    }
    Handles owned = with_synchronizers ? find_owned_synchronizers(thread) : (Handles){0};
    for (size_t i = threads.count; i-- > 0;) {
        print_thread(out, threads.items[i]);
        if (with_synchronizers) print_synchronizers(out, threads.items[i], owned.items, owned.count);
    }
    free(owned.items);
    print_deadlocks(out, &threads);
    safepoint_resume_world();
    free(threads.items);
    fclose(out);
    return text;
}
