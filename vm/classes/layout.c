// Where fields lie: instance fields behind those of the superclass, static ones in the tail of the class's mirror.
#include "vm/classes/construction.h"
#include "vm/jdk/known.h"

static uint32_t field_size(const Field *field) {
    return field->type == 'L' ? (uint32_t)slot_size() : 1U << type_size_shift(field->type);
}

static bool is_static(const Field *field) { return field->flags & ACC_STATIC; }
static bool is_instance_field(const Field *field) { return !is_static(field); }
static bool is_static_reference(const Field *field) { return is_static(field) && field->type == 'L'; }
static bool is_static_primitive(const Field *field) { return is_static(field) && field->type != 'L'; }

// Threads that write different fields in one cache line slow each other down (false sharing). So the JDK marks some
// classes, and some groups of fields, to be kept apart from all else. Processors fetch lines of 64 bytes in pairs.
#define CONTENDED "Ljdk/internal/vm/annotation/Contended;"
enum { CONTENDED_PADDING = 128 };

// NULL for an ordinary field. One that names no group is a group of its own.
static Symbol contention_group(const Field *field) {
    if (!field->owner->file->has_annotated_fields || is_static(field) || !field->owner->loader->is_jdk) return NULL;
    Symbol group = annotation_text(field->owner->file, field_info(field).annotations, CONTENDED);
    return group && !*group ? field_name(field) : group;
}

// Places the chosen fields of a contention group from `offset` on, and returns where they end. Each time it takes the
// largest field that is aligned at the present offset, so small fields fill the gap in front of large ones.
static uint32_t place_fields(Class *class, bool (*chosen)(const Field *), Symbol group, uint32_t offset) {
    Field *end = class->fields + class->field_count;
    Field *next_of_size[] = {class->fields, class->fields, class->fields, class->fields};
    for (;;) {
        Field *best = NULL;
        bool any_left = false;
        for (unsigned shift = 0; shift < COUNT_OF(next_of_size); shift++) {
            Field **next = &next_of_size[shift];
            while (*next < end && (!chosen(*next) || field_size(*next) != 1U << shift || (*next)->offset ||
                                   contention_group(*next) != group))
                ++*next;
            any_left |= *next < end;
            if (*next < end && offset % (1U << shift) == 0) best = *next;
        }
        if (!any_left) return offset;
        if (best) best->offset = offset;
        offset += best ? field_size(best) : 1;
    }
}

static Field *field_named(const Class *class, const char *name) {
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (text_equals(field_name(&class->fields[i]), name)) return &class->fields[i];
    }
    return NULL;
}

static void add_field(Class *class, FieldInfo info) {
    assert(class->fields);
    class->fields[class->field_count++] =
        (Field){.owner = class, .flags = info.flags, .type = descriptor_type(info.descriptor)};
}

static void create_fields(Class *class, const KnownField *known, size_t known_count) {
    const ClassFile *file = class->file;
    class->fields = ARENA_NEW(&class->arena, Field, file->field_count + known_count);
    for (uint32_t i = 0; i < file->field_count; i++) add_field(class, classfile_field(file, i));
    FieldInfo *added = ARENA_NEW(&class->arena, FieldInfo, known_count);
    class->added_fields = added;
    for (size_t i = 0; i < known_count; i++) {
        if (field_named(class, known[i].name)) continue;
        if (!known[i].descriptor) fail("this JDK's class %s has no field %s", class->name, known[i].name);
        *added = (FieldInfo){.flags = ACC_PRIVATE,
                             .name = symbol_keep(symbol_of(known[i].name)),
                             .descriptor = symbol_keep(symbol_of(known[i].descriptor))};
        add_field(class, *added++);
    }
}

static bool is_boot_class(const Class *class, const char *name) {
    return class->loader == &boot_loader && text_equals(class->name, name);
}

// The collector treats a Reference's referent apart from all other fields.
static bool is_traced(const Field *field) {
    return is_instance_field(field) && field->type == 'L' &&
           !(field_name(field) == SYMBOL("referent") && is_boot_class(field->owner, "java/lang/ref/Reference"));
}

// The offsets must ascend. Fields of one size are placed in the file's order, so only contended ones need sorting in.
static void list_references(Class *class) {
    Shape *shape = &class->shape;
    uint32_t own = 0;
    for (uint32_t i = 0; i < class->field_count; i++) own += is_traced(&class->fields[i]);
    if (own == 0) return;
    uint32_t *offsets = ARENA_NEW(&class->arena, uint32_t, shape->reference_count + own);
    for (uint32_t i = 0; i < shape->reference_count; i++) offsets[i] = shape->reference_offsets[i];
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (!is_traced(&class->fields[i])) continue;
        uint32_t offset = class->fields[i].offset, place = shape->reference_count++;
        for (; place > 0 && offsets[place - 1] > offset; place--) offsets[place] = offsets[place - 1];
        offsets[place] = offset;
    }
    shape->reference_offsets = offsets;
}

static void choose_shape_kind(Class *class) {
    static const char *const reference_classes[] = {
        [STRENGTH_SOFT] = "java/lang/ref/SoftReference",
        [STRENGTH_WEAK] = "java/lang/ref/WeakReference",
        [STRENGTH_FINAL] = "java/lang/ref/FinalReference",
        [STRENGTH_PHANTOM] = "java/lang/ref/PhantomReference",
    };
    if (is_boot_class(class, "java/lang/Class")) class->shape.kind = SHAPE_EXTENDED;
    for (size_t strength = 0; strength < COUNT_OF(reference_classes); strength++) {
        if (!is_boot_class(class, reference_classes[strength])) continue;
        class->shape.kind = SHAPE_REFERENCE;
        class->shape.strength = (uint8_t)strength;
    }
}

static uint32_t place_instance_fields(Class *class, uint32_t offset) {
    bool is_padded = class->loader->is_jdk && annotations_include(class->file, class->file->annotations, CONTENDED);
    offset = place_fields(class, is_instance_field, NULL, is_padded ? offset + CONTENDED_PADDING : offset);
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (is_static(field) || field->offset) continue;
        offset = place_fields(class, is_instance_field, contention_group(field), offset + CONTENDED_PADDING);
        is_padded = true;
    }
    return is_padded ? offset + CONTENDED_PADDING : offset;
}

static void lay_out_instance(Class *class) {
    if (class->super) class->shape = class->super->shape;
    choose_shape_kind(class);
    uint32_t start = class->super ? class->super->fields_end : OBJECT_HEADER_SIZE;
    if (class->shape.kind == SHAPE_EXTENDED) start = EXTENDED_HEADER_SIZE;
    class->fields_end = place_instance_fields(class, start);
    class->shape.instance_size = (uint32_t)align_up(class->fields_end, OBJECT_ALIGNMENT);
    list_references(class);
}

static void lay_out_statics(Class *class) {
    const Class *class_class = class->shape.kind == SHAPE_EXTENDED ? class : known_class.Class;
    if (!class_class) return; // These are the supertypes of java.lang.Class, which have no static fields.
    uint32_t start = class_class->shape.instance_size;
    uint32_t references_end = place_fields(class, is_static_reference, NULL, start);
    class->static_reference_count = (references_end - start) / (uint32_t)slot_size();
    class->static_size = place_fields(class, is_static_primitive, NULL, references_end) - start;
}

void class_lay_out(Class *class) {
    assert(class->file && !class->fields);
    size_t known_count = 0;
    const KnownField *known = class->loader == &boot_loader ? known_fields_of(class->name, &known_count) : NULL;
    create_fields(class, known, known_count);
    lay_out_instance(class);
    lay_out_statics(class);
    for (size_t i = 0; i < known_count; i++) *known[i].offset = field_named(class, known[i].name)->offset;
}
