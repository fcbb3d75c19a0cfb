// Initializing a class: running its static initializer, just before the class is first used (JVMS 5.5).
//
// The initializer must run exactly once, and no other thread may see the class half done. So the first thread to arrive
// claims the class, and the others wait for it. That thread itself may pass, since the initializer uses its own class.
// If the initializer throws, the class has failed for good, and every later use throws too.
#include "support/map.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolve.h"
#include "vm/events.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/safepoint.h"
#include "vm/upcalls.h"

// Guards every class's state and initializer. No Java code runs under it.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

// Waits out any other thread's initialization, and returns the state then. CLASS_LINKED means that it is our turn.
static ClassState claim(Thread *thread, Class *class) {
    assert(LOAD_ACQUIRE(&class->state) >= CLASS_LINKED);
    safepoint_lock(thread, &lock);
    while (class->state == CLASS_INITIALIZING && class->initializer != thread) safepoint_wait(thread, &finished, &lock);
    ClassState state = class->state;
    if (state == CLASS_LINKED) {
        STORE_RELAXED(&class->initializer, thread);
        STORE_RELEASE(&class->state, CLASS_INITIALIZING);
    }
    pthread_mutex_unlock(&lock);
    return state;
}

static void finish(Thread *thread, Class *class, ClassState state) {
    assert(LOAD_RELAXED(&class->initializer) == thread);
    assert(state == CLASS_INITIALIZED || state == CLASS_FAILED);
    safepoint_lock(thread, &lock);
    STORE_RELAXED(&class->initializer, NULL);
    STORE_RELEASE(&class->state, state);
    safepoint_wake_all(&finished);
    pthread_mutex_unlock(&lock);
}

static bool assign_constant_fields(Thread *thread, Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        uint16_t index = field->flags & ACC_STATIC ? field_info(field).constant_value : 0;
        if (index == 0) continue;
        HANDLE_SCOPE(thread);
        Slot value = {.i = (int64_t) class->file->constants[index].bits};
        if (field->type == 'L') value.ref = handle_get(resolve_constant(thread, class_pool(class), index));
        if (thread_failed(thread)) return false;
        value_store(class_mirror(class), field->offset, field->type, value);
    }
    return true;
}

static bool has_default_method(const Class *interface) {
    for (uint32_t i = 0; i < interface->method_count; i++) {
        if (!(interface->methods[i].flags & (ACC_ABSTRACT | ACC_STATIC))) return true;
    }
    return false;
}

// Many paths may lead to one interface, so those whose own interfaces have been gone through are `visited`.
static bool initialize_interfaces(Thread *thread, const Class *class, Map *visited) {
    for (uint32_t i = 0; i < class->interface_count; i++) {
        Class *interface = class->interfaces[i];
        if (interface->interface_count > 0 && !map_get(visited, interface)) {
            map_put(visited, interface, interface);
            if (!initialize_interfaces(thread, interface, visited)) return false;
        }
        if (has_default_method(interface) && !class_initialize(thread, interface)) return false;
    }
    return true;
}

static bool initialize_supertypes(Thread *thread, const Class *class) {
    if (class_is_interface(class) || !class->super) return true;
    if (!thread_has_c_stack(thread)) return throw_stack_overflow(thread);
    Map visited = {0};
    bool done = class_initialize(thread, class->super) && initialize_interfaces(thread, class, &visited);
    map_release(&visited);
    return done;
}

// Later uses of a class that failed get a NoClassDefFoundError, whose cause tells what went wrong the first time.
static void remember_failure(Thread *thread, Class *class) {
    Handle failure = exception_take(thread);
    AUTO_FREE char *message = string_to_text(field_get_ref(thread, failure, "detailMessage"));
    AUTO_FREE char *name = thread_object_name(thread->current);
    throw_new(thread, "java/lang/ExceptionInInitializerError", "Exception %s%s%s [in thread \"%s\"]",
              class_java_name(handle_class(failure)), message ? ": " : "", message ? message : "",
              name ? name : "main");
    Handle summary = exception_take(thread);
    Handle trace = call_virtual(thread, failure, "getStackTrace", "()[Ljava/lang/StackTraceElement;").handle;
    if (trace) field_set_ref(summary, "stackTrace", trace);
    exception_take(thread);
    class->initialization_error = class_add_constant(thread, class, summary);
    throw_object(thread, failure);
}

static void throw_failed_before(Thread *thread, Class *class) {
    AUTO_FREE char *message = text_format("Could not initialize class %s", class_java_name(class));
    if (class->initialization_error >= 0)
        throw_object(thread, class_get_constant(thread, class, class->initialization_error));
    throw_caused(thread, "java/lang/NoClassDefFoundError", message);
}

bool class_initialize(Thread *thread, Class *class) {
    if (LIKELY(class_is_initialized(class)) || LOAD_RELAXED(&class->initializer) == thread) return true;
    if (!class_link(thread, class)) return false;
    HANDLE_SCOPE(thread);
    ClassState state = claim(thread, class);
    if (state == CLASS_FAILED) throw_failed_before(thread, class);
    if (state != CLASS_LINKED) return state != CLASS_FAILED;

    if (class->loader == &boot_loader) vm_natives->prepare_class(thread, class);
    Method *initializer = class_declared_method(class, SYMBOL("<clinit>"), SYMBOL("()V"));
    if (assign_constant_fields(thread, class) && initialize_supertypes(thread, class)) {
        VM_EVENT(VM_CLASS_INITIALIZING, thread, class, .method = initializer);
        if (initializer) call_with_slots(thread, initializer, NULL);
    }
    if (!thread_failed(thread)) {
        finish(thread, class, CLASS_INITIALIZED);
        return true;
    }
    remember_failure(thread, class);
    finish(thread, class, CLASS_FAILED);
    if (!exception_is(thread, "java/lang/Error")) throw_caused(thread, "java/lang/ExceptionInInitializerError", NULL);
    return false;
}
