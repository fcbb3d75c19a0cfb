// HotSpot's layout depends on its version, its collector, the size of its heap and several flags, and a dump names none
// of these. But an object's id is its address, and most objects are directly followed by another. So each layout is
// tried on a sample, and the right one is that under which the most objects end just where another starts.
#include "lab/heap/dump_sizes.h"

// The usual one comes first, and wins a tie.
static const struct {
    size_t header, array_header;
} headers[] = {
    {12, 16}, // A mark word and a compressed class pointer.
    {8, 12},  // -XX:+UseCompactObjectHeaders.
    {16, 24}, // -XX:-UseCompressedClassPointers, which up to JDK 14 came with wide references.
    {16, 20}, // The same in the JDKs that no longer pad an array's length.
};

typedef struct {
    uint64_t address;
    bool is_array;
    uint64_t primitive_bytes, references;
} Shape;

static void add_values(Shape *shape, uint8_t type, uint64_t count) {
    shape->references += type == HPROF_OBJECT ? count : 0;
    shape->primitive_bytes += count * hprof_value_size(type, 0);
}

static void add_fields(const DumpIndex *dump, Shape *shape, uint64_t class_id) {
    DumpClass class = {.super = class_id};
    for (int depth = 0; depth < DUMP_DEEPEST_HIERARCHY && dump_find_class(dump, class.super, &class); depth++) {
        for (uint64_t count = cursor_number(&class.fields, 2); count > 0; count--) {
            cursor_id(&class.fields);
            add_values(shape, cursor_type(&class.fields), 1);
        }
    }
}

static Shape shape_at(const DumpIndex *dump, size_t offset) {
    Cursor cursor = dump_cursor_at(dump, offset);
    HprofEntry tag = cursor_number(&cursor, 1);
    Shape shape = {.address = cursor_id(&cursor), .is_array = tag != HPROF_INSTANCE};
    cursor_take(&cursor, 4);
    if (shape.is_array) {
        uint64_t length = cursor_number(&cursor, 4);
        add_values(&shape, tag == HPROF_OBJECT_ARRAY ? HPROF_OBJECT : cursor_type(&cursor), length);
    } else {
        add_fields(dump, &shape, cursor_id(&cursor));
    }
    return shape;
}

static size_t count_fits(const DumpIndex *dump, const Shape *shapes, size_t count, const DumpSizes *sizes) {
    size_t fits = 0;
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        uint64_t contents = shape->primitive_bytes + shape->references * sizes->reference;
        uint64_t end = shape->address + dump_object_size(sizes, shape->is_array, contents);
        fits += id_index_find(&dump->objects.index, end) != 0;
    }
    return fits;
}

// -XX:ObjectAlignmentInBytes takes the powers of two from 8 to 256. It is the largest that divides all addresses.
static size_t find_alignment(const DumpIndex *dump) {
    uint64_t bits = 256;
    for (size_t number = 1; number <= dump->objects.index.count; number++) bits |= dump->objects.index.ids[number];
    return MAX(bits & -bits, 8);
}

DumpSizes dump_sizes_find(const DumpIndex *dump) {
    AUTO_FREE char *layout = dump_string(dump, HPROF_LAYOUT_ID, "");
    if (text_equals(layout, HPROF_LAYOUT_NARROW)) return (DumpSizes){8, 16, 4, 8};
    if (text_equals(layout, HPROF_LAYOUT_WIDE)) return (DumpSizes){8, 16, 8, 8};
    if (dump->file.id_size == 4) return (DumpSizes){8, 12, 4, 8};

    size_t count = dump->samples.offsets.count;
    AUTO_FREE Shape *shapes = allocate_zeroed(count + 1, sizeof *shapes);
    for (size_t i = 0; i < count; i++) shapes[i] = shape_at(dump, dump->samples.offsets.items[i]);

    DumpSizes best = {headers[0].header, headers[0].array_header, 4, 8};
    size_t most_fits = 0, alignment = find_alignment(dump);
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        for (size_t reference = 4; reference <= 8; reference *= 2) {
            DumpSizes sizes = {headers[i].header, headers[i].array_header, reference, alignment};
            size_t fits = count_fits(dump, shapes, count, &sizes);
            if (fits <= most_fits) continue;
            best = sizes;
            most_fits = fits;
        }
    }
    return best;
}
