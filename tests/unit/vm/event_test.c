#include <stdio.h>

#include "tests/unit/vm/fixture.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/monitor.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/stack/frames.h"

// One line for each event that a test is interested in.
static char heard[1024];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void hear(const char *what, const char *detail) {
    pthread_mutex_lock(&lock);
    size_t length = strlen(heard);
    snprintf(heard + length, sizeof heard - length, "%s %s\n", what, detail);
    pthread_mutex_unlock(&lock);
}

static bool has_heard(const char *text) {
    pthread_mutex_lock(&lock);
    bool found = strstr(heard, text) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

START_TEST(without_a_listener_nothing_is_evaluated) {
    Thread *evaluated = NULL, thread;
    VM_EVENT(VM_THREAD_STARTED, evaluated = &thread);
    ck_assert_ptr_null(evaluated);
}

static void hear_class(const VmEvent *event) {
    if (!text_equals(event->class->name, "java/util/zip/Adler32")) return;
    hear(event->kind == VM_CLASS_LOADED ? event->text : "derived",
         class_find_loaded(&boot_loader, event->class->name) ? "visible" : "private");
}

START_TEST(a_class_is_derived_and_then_loaded_once) {
    vm_listen(VM_CLASS_DERIVED, hear_class);
    vm_listen(VM_CLASS_LOADED, hear_class);
    Thread *thread = boot_vm();
    class_load_boot(thread, "java/util/zip/Adler32");
    class_load_boot(thread, "java/util/zip/Adler32");
    ck_assert_str_eq(heard, "derived private\njrt:/java.base visible\n");
}

static void hear_thread(const VmEvent *event) {
    if (text_equals(event->thread->name, "helper")) hear(event->kind == VM_THREAD_STARTED ? "start" : "end", "helper");
}

START_TEST(a_thread_starts_and_ends) {
    vm_listen(VM_THREAD_STARTED, hear_thread);
    vm_listen(VM_THREAD_ENDED, hear_thread);
    boot_vm();
    Helper helper = {.run = stay_safe};
    helper_start(&helper);
    ck_assert_str_eq(heard, "start helper\n");
    helper_join(&helper);
    ck_assert_str_eq(heard, "start helper\nend helper\n");
}

static void hear_exception(const VmEvent *event) {
    const char *name = handle_class(event->object)->name;
    if (strstr(name, "Arithmetic") || strstr(name, "NumberFormat")) hear(name, frames_of(event->thread).method->name);
}

START_TEST(an_exception_is_announced_once_where_it_is_thrown) {
    vm_listen(VM_EXCEPTION_THROWN, hear_exception);
    Thread *thread = boot_vm();
    call_static(thread, "java/lang/Integer", "valueOf", "(Ljava/lang/String;)Ljava/lang/Integer;",
                string_new(thread, "x"));
    ck_assert_ptr_nonnull(exception_take(thread));
    call_static(thread, "java/lang/Math", "floorDiv", "(II)I", 1, 0);
    ck_assert_str_eq(heard, "java/lang/NumberFormatException parseInt\njava/lang/ArithmeticException floorDiv\n");
}

static void hear_monitor(const VmEvent *event) {
    static const char *const names[] = {[VM_MONITOR_CONTENDED] = "contended",
                                        [VM_MONITOR_ENTERED] = "entered",
                                        [VM_MONITOR_WAIT] = "wait",
                                        [VM_MONITOR_WAITED] = "waited"};
    if (handle_class(event->object) == known_class.String) hear(names[event->kind], event->thread->name);
}

static void enter_and_exit(Helper *helper) {
    monitor_enter(helper->thread, helper->context);
    monitor_exit(helper->thread, helper->context);
}

START_TEST(only_waiting_for_a_monitor_is_announced) {
    for (VmEventKind kind = VM_MONITOR_CONTENDED; kind <= VM_MONITOR_WAITED; kind++) vm_listen(kind, hear_monitor);
    Thread *thread = boot_vm();
    Handle object = global_new(handle_get(string_new(thread, "lock")), HANDLE_GLOBAL);
    monitor_enter(thread, object);
    monitor_wait(thread, object, deadline_after(1));
    Helper helper = {.run = enter_and_exit, .context = object};
    helper_start(&helper);
    AWAIT(has_heard("contended"));
    monitor_exit(thread, object);
    helper_join(&helper);
    ck_assert_str_eq(heard, "wait main\nwaited main\ncontended helper\nentered helper\n");
}

TCase *event_tests(void) {
    TCase *tests = tcase_create("events");
    tcase_add_test(tests, without_a_listener_nothing_is_evaluated);
    tcase_add_test(tests, a_class_is_derived_and_then_loaded_once);
    tcase_add_test(tests, a_thread_starts_and_ends);
    tcase_add_test(tests, an_exception_is_announced_once_where_it_is_thrown);
    tcase_add_test(tests, only_waiting_for_a_monitor_is_announced);
    return tests;
}
