// The first pass over a dump checks its structure and notes where everything is. An object may point to one that comes
// later, so only a second pass can draw the edges.
#pragma once

#include "lab/heap/dump_file.h"
#include "support/id_index.h"

// Places in the file, by id.
typedef struct {
    IdIndex index;
    VECTOR(size_t) offsets; // That of number n is at n - 1.
} DumpTable;

typedef struct {
    DumpFile file;
    // These point to the body of a record.
    DumpTable strings, frames;
    DumpTable classes_by_id, classes_by_serial, traces; // Serial numbers are kept plus 1, since 0 is no id.
    // These point to the tag of an entry.
    DumpTable objects; // With the classes.
    DumpTable threads; // Their roots, by serial number plus 1.
    VECTOR(size_t) roots, classes;
    DumpTable samples; // A few objects of each class, so that the commonest do not crowd out the rest.
    bool may_be_cut;   // It ends behind an object, with no end record. It is whole if all that it refers to is there.
} DumpIndex;

DumpIndex dump_index_read(const char *path);
void dump_index_release(DumpIndex *dump);
_Noreturn void dump_refuse_as_cut(const DumpIndex *dump);

// Both return false if the id is absent. The cursor ends with the record, or for an entry with the file.
bool dump_find_record(const DumpIndex *dump, const DumpTable *table, uint64_t id, Cursor *body);
bool dump_find_entry(const DumpIndex *dump, const DumpTable *table, uint64_t id, Cursor *entry);

static inline Cursor dump_cursor_at(const DumpIndex *dump, size_t offset) {
    return (Cursor){&dump->file, offset, dump->file.size};
}

// A copy of the string, or of `fallback` if the dump has none with that id. To be freed.
char *dump_string(const DumpIndex *dump, uint64_t id, const char *fallback);

// The name of a class from one of the two tables of classes. To be freed.
char *dump_class_name(const DumpIndex *dump, const DumpTable *table, uint64_t key);

// The entry of a class. Each list is a count of 16 bits, and then a name and a type for each field; a static field has
// its value behind that.
typedef struct {
    uint64_t id, super, loader, signers, protection_domain;
    Cursor statics, fields;
} DumpClass;

// The cursor is behind the tag, and moves behind the entry.
DumpClass dump_read_class(Cursor *cursor);

// Returns false if the id is not that of a class.
bool dump_find_class(const DumpIndex *dump, uint64_t id, DumpClass *class);

// A superclass that is its own superclass would make a walk endless, and no JVM loads a hierarchy this deep.
enum { DUMP_DEEPEST_HIERARCHY = 4096 };
