#include "vm/jdk/known.h"

KnownClasses known_class;
KnownFields known_field;

static const KnownField rows[] = {
#define X(Name, class_name, field, descriptor) {class_name, #field, descriptor, &known_field.Name##_##field},
    KNOWN_FIELDS(X)
#undef X
};

const KnownField *known_fields_of(const char *class_name, size_t *count) {
    const KnownField *first = rows, *end = rows + COUNT_OF(rows);
    while (first < end && !text_equals(first->class_name, class_name)) first++;
    *count = 0;
    while (first + *count < end && text_equals(first[*count].class_name, class_name)) ++*count;
    return first;
}
