// Starting the JDK's class library, and shutting it down.
//
// Much of a Java runtime is written in Java, and it is circular: a class needs a java.lang.Class object, which is an
// instance of a class; a thread needs a java.lang.Thread, whose constructor asks for the current thread. So the boot
// makes the first few of these by hand, in the order that the JDK expects, and then lets the JDK's three start-up
// phases do the rest. boot_java reads as that list.
#include "vm/vm.h"

#include <stdio.h>
#include <unistd.h>

#include "support/cpu.h"
#include "vm/classes/construction.h"
#include "vm/compiler_door.h"
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/repeatable.h"
#include "vm/events.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/link.h"
#include "vm/jdk/version.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/options/option_table.h"
#include "vm/options/options.h"
#include "vm/stack/backtrace.h"
#include "vm/threads/safepoint.h"
#include "vm/upcalls.h"

const NativeInterface *vm_natives;

// Ends the process if the last step of the boot threw.
static void check_boot(Thread *thread) {
    Handle exception = exception_take(thread);
    if (!exception) return;
    fprintf(stderr, "Error: the JDK in %s did not start: ", options.jdk_path);
    backtrace_print(exception);
    _exit(1);
}

static Class *initialize(Thread *thread, const char *name) {
    Class *class = class_load_boot(thread, name);
    if (class) class_initialize(thread, class);
    check_boot(thread);
    return class;
}

// No mirror can be made before java.lang.Class is loaded, and loading that takes Object and some interfaces.
static void load_first_classes(Thread *thread) {
    boot_loader_open();
#define X(Name, name) \
    if (!(known_class.Name = class_load_boot(thread, name))) check_boot(thread);
    KNOWN_CLASSES(X)
#undef X
    primitive_classes_create(thread);
    mirrors_start(thread);
    check_boot(thread);
}

static void create_main_thread(Thread *thread) {
    Handle system = call_new(thread, "java/lang/ThreadGroup", "()V");
    check_boot(thread);
    Handle name = string_new(thread, "main");
    Handle group =
        call_new(thread, "java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", system, name);
    check_boot(thread);
    thread_create_object(thread, "main", group);
    check_boot(thread);
}

// The class's own initializer sets these to zero, so that javac does not treat them as constants.
static void describe_processor(Thread *thread) {
    static const struct {
        const char *name;
        int64_t value;
    } constants[] = {
        {"ADDRESS_SIZE0", sizeof(void *)},
        {"PAGE_SIZE", CPU_PAGE_SIZE},
        {"BIG_ENDIAN", CPU_BIG_ENDIAN},
        {"UNALIGNED_ACCESS", CPU_UNALIGNED_ACCESS},
    };
    Class *class = initialize(thread, "jdk/internal/misc/UnsafeConstants");
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        const Field *field = class_declared_field(class, symbol_of(constants[i].name), NULL);
        value_store(class_mirror(class), field->offset, field->type, (Slot){.i = constants[i].value});
    }
}

static void boot_java(Thread *thread) {
    HANDLE_SCOPE(thread);
    initialize(thread, "java/lang/String");
    initialize(thread, "java/lang/System");
    initialize(thread, "java/lang/Class");
    create_main_thread(thread);
    initialize(thread, "java/lang/Module");
    describe_processor(thread);
    initialize(thread, "java/lang/reflect/Method");
    initialize(thread, "java/lang/ref/Finalizer");

    // Properties, the standard streams and signal handlers.
    call_static(thread, "java/lang/System", "initPhase1", "()V");
    check_boot(thread);
    exceptions_initialize(thread);
    check_boot(thread);
    initialize(thread, "java/lang/invoke/MethodHandle");
    initialize(thread, "java/lang/invoke/ResolvedMethodName");
    initialize(thread, "java/lang/invoke/MemberName");
    initialize(thread, "java/lang/invoke/MethodHandleNatives");

    // The module system, which prints its own reason if it fails.
    int64_t status = call_static(thread, "java/lang/System", "initPhase2", "(ZZ)I", true, false).value.i;
    check_boot(thread);
    if (status != 0) fail("the module system did not start");
    VM_EVENT(VM_MODULES_READY, thread);

    // The system class loader.
    call_static(thread, "java/lang/System", "initPhase3", "()V");
    check_boot(thread);
}

Thread *vm_create(const NativeInterface *natives) {
    assert(!vm_natives);
    vm_natives = natives;
    gc_initialize(&options.gc);
    if (options.gc.is_repeatable) options.compiler.in_background = false;
    binding_initialize();
    if (compiler_open) vm_compiler = compiler_open();
    options_set_property("java.vm.info", vm_compiler ? "mixed mode" : "interpreted mode");
    // Without this there is no compilation bean.
    if (vm_compiler) options_set_property("sun.management.compiler", "gari optimizing compiler");
    vm_listen(VM_CLASSES_UNLOADED, link_purge_caches);
    VM_EVENT(VM_START);
    Thread *thread = thread_adopt_os_thread(false);
    if (!thread) fail("there is no memory for the main thread's stack; lower -Xss");
    if (options.gc.is_repeatable) repeatable_begin(thread);
    load_first_classes(thread);
    natives->start(thread);
    boot_java(thread);
    safepoint_enter(thread);
    return thread;
}

// Main has to end before the others, as they may be waiting to join it. The hooks then run on a fresh Java thread.
void vm_destroy(Thread *thread) {
    assert(thread == current_thread && thread->safe);
    thread_detach(thread);
    threads_await_non_daemons();
    thread = thread_attach("DestroyJavaVM", NULL, false);
    if (!thread) return;
    safepoint_leave(thread);
    call_static(thread, "java/lang/Shutdown", "shutdown", "()V");
    exception_take(thread);
    VM_EVENT(VM_ENDING, thread);
    safepoint_enter(thread);
}

// The world is stopped for good, so that no daemon thread changes the heap under its last description.
void vm_halt(int status) {
    Thread *thread = current_thread;
    if (thread) {
        if (thread->safe) safepoint_leave(thread);
        VM_EVENT(VM_ENDING, thread);
        safepoint_stop_world(thread, "Exit");
        VM_EVENT(VM_EXIT, thread);
        gc_exit();
    }
    exit(status);
}
