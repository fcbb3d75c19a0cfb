// The arrays in which a class keeps its constants, and a loader its classes and modules. Each hangs from a field of the
// owner's object, so that it keeps its elements alive exactly as long as the owner lives.
#include "vm/classes/construction.h"
#include "vm/classes/resolve.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/objects/recent_roots.h"

typedef struct {
    Root *owner;
    uint32_t field; // Of the owner.
    Root *array;    // The same array, where it is quicker to find.
    uint32_t *count;
} KeptList;

// `larger` replaces a full array if it has the room. Returns -1 if there is none.
static int32_t try_append(KeptList list, Object *value, Object *larger) {
    assert(lock_is_held(&classes_lock));
    Object *array = root_load(list.array);
    int32_t position = (int32_t)*list.count;
    if (!array || position == array_length(array)) {
        if (!larger || array_length(larger) <= position) return -1;
        if (array) access_copy(array_slot(larger, 0), array_slot(array, 0), (size_t)position);
        root_store_recent(list.array, array = larger, ROOT_CLASS);
        object_store(root_load(list.owner), list.field, array);
    }
    access_store(array_slot(array, (size_t)position), value);
    STORE_RELAXED(list.count, *list.count + 1);
    return position;
}

// The array cannot be grown under the lock, since allocating is a safepoint.
static int32_t append(Thread *thread, KeptList list, Handle value) {
    for (Handle larger = NULL;;) {
        pthread_mutex_lock(&classes_lock);
        int32_t position = try_append(list, handle_get(value), handle_get(larger));
        pthread_mutex_unlock(&classes_lock);
        if (position >= 0) return position;
        larger = array_new_of(thread, known_class.Object, 2 * (int32_t)LOAD_RELAXED(list.count) + 4);
        if (!larger) return -1;
    }
}

int32_t class_add_constant(Thread *thread, Class *class, Handle value) {
    KeptList list = {&class->mirror, known_field.Class_vmConstants, &class->constants, &class->constant_count};
    return append(thread, list, value);
}

Handle class_get_constant(Thread *thread, Class *class, int32_t position) {
    assert(position >= 0 && (uint32_t)position < LOAD_RELAXED(&class->constant_count));
    return handle_new(thread, access_load(array_slot(root_load(&class->constants), (size_t)position)));
}

bool class_keep(Thread *thread, Class *keeper, Class *kept) {
    return kept->is_permanent || class_add_constant(thread, keeper, class_handle(thread, kept)) >= 0;
}

int32_t class_remember_exception(Thread *thread, Class *class) {
    assert(thread_failed(thread));
    Handle exception = handle_new(thread, thread->exception);
    thread->exception = NULL;
    int32_t position = class_add_constant(thread, class, exception);
    if (position >= 0) thread->exception = handle_get(exception);
    return position;
}

int32_t loader_keep(Thread *thread, Loader *loader, Handle value) {
    assert(loader != &boot_loader);
    KeptList list = {&loader->object, known_field.ClassLoader_vmKept, &loader->kept, &loader->kept_count};
    return append(thread, list, value);
}
