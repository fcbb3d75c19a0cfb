// Looking for one annotation among several (JVMS 4.7.16). Loading does not check annotations, since their faults are
// for reflection to report. So a search that meets damage simply finds nothing.
#include "classfile/parser.h"

// Values nest, and a file must not be able to exhaust the C stack.
enum { DEEPEST_NESTING = 64 };

// Steps over the elements of an annotation, which have names, or over those of an array.
static bool skip_elements(Reader *reader, bool named, unsigned depth) { // NOLINT(misc-no-recursion)
    if (depth > DEEPEST_NESTING) return false;
    for (unsigned count = reader_u2(reader); count > 0 && !reader->overrun; count--) {
        if (named) reader_u2(reader);
        uint8_t tag = reader_u1(reader);
        if (tag != '[') reader_u2(reader); // A constant, or the type of an enum or annotation.
        if (tag == 'e') reader_u2(reader);
        if ((tag == '[' || tag == '@') && !skip_elements(reader, tag == '@', depth + 1)) return false;
    }
    return !reader->overrun;
}

// Leaves the reader at the annotation's count of elements.
static bool find_annotation(const ClassFile *file, Reader *reader, const char *descriptor) {
    for (unsigned count = reader_u2(reader); count > 0; count--) {
        uint16_t type = reader_u2(reader);
        if (constant_tag(file, type) != CONSTANT_UTF8) return false;
        if (constant_spells(file, type, descriptor)) return true;
        if (!skip_elements(reader, true, 0)) return false;
    }
    return false;
}

bool annotations_include(const ClassFile *file, Attribute annotations, const char *descriptor) {
    Reader reader = reader_of(annotations);
    return find_annotation(file, &reader, descriptor);
}

Symbol annotation_text(const ClassFile *file, Attribute annotations, const char *descriptor) {
    Reader reader = reader_of(annotations);
    if (!find_annotation(file, &reader, descriptor)) return NULL;
    if (reader_u2(&reader) == 0) return SYMBOL("");
    reader_u2(&reader); // The element's name.
    uint16_t value = reader_u1(&reader) == 's' ? reader_u2(&reader) : 0;
    return constant_tag(file, value) == CONSTANT_UTF8 ? constant_utf8(file, value) : SYMBOL("");
}
