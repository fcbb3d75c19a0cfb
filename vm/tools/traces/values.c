#include "vm/tools/traces/values.h"

#include <inttypes.h>

#include "support/printable.h"
#include "vm/objects/strings.h"

enum { LONGEST_STRING = 32, MOST_BYTES_IN_CHAR = 3 };

static void print_string(FILE *out, Object *string) {
    char text[LONGEST_STRING * MOST_BYTES_IN_CHAR];
    int32_t length = string_length(string);
    fwrite(text, 1, string_encode(string, 0, MIN(length, LONGEST_STRING), text), out);
    if (length > LONGEST_STRING) fputs("...", out);
}

char *object_type_name(const Object *object) {
    const Class *class = object_class(object);
    if (!class_is_array(class)) return text_format("%s", class_java_name(class));
    AUTO_FREE char *name = descriptor_to_java(class->name);
    const char *inside = strchr(name, '[') + 1;
    return text_format("%.*s%d%s", (int)(inside - name), name, array_length(object), inside);
}

void print_object(FILE *out, Object *object) {
    if (!object) {
        fputs("null", out);
        return;
    }
    // A string has no bytes until its constructor has run.
    if (object_class(object) == known_class.String && string_bytes(object)) {
        fputc('"', out);
        print_string(out, object);
        fputc('"', out);
    } else {
        AUTO_FREE char *type = object_type_name(object);
        fprintf(out, "%s@%p", type, (void *)object);
    }
}

void print_value(FILE *out, char type, Slot value) {
    switch (type) {
    case 'L': print_object(out, value.ref); break;
    case 'F': print_real(out, value.f, true); break;
    case 'D': print_real(out, value.d, false); break;
    default: fprintf(out, "%" PRId64 "%s", value.i, type == 'J' ? "L" : "");
    }
}

// Only the main thread runs Java before it has a name.
void print_thread_name(FILE *out, const Thread *thread) {
    const Field *field = class_declared_field(known_class.Thread, SYMBOL("name"), NULL);
    Object *name = thread->object ? object_load(thread->object, field->offset) : NULL;
    if (name)
        print_string(out, name);
    else
        fputs("main", out);
}
