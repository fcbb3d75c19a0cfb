#include "vm/concurrency/repeatable.h"

#include "support/printable.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/turns.h"

static Thread *main_thread;

// The JDK has other uses for an InnocuousThread, and only the name tells a cleaner from those.
static bool is_helper(const Class *class, const char *name) {
    if (class->name == SYMBOL("jdk/internal/misc/InnocuousThread"))
        return text_equals(name, "Common-Cleaner") || text_starts_with(name, "Cleaner-");
    return class->name == SYMBOL("java/lang/ref/Reference$ReferenceHandler") ||
           class->name == SYMBOL("java/lang/ref/Finalizer$FinalizerThread");
}

static void on_started(const VmEvent *event) {
    if (event->thread == main_thread || !turns_are_on()) return;
    AUTO_FREE char *raw_name = thread_object_name(event->thread->object), *name = printable_text(raw_name);
    if (is_helper(object_class(event->thread->object), name)) return turns_add_helper(event->thread);
    AUTO_FREE char *obstacle = text_format("a second thread starts, \"%s\"", name);
    turns_end(obstacle);
}

static void on_running(const VmEvent *event) {
    if (!turns_are_on()) return;
    safepoint_enter(event->thread);
    turns_await();
    safepoint_leave(event->thread);
}

static void on_ended(const VmEvent *event) { turns_remove(event->thread); }

void repeatable_begin(Thread *main) {
    // A debugger summons threads too.
    if (options.is_debuggable) return (void)fputs("Warning: -XX:+Repeatable cannot hold under a debugger\n", stderr);
    main_thread = main;
    turns_begin(main);
    vm_listen(VM_THREAD_STARTED, on_started);
    vm_listen(VM_THREAD_RUNS, on_running);
    vm_listen(VM_THREAD_ENDED, on_ended);
}
