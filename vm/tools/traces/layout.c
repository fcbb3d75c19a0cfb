// Every figure is read from the records that the running VM uses: see gc/object.h, vm/classes/layout.c and dispatch.h.
#include "vm/tools/traces/layout.h"

#include <stdio.h>

#include "support/printable.h"
#include "vm/classes/dispatch.h"
#include "vm/jdk/known.h"

static void print_line(const char *format, ...) PRINTF_LIKE(1);
static void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_vformat(format, arguments);
    va_end(arguments);
    AUTO_FREE char *line = printable_text(text);
    puts(line);
}

// ---- Objects ----

static void print_bits(int shift, int count, const char *meaning) {
    AUTO_FREE char *range = count > 1 ? text_format("%d-%d", shift + count - 1, shift) : text_format("%d", shift);
    print_line("%16s  %s", range, meaning);
}

static void print_header(const Shape *shape) {
    AUTO_FREE char *id = text_format("class id, here %u", shape_id(shape));
    print_line("  Header, 0x%016lx in a new object", shape_header(shape));
    print_line("%16s", "bits");
    print_bits(HEADER_SHAPE_SHIFT, 64 - HEADER_SHAPE_SHIFT, id);
    print_bits(HEADER_HASH_SHIFT, HEADER_HASH_BITS, "identity hash, 0 until it is asked for");
    print_bits(HEADER_COUNT_SHIFT, HEADER_COUNT_BITS, "reference count, for a collector that counts");
    print_bits(HEADER_AGE_SHIFT, HEADER_AGE_BITS, "age, in young collections");
    print_bits(__builtin_ctzl(HEADER_FORWARDED), 1, "forwarded: a collector has copied the object");
    print_bits(__builtin_ctzl(HEADER_QUEUE), 1, "queue: a thread waits for the lock");
    print_bits(__builtin_ctzl(HEADER_LOCKED), 1, "locked");
}

static void print_columns(void) { print_line("%10s%6s", "offset", "size"); }
static void print_row(size_t offset, size_t size, const char *what) { print_line("%10zu%6zu  %s", offset, size, what); }

typedef VECTOR(const Field *) Fields;

static size_t field_size(const Field *field) {
    return field->type == 'L' ? slot_size() : (size_t)1 << type_size_shift(field->type);
}

static int compare_offsets(const void *a, const void *b) {
    return (int)(*(const Field *const *)a)->offset - (int)(*(const Field *const *)b)->offset;
}

static void print_field(const Field *field) {
    AUTO_FREE char *type = descriptor_to_java(field_info(field).descriptor);
    AUTO_FREE char *what = text_format("%s %s.%s%s", type, class_java_name(field->owner), field_name(field),
                                       field_added_by_vm(field) ? " (added by the VM)" : "");
    print_row(field->offset, field_size(field), what);
}

// Prints the fields and the gaps between `start` and `end`, frees the list, and returns the bytes in the gaps.
static size_t print_fields(Fields fields, size_t start, size_t end) {
    if (fields.count > 0) qsort(fields.items, fields.count, sizeof(Field *), compare_offsets);
    size_t padding = 0;
    for (size_t i = 0; i <= fields.count; i++) {
        size_t next = i < fields.count ? fields.items[i]->offset : end;
        if (next > start) print_row(start, next - start, "(padding)");
        padding += next - start;
        if (i == fields.count) break;
        print_field(fields.items[i]);
        start = next + field_size(fields.items[i]);
    }
    free(fields.items);
    return padding;
}

static void print_instance(const Class *class) {
    bool is_extended = class->shape.kind == SHAPE_EXTENDED;
    size_t header = is_extended ? EXTENDED_HEADER_SIZE : OBJECT_HEADER_SIZE, size = class->shape.instance_size;
    Fields fields = {0};
    FOR_EACH_INSTANCE_FIELD(field, class) VECTOR_PUSH(&fields, field);
    print_line("  Instance");
    print_columns();
    print_row(0, OBJECT_HEADER_SIZE, "(header)");
    if (is_extended) print_row(OBJECT_HEADER_SIZE, header - OBJECT_HEADER_SIZE, "(sizes of the tail of static fields)");
    size_t padding = print_fields(fields, header, size);
    print_line("  %zu bytes: %zu of header, %zu of fields, %zu of padding", size, header, size - header - padding,
               padding);
}

static void print_array(const Class *class) {
    size_t length_end = offsetof(ArrayHeader, length) + sizeof(int32_t), element = 1U << class->shape.element_shift;
    print_line("  Instance");
    print_columns();
    print_row(0, OBJECT_HEADER_SIZE, "(header)");
    print_row(offsetof(ArrayHeader, length), sizeof(int32_t), "int length");
    print_row(length_end, ARRAY_HEADER_SIZE - length_end, "(padding)");
    print_row(ARRAY_HEADER_SIZE, element, "element 0, and the others behind it");
    print_line("  %d + %zu * length bytes, rounded up to a multiple of %d", ARRAY_HEADER_SIZE, element,
               OBJECT_ALIGNMENT);
}

static void print_statics(const Class *class) {
    if (class->static_size == 0) return;
    Fields fields = {0};
    for (const Field *field = class->fields; field != class->fields + class->field_count; field++)
        if (field->flags & ACC_STATIC) VECTOR_PUSH(&fields, field);
    print_line("  Static fields, in the tail of its java.lang.Class object");
    print_columns();
    size_t start = known_class.Class->shape.instance_size;
    print_fields(fields, start, start + class->static_size);
}

// ---- Methods ----

static void print_vtable(const Class *class) {
    print_line("  Virtual table");
    print_line("%16s", "index");
    for (uint32_t i = 0; i < class->vtable_length; i++) {
        const Method *method = class->vtable[i];
        AUTO_FREE char *name = method_describe(method);
        const char *abstract = method->flags & ACC_ABSTRACT ? "abstract " : "";
        if (method->owner == class && class->super && i < class->super->vtable_length)
            print_line("%16u  %s%s, overrides %s's", i, abstract, name,
                       class_java_name(class->super->vtable[i]->owner));
        else
            print_line("%16u  %s%s", i, abstract, name);
    }
}

// NULL for an alias.
static const Class *interface_with_selector(const Class *class, int32_t selector) {
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        const Class *interface = class->all_interfaces[i];
        for (const Method *method = interface->methods; method != interface->methods + interface->method_count;
             method++)
            if (method->dispatch_index == selector || dispatch_virtual_index(method) == selector) return interface;
    }
    return NULL;
}

static void print_interface_table(const Class *class) {
    const InterfaceTable *table = class->interface_table;
    if (table->count == 0) return print_line("  Interface table: empty, since no call has looked a method up in it");
    print_line("  Interface table: %u of %u entries, each filled by the first call that needed it", table->count,
               table->mask + 1);
    print_line("%10s%12s", "entry", "selector");
    for (uint32_t i = 0; i <= table->mask; i++) {
        const InterfaceEntry *entry = &table->entries[i];
        if (entry->selector == 0) continue;
        const Class *interface = interface_with_selector(class, entry->selector);
        AUTO_FREE char *name = method_describe(entry->method);
        print_line("%10u%12d  %s, for %s", i, entry->selector, name,
                   interface ? class_java_name(interface) : "an interface that inherits it");
    }
}

static void print_selectors(const Class *interface) {
    print_line(
        "  An interface has no instances and no table. Each method has a selector, a key to its classes' tables");
    for (const Method *method = interface->methods; method != interface->methods + interface->method_count; method++) {
        if (method->dispatch_index == NO_DISPATCH) continue;
        AUTO_FREE char *name = method_describe(method);
        print_line("%16d  %s", method->dispatch_index, name);
    }
}

void layout_print(const Class *class) {
    AUTO_FREE char *array_name = class_is_array(class) ? descriptor_to_java(class->name) : NULL;
    print_line("Layout of %s", array_name ? array_name : class_java_name(class));
    if (class_is_interface(class)) {
        print_selectors(class);
        print_statics(class);
    } else {
        array_name ? print_array(class) : print_instance(class);
        print_header(&class->shape);
        print_statics(class);
        print_vtable(class);
        if (!array_name && class->all_interface_count > 0) print_interface_table(class);
    }
    putchar('\n');
    fflush(stdout);
}
