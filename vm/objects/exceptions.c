#include "vm/objects/exceptions.h"

#include "vm/events.h"
#include "vm/objects/strings.h"
#include "vm/upcalls.h"

// Constructing an exception runs Java code, which can fail in turn. That only goes on for ever in a broken JDK.
enum { DEEPEST_THROW = 16 };

// An OutOfMemoryError is needed when there is no room for it, so some are made in advance, with room for a stack trace.
// Once they are used up, all threads share one without a trace.
enum { SPARE_ERRORS = 4 };

static const char *const out_of_memory_messages[OUT_OF_MEMORY_KINDS] = {
    [OUT_OF_HEAP] = "Java heap space",
    [OUT_OF_LARGE_HOLES] =
        "Java heap space: fragmentation leaves no hole large enough, and this collector never compacts",
    [OUT_OF_GC_TIME] = "GC overhead limit exceeded",
    [OUT_OF_ARRAY_LIMIT] = "Requested array size exceeds VM limit",
    [OUT_OF_METASPACE] = "Metaspace",
};

static Handle shared_errors[OUT_OF_MEMORY_KINDS], spare_errors[SPARE_ERRORS];
static size_t spare_errors_taken;
static Class *stack_overflow_class;

void throw_object(Thread *thread, Handle exception) {
    assert(handle_get(exception));
    thread->exception = handle_get(exception);
}

Handle exception_take(Thread *thread) {
    Handle exception = handle_new(thread, thread->exception);
    thread->exception = NULL;
    return exception;
}

bool exception_is(Thread *thread, const char *class_name) {
    for (Class *class = thread->exception ? object_class(thread->exception) : NULL; class; class = class->super) {
        if (class->loader == &boot_loader && text_equals(class->name, class_name)) return true;
    }
    return false;
}

static void construct_and_throw(Thread *thread, Class *class, Handle message, Handle cause) {
    Handle exception = class && !thread_failed(thread) ? object_new(thread, class) : NULL;
    if (!exception) return;
    if (message)
        call_special(thread, exception, class, "<init>", "(Ljava/lang/String;)V", message);
    else
        call_special(thread, exception, class, "<init>", "()V");
    if (thread_failed(thread)) return;
    if (cause) field_set_ref(exception, "cause", cause);
    throw_object(thread, exception);
}

static void *throw_by_name(Thread *thread, const char *class_name, const char *message, bool chain) {
    assert(thread_is_running(thread));
    if (++thread->throw_depth > DEEPEST_THROW) panic("cannot construct %s: %s", class_name, message ? message : "");
    HANDLE_SCOPE(thread);
    Handle earlier = exception_take(thread);
    Class *class = class_load_boot(thread, class_name);
    construct_and_throw(thread, class, class ? string_new(thread, message) : NULL, chain ? earlier : NULL);
    thread->throw_depth--;
    return NULL;
}

void *throw_new(Thread *thread, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = text_vformat(format, arguments);
    va_end(arguments);
    return throw_by_name(thread, class_name, message, false);
}

void *throw_plain(Thread *thread, const char *class_name) { return throw_by_name(thread, class_name, NULL, false); }

void *throw_caused(Thread *thread, const char *class_name, const char *message) {
    return throw_by_name(thread, class_name, message, true);
}

void *throw_about_method(Thread *thread, const char *class_name, const Method *method) {
    AUTO_FREE char *description = method_describe(method);
    return throw_new(thread, class_name, "'%s'", description);
}

void throw_again(Thread *thread, Handle earlier) {
    HANDLE_SCOPE(thread);
    // A Throwable that is its own cause has none.
    Handle cause = field_get_ref(thread, earlier, "cause");
    construct_and_throw(thread, handle_class(earlier), field_get_ref(thread, earlier, "detailMessage"),
                        handle_equals(cause, earlier) ? NULL : cause);
}

void *throw_null_pointer(Thread *thread) { return throw_plain(thread, "java/lang/NullPointerException"); }

void throw_index_out_of_bounds(Thread *thread, int32_t index, int32_t length) {
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %d", index,
              length);
}

void *throw_unsupported(Thread *thread, const char *feature) {
    return throw_new(thread, "java/lang/UnsupportedOperationException", "%s is not supported by gari", feature);
}

// There is no stack left to run a constructor on, and Throwable works without one.
void *throw_stack_overflow(Thread *thread) {
    if (!stack_overflow_class) fail("the stack is too small for the JDK to start; raise -Xss");
    HANDLE_SCOPE(thread);
    thread->exception = NULL;
    Handle error = object_new(thread, stack_overflow_class);
    if (!error) return NULL;
    backtrace_fill(thread, error);
    throw_object(thread, error);
    return NULL;
}

void *throw_out_of_memory(Thread *thread, OutOfMemoryKind kind) {
    if (!shared_errors[kind]) fail("the heap is too small for the JDK to start; raise -Xmx");
    VM_EVENT(VM_OUT_OF_MEMORY, thread, .text = out_of_memory_messages[kind], .of_metaspace = kind == OUT_OF_METASPACE);
    HANDLE_SCOPE(thread);
    Handle error = shared_errors[kind];
    size_t spare = __atomic_fetch_add(&spare_errors_taken, 1, __ATOMIC_RELAXED);
    if (spare < SPARE_ERRORS) {
        Handle message = field_get_ref(thread, error, "detailMessage");
        error = handle_new(thread, handle_get(spare_errors[spare]));
        global_delete(spare_errors[spare]); // Its trace must not keep classes for ever.
        field_set_ref(error, "detailMessage", message);
        backtrace_fill_reserved(thread, error);
    }
    throw_object(thread, error);
    return NULL;
}

static Handle new_out_of_memory_error(Thread *thread, const char *message) {
    Handle error = object_new_named(thread, "java/lang/OutOfMemoryError");
    if (error) field_set_ref(error, "detailMessage", string_new(thread, message));
    return global_new(handle_get(error), HANDLE_GLOBAL);
}

bool exceptions_initialize(Thread *thread) {
    HANDLE_SCOPE(thread);
    for (size_t i = 0; i < SPARE_ERRORS; i++) {
        spare_errors[i] = new_out_of_memory_error(thread, NULL);
        if (!spare_errors[i] || !backtrace_reserve(thread, spare_errors[i])) return false;
    }
    for (size_t kind = 0; kind < OUT_OF_MEMORY_KINDS; kind++)
        shared_errors[kind] = new_out_of_memory_error(thread, out_of_memory_messages[kind]);
    Class *class = class_load_boot(thread, "java/lang/StackOverflowError");
    if (!class || !class_initialize(thread, class)) return false;
    stack_overflow_class = class;
    return true;
}
