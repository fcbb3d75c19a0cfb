#include "lab/heap/dump_index.h"

enum { RECORD_HEADER_SIZE = 9, LONGEST_NAME = 65535 };

static void table_add(DumpTable *table, uint64_t id, size_t offset) {
    if (id_index_add(&table->index, id)) VECTOR_PUSH(&table->offsets, offset);
}

static void table_release(DumpTable *table) {
    id_index_release(&table->index);
    free(table->offsets.items);
}

bool dump_find_entry(const DumpIndex *dump, const DumpTable *table, uint64_t id, Cursor *entry) {
    uint32_t number = id_index_find(&table->index, id);
    if (number) *entry = dump_cursor_at(dump, table->offsets.items[number - 1]);
    return number != 0;
}

bool dump_find_record(const DumpIndex *dump, const DumpTable *table, uint64_t id, Cursor *body) {
    if (!dump_find_entry(dump, table, id, body)) return false;
    body->at -= 4;
    size_t length = cursor_number(body, 4);
    body->end = body->at + length;
    return true;
}

char *dump_string(const DumpIndex *dump, uint64_t id, const char *fallback) {
    Cursor body;
    if (!dump_find_record(dump, &dump->strings, id, &body)) return text_format("%s", fallback);
    cursor_id(&body);
    return text_format("%.*s", (int)MIN(body.end - body.at, LONGEST_NAME), (const char *)dump->file.bytes + body.at);
}

char *dump_class_name(const DumpIndex *dump, const DumpTable *table, uint64_t key) {
    Cursor body;
    uint64_t name = 0;
    if (dump_find_record(dump, table, key, &body)) {
        cursor_take(&body, 4 + dump->file.id_size + 4);
        name = cursor_id(&body);
    }
    return dump_string(dump, name, "(unnamed class)");
}

DumpClass dump_read_class(Cursor *cursor) {
    size_t id_size = cursor->file->id_size;
    DumpClass class = {.id = cursor_id(cursor)};
    cursor_take(cursor, 4);
    class.super = cursor_id(cursor);
    class.loader = cursor_id(cursor);
    class.signers = cursor_id(cursor);
    class.protection_domain = cursor_id(cursor);
    cursor_take(cursor, 2 * id_size + 4);
    for (uint64_t constants = cursor_number(cursor, 2); constants > 0; constants--) {
        cursor_take(cursor, 2);
        cursor_skip_values(cursor, cursor_type(cursor), 1);
    }
    class.statics = *cursor;
    for (uint64_t statics = cursor_number(cursor, 2); statics > 0; statics--) {
        cursor_id(cursor);
        cursor_skip_values(cursor, cursor_type(cursor), 1);
    }
    class.fields = *cursor;
    cursor_take(cursor, cursor_number(cursor, 2) * (id_size + 1));
    return class;
}

bool dump_find_class(const DumpIndex *dump, uint64_t id, DumpClass *class) {
    Cursor entry;
    if (!dump_find_entry(dump, &dump->objects, id, &entry) || cursor_number(&entry, 1) != HPROF_CLASS) return false;
    *class = dump_read_class(&entry);
    return true;
}

static uint8_t primitive_type(Cursor *cursor) {
    uint8_t type = cursor_type(cursor);
    if (type == HPROF_OBJECT) cursor_refuse(cursor, "an array of primitives claims to hold objects");
    return type;
}

// Objects of one class share a few keys, so the table of samples keeps a few of them.
static void read_object(DumpIndex *dump, Cursor *cursor, HprofEntry tag, size_t offset) {
    enum { INSTANCE_SAMPLES = 8, ARRAY_SAMPLES = 256 };
    table_add(&dump->objects, cursor_id(cursor), offset);
    cursor_take(cursor, 4);
    uint64_t key;
    if (tag == HPROF_INSTANCE) {
        key = cursor_id(cursor) + dump->objects.index.count % INSTANCE_SAMPLES;
        cursor_take(cursor, cursor_number(cursor, 4));
    } else {
        uint64_t length = cursor_number(cursor, 4);
        if (tag == HPROF_OBJECT_ARRAY) cursor_id(cursor);
        uint8_t type = tag == HPROF_OBJECT_ARRAY ? HPROF_OBJECT : primitive_type(cursor);
        key = (uint64_t)type * ARRAY_SAMPLES + length % ARRAY_SAMPLES;
        cursor_skip_values(cursor, type, length);
    }
    table_add(&dump->samples, key, offset);
}

// What a root has behind its object's id.
static size_t root_tail_size(const Cursor *cursor, HprofEntry tag) {
    switch (tag) {
    case HPROF_ROOT_UNKNOWN:
    case HPROF_ROOT_STICKY_CLASS:
    case HPROF_ROOT_MONITOR: return 0;
    case HPROF_ROOT_JNI_GLOBAL: return cursor->file->id_size;
    case HPROF_ROOT_NATIVE_STACK:
    case HPROF_ROOT_THREAD_BLOCK: return 4;
    case HPROF_ROOT_JNI_LOCAL:
    case HPROF_ROOT_JAVA_FRAME:
    case HPROF_ROOT_THREAD: return 8;
    default: cursor_refuse(cursor, "an entry of the heap has an unknown tag");
    }
}

static void read_segment(DumpIndex *dump, Cursor cursor) {
    while (cursor.at < cursor.end) {
        size_t offset = cursor.at;
        dump_file_reach(&dump->file, "Reading objects", offset);
        HprofEntry tag = cursor_number(&cursor, 1);
        if (tag == HPROF_CLASS) {
            table_add(&dump->objects, dump_read_class(&cursor).id, offset);
            VECTOR_PUSH(&dump->classes, offset);
        } else if (tag >= HPROF_INSTANCE && tag <= HPROF_PRIMITIVE_ARRAY) {
            read_object(dump, &cursor, tag, offset);
        } else {
            size_t tail = root_tail_size(&cursor, tag);
            cursor_id(&cursor);
            Cursor serial = cursor;
            cursor_take(&cursor, tail);
            if (tag == HPROF_ROOT_THREAD) table_add(&dump->threads, cursor_number(&serial, 4) + 1, offset);
            VECTOR_PUSH(&dump->roots, offset);
        }
    }
}

static void read_record(DumpIndex *dump, HprofRecord tag, Cursor body) {
    size_t offset = body.at;
    switch (tag) {
    case HPROF_STRING: table_add(&dump->strings, cursor_id(&body), offset); break;
    case HPROF_FRAME: table_add(&dump->frames, cursor_id(&body), offset); break;
    case HPROF_TRACE: table_add(&dump->traces, cursor_number(&body, 4) + 1, offset); break;
    case HPROF_LOAD_CLASS:
        table_add(&dump->classes_by_serial, cursor_number(&body, 4) + 1, offset);
        table_add(&dump->classes_by_id, cursor_id(&body), offset);
        break;
    case HPROF_HEAP_DUMP:
    case HPROF_SEGMENT: read_segment(dump, body); break;
    default: break; // The others are a profiler's.
    }
}

void dump_refuse_as_cut(const DumpIndex *dump) {
    dump_file_refuse(&dump->file, "is cut short: it ends after %zu bytes, before the end of the heap", dump->file.size);
}

// A JVM writes its roots either before all objects or behind them, and the boot loader's classes are among the last.
static bool has_all_roots(const DumpIndex *dump) {
    bool has_classes = false;
    for (size_t i = 0; i < dump->roots.count; i++) {
        Cursor entry = dump_cursor_at(dump, dump->roots.items[i]);
        has_classes |= cursor_number(&entry, 1) == HPROF_ROOT_STICKY_CLASS;
        uint64_t id = cursor_id(&entry);
        if (id && !id_index_find(&dump->objects.index, id)) return false;
    }
    return has_classes;
}

DumpIndex dump_index_read(const char *path) {
    DumpIndex dump = {.file = dump_file_open(path)};
    Cursor cursor = dump_cursor_at(&dump, dump.file.records);
    while (cursor.end - cursor.at >= RECORD_HEADER_SIZE) {
        HprofRecord tag = cursor_number(&cursor, 1);
        cursor_take(&cursor, 4);
        size_t length = cursor_number(&cursor, 4);
        if (length > cursor.end - cursor.at) dump_refuse_as_cut(&dump);
        read_record(&dump, tag, (Cursor){&dump.file, cursor.at, cursor.at + length});
        cursor_take(&cursor, length);
        if (tag != HPROF_END && tag != HPROF_HEAP_DUMP) continue;
        if (dump.objects.index.count == 0) dump_file_refuse(&dump.file, "holds no objects");
        return dump;
    }
    size_t objects = dump.objects.offsets.count;
    bool starts_other_record = cursor.at < cursor.end && cursor_number(&cursor, 1) != HPROF_END;
    if (starts_other_record || objects == 0 || !has_all_roots(&dump)) dump_refuse_as_cut(&dump);
    dump.may_be_cut = dump.objects.offsets.items[objects - 1] > dump.roots.items[dump.roots.count - 1];
    return dump;
}

void dump_index_release(DumpIndex *dump) {
    DumpTable *tables[] = {&dump->strings, &dump->frames,  &dump->classes_by_id, &dump->classes_by_serial,
                           &dump->traces,  &dump->objects, &dump->threads,       &dump->samples};
    for (size_t i = 0; i < COUNT_OF(tables); i++) table_release(tables[i]);
    free(dump->roots.items);
    free(dump->classes.items);
    dump_file_close(&dump->file);
}
