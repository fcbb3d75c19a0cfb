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

// Returns the object's id.
static uint64_t skip_object(Cursor *cursor, HprofEntry tag) {
    if (tag == HPROF_CLASS) return dump_read_class(cursor).id;
    uint64_t id = cursor_id(cursor);
    cursor_take(cursor, 4);
    if (tag == HPROF_INSTANCE) cursor_id(cursor);
    uint64_t length = cursor_number(cursor, 4);
    if (tag == HPROF_INSTANCE)
        cursor_take(cursor, length);
    else if (tag == HPROF_OBJECT_ARRAY)
        cursor_skip_values(cursor, HPROF_OBJECT, 1 + length); // The class comes first.
    else
        cursor_skip_values(cursor, primitive_type(cursor), length);
    return id;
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
        if (tag >= HPROF_CLASS && tag <= HPROF_PRIMITIVE_ARRAY) {
            uint64_t id = skip_object(&cursor, tag);
            table_add(&dump->objects, id, offset);
            if (tag == HPROF_CLASS) VECTOR_PUSH(&dump->classes, offset);
            dump->lowest_id = MIN(dump->lowest_id, id);
            dump->highest_id = MAX(dump->highest_id, id);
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

DumpIndex dump_index_read(const char *path) {
    DumpIndex dump = {.file = dump_file_open(path), .lowest_id = UINT64_MAX};
    Cursor cursor = dump_cursor_at(&dump, dump.file.records);
    while (cursor.at < cursor.end) {
        if (cursor.end - cursor.at < RECORD_HEADER_SIZE) break;
        HprofRecord tag = cursor_number(&cursor, 1);
        cursor_take(&cursor, 4);
        size_t length = cursor_number(&cursor, 4);
        if (length > cursor.end - cursor.at) break;
        read_record(&dump, tag, (Cursor){&dump.file, cursor.at, cursor.at + length});
        cursor_take(&cursor, length);
        if (tag != HPROF_END && tag != HPROF_HEAP_DUMP) continue;
        if (dump.objects.index.count == 0) dump_file_refuse(&dump.file, "holds no objects");
        return dump;
    }
    dump_file_refuse(&dump.file, "is cut short: it ends after %zu bytes, before the end of the heap", dump.file.size);
}

void dump_index_release(DumpIndex *dump) {
    DumpTable *tables[] = {&dump->strings, &dump->frames,  &dump->classes_by_id, &dump->classes_by_serial,
                           &dump->traces,  &dump->objects, &dump->threads};
    for (size_t i = 0; i < COUNT_OF(tables); i++) table_release(tables[i]);
    free(dump->roots.items);
    free(dump->classes.items);
    dump_file_close(&dump->file);
}
