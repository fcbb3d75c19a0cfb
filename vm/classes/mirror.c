// A class's mirror is its java.lang.Class object.
#include "vm/classes/construction.h"
#include "vm/classes/modules.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/objects/recent_roots.h"

static bool started;

Handle mirror_new(Thread *thread, Class *class) {
    if (!started) return NULL;
    size_t size = align_up(known_class.Class->shape.instance_size + class->static_size, OBJECT_ALIGNMENT);
    Object *mirror = object_allocate(thread, known_class.Class, size);
    if (!mirror) return NULL;
    ((ExtendedHeader *)mirror)->size = (uint32_t)size;
    ((ExtendedHeader *)mirror)->tail_references = class->static_reference_count;
    FIELD_AT(Class *, mirror, known_field.Class_vmClass) = class;
    FIELD_AT(uint16_t, mirror, known_field.Class_modifiers) = (uint16_t)class_modifiers(class);
    FIELD_AT(bool, mirror, known_field.Class_primitive) = class_is_primitive(class);
    object_store(mirror, known_field.Class_classLoader, root_load(&class->loader->object));
    object_store(mirror, known_field.Class_module, module_object(class->module));
    if (class_is_array(class)) object_store(mirror, known_field.Class_componentType, class_mirror(class->component));
    return handle_new(thread, mirror);
}

static void ensure_mirror(Thread *thread, Class *class) {
    if (class_mirror(class)) return;
    if (class_is_array(class)) ensure_mirror(thread, class->component);
    HANDLE_SCOPE(thread);
    root_store_recent(&class->mirror, handle_get(mirror_new(thread, class)), ROOT_CLASS);
}

void mirrors_start(Thread *thread) {
    assert(!started);
    started = true;
    for (Class *class = boot_loader.defined; class; class = class->next) ensure_mirror(thread, class);
}
