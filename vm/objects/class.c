// A class's place in the hierarchy, its names, and the search for its members.
#include "vm/objects/class.h"

#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

Class *primitive_classes['Z' + 1];

// ---- Subtypes. ----

static bool implements(const Class *class, const Class *interface) {
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        if (class->all_interfaces[i] == interface) return true;
    }
    return false;
}

static void add_interfaces(Class *class, Class *const *interfaces, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!implements(class, interfaces[i])) class->all_interfaces[class->all_interface_count++] = interfaces[i];
    }
}

static void collect_interfaces(Class *class) {
    const Class *super = class->super;
    if (class->interface_count == 0) {
        class->all_interfaces = super->all_interfaces;
        class->all_interface_count = super->all_interface_count;
        return;
    }
    size_t most = super->all_interface_count + class->interface_count;
    for (uint32_t i = 0; i < class->interface_count; i++) most += class->interfaces[i]->all_interface_count;
    class->all_interfaces = ARENA_NEW(&class->arena, Class *, most);
    for (uint32_t i = 0; i < class->interface_count; i++) {
        Class *direct = class->interfaces[i];
        class->depth = MAX(class->depth, direct->depth + 1);
        if (implements(class, direct)) continue; // Then it has that one's interfaces too.
        add_interfaces(class, &direct, 1);
        add_interfaces(class, direct->all_interfaces, direct->all_interface_count);
    }
    add_interfaces(class, super->all_interfaces, super->all_interface_count);
}

void class_set_supertypes(Class *class, Class *super, Class **interfaces, uint32_t interface_count) {
    assert(!class->super && (super || interface_count == 0));
    class->super = super;
    class->interfaces = interfaces;
    class->interface_count = interface_count;
    if (super) {
        memcpy(class->display, super->display, sizeof class->display);
        class->depth = super->depth + 1;
        collect_interfaces(class);
    }
    // Interfaces and arrays of references have subtypes that are not their subclasses.
    bool in_tree = !class_is_interface(class) && !(class_is_array(class) && !class_is_primitive(class->component));
    unsigned depth = super ? super->display_index + 1U : 0;
    if (in_tree && depth < DISPLAY_SIZE) {
        class->display_index = (uint8_t)depth;
        class->display[depth] = class;
    }
}

static bool has_supertype(const Class *class, Class *target) {
    if (class_is_interface(target)) return implements(class, target);
    if (class_is_array(target)) return class_is_array(class) && class_is_subtype(class->component, target->component);
    while (class && class != target) class = class->super;
    return class != NULL;
}

bool class_search_supertypes(Class *class, Class *target) {
    if (!has_supertype(class, target)) return false;
    STORE_RELAXED(&class->last_supertype, target);
    return true;
}

bool class_extends_boot_class(const Class *class, Symbol name) {
    for (; class; class = class->super) {
        if (class->name == name && class->loader == &boot_loader) return true;
    }
    return false;
}

// ---- Names. ----

const char *class_java_name(const Class *class) {
    const char *known = LOAD_ACQUIRE(&class->java_name);
    if (known) return known;
    AUTO_FREE char *dotted = name_with_dots(class->name);
    const Class *element = class;
    while (class_is_array(element)) element = element->component;
    // The last slash of a hidden class's name parts it from its suffix, and stays.
    if (element->is_hidden) *strrchr(dotted, '.') = '/';
    known = arena_copy(&((Class *)class)->arena, dotted, strlen(dotted) + 1);
    STORE_RELEASE(&((Class *)class)->java_name, known);
    return known;
}

char *method_describe(const Method *method) {
    return descriptor_method_to_java(method->owner->name, method->name, method->descriptor);
}

// ---- Mirrors. ----

Handle class_handle(Thread *thread, Class *class) { return class ? handle_new(thread, class_mirror(class)) : NULL; }

Class *class_of_mirror(Handle mirror) {
    Object *object = handle_get(mirror);
    return object ? FIELD_AT(Class *, object, known_field.Class_vmClass) : NULL;
}

// A nested class's real modifiers, such as private and static, are only in the InnerClasses attribute.
static int declared_modifiers(const Class *class) {
    const ClassFile *file = class->file;
    Symbol name = constant_text(file, file->this_class);
    for (const InnerClass *inner = file->inner_classes; inner < file->inner_classes + file->inner_class_count;
         inner++) {
        if (!class->is_hidden && inner->inner_class && constant_text(file, inner->inner_class) == name)
            return inner->flags;
    }
    return class->flags;
}

int class_modifiers(const Class *class) {
    if (class_is_primitive(class)) return class->flags;
    if (class_is_array(class))
        return (class_modifiers(class->component) & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE)) | ACC_ABSTRACT |
               ACC_FINAL;
    return declared_modifiers(class) & ~(ACC_SUPER | ACC_MODULE);
}

// ---- Members. ----

Method *class_declared_method(const Class *class, Symbol name, Symbol descriptor) {
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].name == name && class->methods[i].descriptor == descriptor) return &class->methods[i];
    }
    return NULL;
}

Field *class_declared_field(const Class *class, Symbol name, Symbol descriptor) {
    const ClassFile *file = class->file;
    for (uint32_t i = 0; file && i < file->field_count; i++) {
        if (classfile_field_name(file, i) != name) continue;
        if (!descriptor || classfile_field(file, i).descriptor == descriptor) return &class->fields[i];
    }
    return NULL;
}

// Interfaces that extend several others can be reached on exponentially many paths, so this does not recurse.
Field *class_find_interface_field(const Class *class, Symbol name, Symbol descriptor) {
    Field *field = NULL;
    for (uint32_t i = 0; !field && i < class->interface_count; i++) {
        const Class *direct = class->interfaces[i];
        field = class_declared_field(direct, name, descriptor);
        for (uint32_t j = 0; !field && j < direct->all_interface_count; j++)
            field = class_declared_field(direct->all_interfaces[j], name, descriptor);
    }
    return field;
}

Field *class_find_field(const Class *class, Symbol name, Symbol descriptor) {
    Field *field = NULL;
    for (; class && !field; class = class->super) {
        field = class_declared_field(class, name, descriptor);
        if (!field) field = class_find_interface_field(class, name, descriptor);
    }
    return field;
}
