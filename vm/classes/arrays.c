// The classes that have no class file: arrays and primitives (JVMS 5.3.3).
#include "classfile/descriptor.h"
#include "vm/classes/construction.h"
#include "vm/jdk/known.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

static Class *array_interfaces[2];

void primitive_classes_create(Thread *thread) {
    array_interfaces[0] = known_class.Cloneable;
    array_interfaces[1] = known_class.Serializable;
    for (const char *type = "ZBCSIJFDV"; *type; type++) {
        Class *class = class_new(thread, &boot_loader, true, &(Arena){0});
        class->name = symbol_keep(symbol_of(type_keyword(*type)));
        class->type = *type;
        class->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
        class->package = symbol_keep(known_class.Object->package);
        class->module = known_class.Object->module;
        class->state = CLASS_INITIALIZED;
        pthread_mutex_lock(&classes_lock);
        loader_adopt(class, NULL);
        pthread_mutex_unlock(&classes_lock);
        primitive_classes[(size_t)*type] = class;
        if (*type != 'V') class_array_of(thread, class);
    }
}

static Symbol array_name(const Class *component) {
    AUTO_FREE char *name = class_is_primitive(component) ? text_format("[%c", component->type)
                           : class_is_array(component)   ? text_format("[%s", component->name)
                                                         : text_format("[L%s;", component->name);
    return symbol_of(name);
}

static void describe_array(Class *array, Class *component) {
    bool primitive = class_is_primitive(component);
    array->shape.kind = primitive ? SHAPE_PRIMITIVE_ARRAY : SHAPE_REFERENCE_ARRAY;
    array->shape.element_shift = (uint8_t)(primitive ? type_size_shift(component->type) : __builtin_ctzl(slot_size()));
    array->shape.instance_size = ARRAY_HEADER_SIZE;
    array->component = component;
    array->name = symbol_keep(array_name(component));
    array->package = symbol_keep(component->package);
    array->module = component->module;
    array->flags = (component->flags & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    array->is_cloneable = true;
    array->state = CLASS_INITIALIZED;
    class_set_supertypes(array, known_class.Object, array_interfaces, COUNT_OF(array_interfaces));
    class_inherit_vtable(array);
}

Class *class_array_of(Thread *thread, Class *component) {
    Class *array = LOAD_ACQUIRE(&component->array_class);
    if (array) return array;
    if (component->type == 'V' || strspn(component->name, "[") >= MOST_DIMENSIONS)
        return throw_plain(thread, "java/lang/IllegalArgumentException");
    array = class_new(thread, component->loader, component->is_permanent, &(Arena){0});
    if (!array) return NULL;
    describe_array(array, component);
    Handle mirror = mirror_new(thread, array);

    // Another thread may have made the same class meanwhile.
    pthread_mutex_lock(&classes_lock);
    if (!component->array_class && !thread_failed(thread)) {
        loader_adopt(array, mirror);
        if (mirror) object_store(class_mirror(component), known_field.Class_vmArrayClass, handle_get(mirror));
        STORE_RELEASE(&component->array_class, array);
    } else {
        class_free(array);
    }
    pthread_mutex_unlock(&classes_lock);
    return thread_failed(thread) ? NULL : component->array_class;
}
