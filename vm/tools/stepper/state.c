#include "vm/tools/stepper/state.h"

#include <inttypes.h>

#include "classfile/descriptor.h"
#include "support/printable.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/objects/handle.h"
#include "vm/objects/strings.h"
#include "vm/stack/frames.h"
#include "vm/tools/recorder/object_note.h"
#include "vm/tools/recorder/recording_file.h"
#include "vm/tools/traces/slot_types.h"
#include "vm/tools/traces/values.h"

enum { MOST_NAMED_CALLERS = 8, MOST_SEARCHED_FRAMES = 16, MOST_SHOWN = 24, MOST_FIELDS = 16, MOST_KNOWN = 2000 };

// ---- Lines with any number of fields. They are gathered first, since a field may have to introduce an object. ----

typedef VECTOR(char *) Fields;

static void add_number(Fields *fields, uint64_t number) { VECTOR_PUSH(fields, text_format("%" PRIu64, number)); }
static void add_text(Fields *fields, const char *text) { VECTOR_PUSH(fields, text_format("%s", text ? text : "")); }

// Takes the fields. With `last`, which remembers them, it leaves out a line that would repeat itself.
static void record_line(const char *keyword, Fields *fields, char **last) {
    size_t start = recording_position();
    recording_add(keyword, "");
    for (size_t i = 0; i < fields->count; i++) {
        recording_extend(fields->items[i]);
        free(fields->items[i]);
    }
    free(fields->items);
    if (!last) return;
    AUTO_FREE char *before = *last;
    *last = recording_text_from(start);
    if (before && text_equals(before, *last)) recording_rewind(start);
}

// ---- Objects ----

typedef struct {
    Handle weak;
    uint64_t number;
    char *name_line, *fields_line;
} Known;

// The latest to be seen is last. One that is pushed out gets a new number if it is seen again.
static VECTOR(Known) known;

static void forget(Known *object) {
    global_delete(object->weak);
    free(object->name_line);
    free(object->fields_line);
}

void state_forget_objects(void) {
    while (known.count > 0) forget(&known.items[--known.count]);
}

static Known take_known(size_t index) {
    Known taken = known.items[index];
    memmove(known.items + index, known.items + index + 1, (--known.count - index) * sizeof taken);
    return taken;
}

// The result is good until the next call.
static Known *know(Object *object) {
    static uint64_t last_number;
    size_t end = known.count;
    while (end > 0 && root_peek_weak(handle_root(known.items[end - 1].weak)) != object) end--;
    Known found = end > 0 ? take_known(end - 1) : (Known){global_new(object, HANDLE_WEAK), .number = ++last_number};
    if (known.count == MOST_KNOWN) {
        Known oldest = take_known(0);
        forget(&oldest);
    }
    VECTOR_PUSH(&known, found);
    return &known.items[known.count - 1];
}

static void print_class_literal(FILE *out, Object *mirror) {
    const Class *class = FIELD_AT(Class *, mirror, known_field.Class_vmClass);
    if (!class) return; // A `new` can make one, though no constructor will take it.
    AUTO_FREE char *array_name = class_is_array(class) ? descriptor_to_java(class->name) : NULL;
    fprintf(out, "%s.class", array_name ? array_name : class_java_name(class));
}

// An object's address changes, so the recording knows it by a number. This introduces one that is new.
static uint64_t number_object(Object *object) {
    Known *entry = know(object);
    TextStream label;
    text_stream_open(&label);
    if (object_class(object) == known_class.String && string_bytes(object)) print_object(label.stream, object);
    if (object_class(object) == known_class.Class) print_class_literal(label.stream, object);
    Fields fields = {0};
    add_number(&fields, entry->number);
    VECTOR_PUSH(&fields, object_type_name(object));
    VECTOR_PUSH(&fields, text_stream_finish(&label));
    record_line("object", &fields, &entry->name_line);
    return entry->number;
}

// The objects of one step, the nearest first.
typedef struct {
    Object *items[MOST_SHOWN];
    size_t count;
} Shown;

static void show(Shown *shown, Object *object) {
    for (size_t i = 0; i < shown->count; i++)
        if (shown->items[i] == object) return;
    if (shown->count < MOST_SHOWN) shown->items[shown->count++] = object;
}

static void add_value(Fields *fields, Shown *shown, char type, Slot value) {
    TextStream text;
    FILE *out = text_stream_open(&text);
    if (type == 'L' && value.ref) {
        fprintf(out, "#%" PRIu64, number_object(value.ref));
        show(shown, value.ref);
    } else {
        print_value(out, type, value);
    }
    VECTOR_PUSH(fields, text_stream_finish(&text));
}

static Slot load(char type, void *at) {
    switch (type) {
    case 'L': return (Slot){.ref = access_load(at)};
    case 'Z':
    case 'B': return (Slot){.i = *(int8_t *)at};
    case 'C': return (Slot){.i = *(uint16_t *)at};
    case 'S': return (Slot){.i = *(int16_t *)at};
    case 'I':
    case 'F': return (Slot){.i = *(int32_t *)at};
    default: return (Slot){.i = *(int64_t *)at};
    }
}

// Following a referent could bring it back to life.
static bool is_shown(const Field *field) {
    bool is_boxed =
        field->owner->package == SYMBOL("java/lang") && field_name(field) == SYMBOL("value") && field->type != 'L';
    bool is_message = field->owner == known_class.Throwable && field_name(field) == SYMBOL("detailMessage");
    bool is_name = field->owner->name == SYMBOL("java/lang/Enum") && field_name(field) == SYMBOL("name");
    return is_boxed || is_message || is_name || (field_is_worth_showing(field) && !snapshot_is_referent(field));
}

static void record_fields(Shown *shown, Object *object) {
    const Class *class = object_class(object);
    Fields fields = {0};
    add_number(&fields, know(object)->number);
    size_t count = 0;
    if (class_is_array(class)) count = (size_t)array_length(object);
    for (size_t i = 0; i < MIN(count, MOST_FIELDS); i++) {
        char type = class->component->type;
        VECTOR_PUSH(&fields, text_format("[%zu]", i));
        add_value(&fields, shown, type, load(type, array_element(object, i)));
    }
    FOR_EACH_INSTANCE_FIELD(field, class) {
        if (!is_shown(field) || count++ >= MOST_FIELDS) continue;
        add_text(&fields, field_name(field));
        add_value(&fields, shown, field->type, load(field->type, (char *)object + field->offset));
    }
    if (count > MOST_FIELDS) {
        add_text(&fields, "...");
        VECTOR_PUSH(&fields, text_format("%zu more", count - MOST_FIELDS));
    }
    record_line("fields", &fields, &know(object)->fields_line);
}

// The objects in `shown`, and those that they lead to.
static void record_objects(Shown *shown) {
    Fields numbers = {0};
    for (size_t i = 0; i < shown->count; i++) {
        add_number(&numbers, number_object(shown->items[i]));
        record_fields(shown, shown->items[i]);
    }
    static char *last_shown;
    record_line("shown", &numbers, &last_shown);
}

// ---- Frames ----

size_t state_depth(const Thread *thread) {
    size_t depth = 0;
    FOR_EACH_FRAME(frame, thread) depth += frame->code->is_traced_copy;
    return depth;
}

void state_record_call(const Thread *thread) {
    Fields fields = {0};
    add_number(&fields, state_depth(thread));
    JavaFrame caller = frames_of(thread);
    frame_to_caller(&caller);
    size_t count = 0;
    FOR_EACH_FRAME_FROM(frame, caller) {
        if (frame->code->is_traced_copy) break;
        if (!frame->method->hidden && count++ < MOST_NAMED_CALLERS)
            VECTOR_PUSH(&fields, text_format("%s.%s", class_java_name(frame->method->owner), frame->method->name));
    }
    if (count > MOST_NAMED_CALLERS) VECTOR_PUSH(&fields, text_format("%zu more", count - MOST_NAMED_CALLERS));
    record_line("call", &fields, NULL);
}

static void record_values(const JavaFrame *frame, const char *types, Shown *shown) {
    const Method *method = frame->method;
    uint32_t local_count = method->bytecode->max_locals;
    Fields locals = {0}, stack = {0};
    for (uint32_t slot = 0; slot < local_count; slot++) {
        if (types[slot] == TYPE_NONE) continue;
        add_number(&locals, slot);
        add_text(&locals, code_local_name(method->file, method->bytecode, frame_bci(frame), slot));
        add_value(&locals, shown, types[slot], frame_value(frame, slot));
    }
    for (uint32_t i = 0; types[local_count + i]; i++) {
        char type = types[local_count + i];
        if (type != TYPE_NONE) add_value(&stack, shown, type, frame_value(frame, frame->code->stack_start + i));
    }
    record_line("locals", &locals, NULL);
    record_line("stack", &stack, NULL);
}

static void show_references(const Thread *thread, Shown *shown) {
    size_t searched = 0;
    FOR_EACH_FRAME(frame, thread) {
        if (!frame->code->is_traced_copy) continue;
        if (++searched > MOST_SEARCHED_FRAMES) break;
        for (uint32_t slot = 0; slot < frame_slot_count(frame); slot++)
            if (frame_reference(frame, slot)) show(shown, frame_reference(frame, slot));
    }
}

void state_record_frames(const Thread *thread, const char *types) {
    Shown shown = {0};
    JavaFrame top = frames_of(thread);
    record_values(&top, types, &shown);
    show_references(thread, &shown);
    record_objects(&shown);
}

uint64_t state_record_exception(const Thread *thread, Object *exception) {
    Shown shown = {{exception}, 1};
    show_references(thread, &shown);
    record_objects(&shown);
    return know(exception)->number;
}
