// What the recorder keeps about an object. It is enough to read the object even after its class has been unloaded.
#pragma once

#include "vm/objects/class.h"

typedef struct {
    Symbol name;
    uint32_t offset;
    const char *strength; // "strong", or that of a referent.
} NotedField;

typedef struct {
    uint64_t id;
    char *class_name, *label; // The label is a field's value that tells it from others of its class; or NULL.
    size_t size;
    VECTOR(NotedField) fields; // The references that are worth showing.
    int32_t element_count;     // Of an array of references.
    bool is_own_class;

    uint64_t birth_epoch; // See watch_epoch.
    bool is_listed;       // A census has had it.
    bool was_dead;        // At the last census.
    Object *former;       // Its address then, or at its birth.
    const char *space;    // As last recorded.
    unsigned age;
} ObjectNote;

extern const char *const strength_names[];

// The insides of the JDK's objects would bury the program's, except for those of collections.
bool field_is_worth_showing(const Field *field);

ObjectNote *object_note_new(Object *object, uint64_t id);
void object_note_free(ObjectNote *note);

// The object's references must be good.
void object_note_relabel(ObjectNote *note, Object *object);
