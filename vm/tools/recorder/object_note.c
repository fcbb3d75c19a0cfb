#include "vm/tools/recorder/object_note.h"

#include <inttypes.h>

#include "gc/heap/watch.h"
#include "vm/classes/loader.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/objects/strings.h"
#include "vm/tools/traces/values.h"

enum { LABEL_CHARACTERS = 40 };

const char *const strength_names[] = {
    [STRENGTH_SOFT] = "soft", [STRENGTH_WEAK] = "weak", [STRENGTH_FINAL] = "final", [STRENGTH_PHANTOM] = "phantom"};

bool field_is_worth_showing(const Field *field) {
    Symbol package = field->owner->package;
    return snapshot_is_referent(field) || class_is_programs(field->owner) || package == SYMBOL("java/util") ||
           package == SYMBOL("java/util/concurrent") || package == SYMBOL("java/util/concurrent/atomic");
}

ObjectNote *object_note_new(Object *object, uint64_t id) {
    const Class *class = object_class(object);
    ObjectNote *note = allocate_zeroed(1, sizeof *note);
    *note = (ObjectNote){.id = id,
                         .class_name = object_type_name(object),
                         .size = object_size(object),
                         .element_count = class->shape.kind == SHAPE_REFERENCE_ARRAY ? array_length(object) : 0,
                         .is_own_class = class_is_programs(class) && !class_is_array(class),
                         .birth_epoch = watch_epoch(),
                         .former = object};
    FOR_EACH_INSTANCE_FIELD(field, class) {
        if (field->type != 'L' || !field_is_worth_showing(field)) continue;
        const char *strength = snapshot_is_referent(field) ? strength_names[class->shape.strength] : "strong";
        VECTOR_PUSH(&note->fields, (NotedField){symbol_keep(field_name(field)), field->offset, strength});
    }
    return note;
}

void object_note_free(ObjectNote *note) {
    for (size_t i = 0; i < note->fields.count; i++) symbol_release(note->fields.items[i].name);
    free(note->fields.items);
    free(note->class_name);
    free(note->label);
    free(note);
}

// ---- Labels ----

static char *quote(Object *string) {
    if (!string_bytes(string)) return NULL; // Its constructor has not run yet.
    char text[3 * LABEL_CHARACTERS + 1];
    int32_t length = string_length(string);
    text[string_encode(string, 0, MIN(length, LABEL_CHARACTERS), text)] = '\0';
    return text_format("\"%s%s\"", text, length > LABEL_CHARACTERS ? "..." : "");
}

// The first string among its fields, or else the first whole number.
static char *label_of(Object *object) {
    const Class *class = object_class(object);
    if (class == known_class.String) return quote(object);
    const Field *number = NULL;
    FOR_EACH_INSTANCE_FIELD(field, class) {
        bool may_name = class_is_programs(field->owner) || field->owner->name == SYMBOL("java/lang/Enum");
        Object *value = field->type == 'L' && may_name ? snapshot_load(object, field) : NULL;
        if (value && object_class(value) == known_class.String) return quote(value);
        bool tells = class_is_programs(field->owner) || field_name(field) == SYMBOL("value") ||
                     field_name(field) == SYMBOL("size");
        if (!number && tells && (field->type == 'I' || field->type == 'J')) number = field;
    }
    if (!number) return NULL;
    int64_t value =
        number->type == 'I' ? FIELD_AT(int32_t, object, number->offset) : FIELD_AT(int64_t, object, number->offset);
    return text_format("%s=%" PRId64, field_name(number), value);
}

void object_note_relabel(ObjectNote *note, Object *object) {
    free(note->label);
    note->label = label_of(object);
}
