// An object's id in the dump is its address, a class's that of its mirror, and a string's that of its symbol.
// support/heap/hprof.h outlines the format.
#include "vm/diagnostics/heap_dump.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/output_file.h"
#include "vm/classes/loader.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/stack/backtrace.h"
#include "vm/threads/safepoint.h"

enum { ID = 8 };

// Every object names the stack trace of its allocation, which is this empty one. Thread n has trace NO_TRACE + n.
enum { NO_TRACE = 1 };

// A segment's length has 32 bits. An array that is too long for a segment of its own is cut, as HotSpot cuts it.
#define SEGMENT_SIZE (64 * MB)
#define LONGEST_ELEMENTS ((size_t)UINT32_MAX - 64)

typedef struct {
    FILE *file; // NULL in the rehearsal that collects the strings.
    int error;  // The first errno.
    uint64_t position, segment_start;
    bool live_only;
    Snapshot snapshot;
    IdIndex strings;
    IdIndex classes; // A class's number here is its serial number.
} Dump;

// ---- Values and records. ----

static void put_bytes(Dump *dump, const void *bytes, size_t size) {
    if (!dump->file || dump->error) return;
    if (fwrite_unlocked(bytes, 1, size, dump->file) != size) dump->error = errno;
    dump->position += size;
}

static void put(Dump *dump, size_t size, uint64_t value) {
    uint64_t bytes = htobe64(value << (64 - 8 * size));
    put_bytes(dump, &bytes, size);
}

static void put_object(Dump *dump, const Object *object) { put(dump, ID, (uintptr_t)object); }

static void put_string(Dump *dump, Symbol text) {
    id_index_add(&dump->strings, (uintptr_t)text);
    put(dump, ID, (uintptr_t)text);
}

static uint8_t type_code(char type) { return (uint8_t)(strchr(HPROF_TYPES, type) - HPROF_TYPES); }
static size_t value_size(char type) { return type == 'L' ? ID : (size_t)1 << type_size_shift(type); }

static void put_primitive(Dump *dump, size_t size, const char *address) {
    uint64_t value = 0;
    memcpy(&value, address, size);
    put(dump, size, value);
}

static void put_field(Dump *dump, Object *object, const Field *field) {
    if (field->type != 'L') {
        put_primitive(dump, value_size(field->type), (char *)object + field->offset);
        return;
    }
    Object *value = snapshot_load(object, field);
    put_object(dump, snapshot_is_referent(field) && !snapshot_number(&dump->snapshot, value) ? NULL : value);
}

static void begin_record(Dump *dump, HprofRecord tag, size_t length) {
    put(dump, 1, tag);
    put(dump, 4, 0);
    put(dump, 4, length);
}

static void end_segment(Dump *dump) {
    if (!dump->segment_start || dump->error) return;
    uint32_t length = htobe32((uint32_t)(dump->position - dump->segment_start));
    if (fflush(dump->file) != 0 || pwrite(fileno(dump->file), &length, 4, (off_t)dump->segment_start - 4) < 0)
        dump->error = errno;
}

// `extra` is the size of the elements, if the entry is an array.
static void begin_entry(Dump *dump, HprofEntry tag, size_t extra) {
    if (dump->file && (!dump->segment_start || dump->position - dump->segment_start + extra > SEGMENT_SIZE)) {
        end_segment(dump);
        begin_record(dump, HPROF_SEGMENT, 0);
        dump->segment_start = dump->position;
    }
    put(dump, 1, tag);
}

// ---- Strings and stacks. ----

static void write_string(Dump *dump, uint64_t id, const char *text) {
    begin_record(dump, HPROF_STRING, ID + strlen(text));
    put(dump, ID, id);
    put_bytes(dump, text, strlen(text));
}

static void write_strings(Dump *dump) {
    for (size_t i = 1; i <= dump->strings.count; i++)
        write_string(dump, dump->strings.ids[i], (Symbol)dump->strings.ids[i]);
    write_string(dump, HPROF_LAYOUT_ID, slot_size() == 4 ? HPROF_LAYOUT_NARROW : HPROF_LAYOUT_WIDE);
    uint64_t id = HPROF_FIRST_VARIABLE_ID;
    for (size_t i = 0; i < dump->snapshot.roots.count; i++) {
        const SnapshotRoot *root = &dump->snapshot.roots.items[i];
        if (root->kind == HPROF_ROOT_JAVA_FRAME) write_string(dump, id++, root->variable);
    }
}

// Frames have identifiers of their own, which no object shares.
static void write_frame(Dump *dump, BacktraceEntry entry, size_t id) {
    enum { LINE_UNKNOWN = -1, LINE_NATIVE = -3 };
    const Method *method = backtrace_method(entry);
    const char *file = backtrace_file(entry);
    begin_record(dump, HPROF_FRAME, 4 * ID + 8);
    put(dump, ID, id);
    put_string(dump, method->name);
    put_string(dump, method->descriptor);
    put_string(dump, symbol_of(file ? file : "Unknown Source"));
    put(dump, 4, id_index_find(&dump->classes, (uintptr_t)class_mirror(method->owner)));
    int line = backtrace_line(entry);
    put(dump, 4, (uint32_t)(method->flags & ACC_NATIVE ? LINE_NATIVE : MAX(line, LINE_UNKNOWN)));
}

static void begin_trace(Dump *dump, size_t thread_number, size_t depth) {
    begin_record(dump, HPROF_TRACE, 12 + depth * ID);
    put(dump, 4, NO_TRACE + thread_number);
    put(dump, 4, thread_number);
    put(dump, 4, depth);
}

static void write_stacks(Dump *dump) {
    begin_trace(dump, 0, 0);
    for (size_t i = 0; i < dump->snapshot.threads.count; i++) {
        SnapshotThread thread = dump->snapshot.threads.items[i];
        size_t end = thread.first_frame + thread.depth;
        for (size_t j = thread.first_frame; j < end; j++) write_frame(dump, dump->snapshot.frames.items[j], j + 1);
        begin_trace(dump, i + 1, thread.depth);
        for (size_t j = thread.first_frame; j < end; j++) put(dump, ID, j + 1);
    }
}

// ---- Classes. ----

static size_t instance_length(const Class *class) {
    size_t length = 0;
    FOR_EACH_INSTANCE_FIELD(field, class) length += value_size(field->type);
    return length;
}

static void count_extra(UNUSED Symbol name, UNUSED Object *value, void *count) { ++*(size_t *)count; }

static void write_extra(Symbol name, Object *value, void *dump) {
    put_string(dump, name);
    put(dump, 1, HPROF_OBJECT);
    put_object(dump, value);
}

static void write_fields(Dump *dump, Object *mirror, Class *class, bool statics) {
    size_t count = 0, extras = 0;
    for (uint32_t i = 0; i < class->field_count; i++) count += (bool)(class->fields[i].flags & ACC_STATIC) == statics;
    if (statics) snapshot_visit_class_extras(class, count_extra, &extras);
    if (count + extras > UINT16_MAX) extras = 0;
    put(dump, 2, count + extras);
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if ((bool)(field->flags & ACC_STATIC) != statics) continue;
        put_string(dump, field_name(field));
        put(dump, 1, type_code(field->type));
        if (statics) put_field(dump, mirror, field);
    }
    if (extras > 0) snapshot_visit_class_extras(class, write_extra, dump);
}

static void write_class(Dump *dump, Object *mirror) {
    Class *class = snapshot_mirrored_class(mirror);
    begin_entry(dump, HPROF_CLASS, 0);
    put_object(dump, mirror);
    put(dump, 4, NO_TRACE);
    put_object(dump, class->super ? class_mirror(class->super) : NULL);
    put_object(dump, root_load(&class->loader->object));
    put_object(dump, object_load(mirror, known_field.Class_signers));
    put_object(dump, object_load(mirror, known_field.Class_protectionDomain));
    for (int reserved = 0; reserved < 2; reserved++) put_object(dump, NULL);
    put(dump, 4, instance_length(class));
    put(dump, 2, 0); // No constant pool.
    write_fields(dump, mirror, class, true);
    write_fields(dump, mirror, class, false);
}

// All that has a name in it.
static void write_metadata(Dump *dump) {
    for (size_t serial = 1; serial <= dump->classes.count; serial++) {
        Object *mirror = (Object *)dump->classes.ids[serial];
        begin_record(dump, HPROF_LOAD_CLASS, 2 * ID + 8);
        put(dump, 4, serial);
        put_object(dump, mirror);
        put(dump, 4, NO_TRACE);
        put_string(dump, snapshot_class_name(snapshot_mirrored_class(mirror)));
    }
    write_stacks(dump);
    for (size_t serial = 1; serial <= dump->classes.count; serial++)
        write_class(dump, (Object *)dump->classes.ids[serial]);
}

// ---- Objects and roots. ----

static void write_instance(Dump *dump, Object *object, Class *class) {
    begin_entry(dump, HPROF_INSTANCE, 0);
    put_object(dump, object);
    put(dump, 4, NO_TRACE);
    put_object(dump, class_mirror(class));
    put(dump, 4, instance_length(class));
    FOR_EACH_INSTANCE_FIELD(field, class) put_field(dump, object, field);
}

static void write_array(Dump *dump, Object *array, Class *class) {
    char type = class->component->type;
    size_t size = value_size(type), length = MIN((size_t)array_length(array), LONGEST_ELEMENTS / size);
    if (length < (size_t)array_length(array))
        fprintf(stderr, "Warning: HPROF has room for only %zu of an array's %d elements\n", length,
                array_length(array));
    begin_entry(dump, type == 'L' ? HPROF_OBJECT_ARRAY : HPROF_PRIMITIVE_ARRAY, length * size);
    put_object(dump, array);
    put(dump, 4, NO_TRACE);
    put(dump, 4, length);
    if (type == 'L') {
        put_object(dump, class_mirror(class));
        for (size_t i = 0; i < length; i++) put_object(dump, snapshot_element(&dump->snapshot, array, i));
        return;
    }
    put(dump, 1, type_code(type));
    const char *elements = array_elements(array);
    if (size == 1) put_bytes(dump, elements, length);
    for (size_t i = 0; size > 1 && i < length; i++) put_primitive(dump, size, elements + i * size);
}

static void write_root(Dump *dump, const SnapshotRoot *root) {
    begin_entry(dump, root->kind, 0);
    put_object(dump, root->object);
    if (root->kind == HPROF_ROOT_JNI_GLOBAL) put(dump, ID, (uintptr_t)root->global);
    if (root->thread) put(dump, 4, root->thread);
    if (root->kind == HPROF_ROOT_THREAD) put(dump, 4, NO_TRACE + root->thread);
    if (root->kind == HPROF_ROOT_JAVA_FRAME) put(dump, 4, root->depth);
    if (root->kind == HPROF_ROOT_JNI_LOCAL) put(dump, 4, UINT32_MAX); // In no frame.
}

// Readers want all strings in front of the records that use them, so those are first written to nowhere. This takes all
// the memory that a dump needs.
static void rehearse(void *context) {
    Dump *dump = context;
    snapshot_take(&dump->snapshot, dump->live_only);
    for (size_t number = 1; number <= dump->snapshot.objects.count; number++) {
        Object *object = snapshot_object(&dump->snapshot, number);
        if (snapshot_mirrored_class(object)) id_index_add(&dump->classes, (uintptr_t)object);
    }
    write_metadata(dump);
}

static void write_records(Dump *dump) {
    const Snapshot *snapshot = &dump->snapshot;
    put_bytes(dump, HPROF_MAGIC "1.0.2", sizeof HPROF_MAGIC "1.0.2");
    put(dump, 4, ID);
    put(dump, 8, (uint64_t)(clock_wall() / NANOS_PER_MILLI));
    write_strings(dump);
    write_metadata(dump);
    for (size_t number = 1; number <= snapshot->objects.count && !dump->error; number++) {
        Object *object = snapshot_object(snapshot, number);
        if (class_is_array(object_class(object)))
            write_array(dump, object, object_class(object));
        else if (!snapshot_mirrored_class(object))
            write_instance(dump, object, object_class(object));
    }
    for (size_t i = 0; i < snapshot->roots.count; i++) write_root(dump, &snapshot->roots.items[i]);
    end_segment(dump);
    begin_record(dump, HPROF_END, 0);
}

// Returns an errno, or 0.
static int write_dump(FILE *file, bool live_only) {
    SYMBOL_SCOPE();
    Dump dump = {.live_only = live_only};
    if (allocation_attempt(rehearse, &dump)) {
        dump.file = file;
        write_records(&dump);
    } else {
        dump.error = ENOMEM;
    }
    snapshot_release(&dump.snapshot);
    id_index_release(&dump.strings);
    id_index_release(&dump.classes);
    return dump.error;
}

char *heap_dump_write_stopped(const char *path, bool live_only) {
    assert(world_is_stopped());
    int descriptor;
    const char *problem = output_file_open_private(path, O_EXCL, &descriptor);
    if (problem) return text_format("%s", problem);
    FILE *file = fdopen(descriptor, "w");
    if (!file) fail("out of native memory: cannot write %s", path);
    AUTO_FREE char *buffer = allocate_zeroed(MB, 1);
    setvbuf(file, buffer, _IOFBF, MB);
    int error = write_dump(file, live_only);
    if (fclose(file) != 0 && !error) error = errno;
    if (!error) return NULL;
    // No tool reads half a dump, and the program may need the room on the disk.
    unlink(path);
    return text_format("%s", strerrordesc_np(error));
}

char *heap_dump_write(Thread *thread, const char *path, bool live_only) {
    safepoint_stop_world(thread, "HeapDumper");
    char *reason = heap_dump_write_stopped(path, live_only);
    safepoint_resume_world();
    return reason;
}
