// The description is a tree of elements with attributes, as in XML. Its texts stand in a table in front of it.
#include "vm/tools/flight/metadata.h"

#include <ctype.h>
#include <time.h>

#include "support/printable.h"

void put_bytes(Buffer *buffer, const void *bytes, size_t count) {
    if (count == 0) return;
    if (buffer->count + count > buffer->capacity)
        buffer->items = reallocate(buffer->items, buffer->capacity = 2 * (buffer->count + count), 1);
    memcpy(buffer->items + buffer->count, bytes, count);
    buffer->count += count;
}

void put_number(Buffer *buffer, int64_t number) {
    uint64_t bits = (uint64_t)number;
    for (int i = 0; i < 8 && bits >= 0x80; i++, bits >>= 7) VECTOR_PUSH(buffer, (uint8_t)(bits | 0x80));
    VECTOR_PUSH(buffer, (uint8_t)bits);
}

void put_text(Buffer *buffer, const char *text) {
    enum { NULL_STRING = 0, UTF8_STRING = 3 };
    put_number(buffer, text ? UTF8_STRING : NULL_STRING);
    if (!text) return;
    AUTO_FREE char *standard = printable_text(text);
    put_number(buffer, (int64_t)strlen(standard));
    put_bytes(buffer, standard, strlen(standard));
}

// ---- Types. ----

typedef struct {
    const char *name, *fields;
} Type;

enum { LABEL = FLIGHT_TYPE_LIMIT, TIMESTAMP, TIMESPAN, DATA_AMOUNT, MEMORY_ADDRESS, CONTENT_TYPE, TYPE_LIMIT };

// Those behind the events are annotations.
static const Type types[TYPE_LIMIT] = {
#define X(NAME, name, fields) [FLIGHT_##NAME] = {name, fields},
    VALUE_TYPES(X) EVENT_TYPES(X)
#undef X
        [LABEL] = {"jdk.jfr.Label", "value:String"},
    [TIMESTAMP] = {"jdk.jfr.Timestamp", "value:String"},
    [TIMESPAN] = {"jdk.jfr.Timespan", "value:String"},
    [DATA_AMOUNT] = {"jdk.jfr.DataAmount", "value:String"},
    [MEMORY_ADDRESS] = {"jdk.jfr.MemoryAddress", ""},
    [CONTENT_TYPE] = {"jdk.jfr.ContentType", ""},
};

// A tick is a nanosecond.
static const struct {
    const char *name;
    int annotation;
    const char *value;
} units[] = {{"moment", TIMESTAMP, "TICKS"},
             {"date", TIMESTAMP, "MILLISECONDS_SINCE_EPOCH"},
             {"span", TIMESPAN, "TICKS"},
             {"bytes", DATA_AMOUNT, "BYTES"},
             {"address", MEMORY_ADDRESS, NULL}};

static const char *short_name(const char *name) { return strrchr(name, '.') ? strrchr(name, '.') + 1 : name; }

static int type_named(const char *name) {
    int type = FLIGHT_BOOLEAN;
    while (!text_equals(short_name(types[type].name), name)) type++;
    return type;
}

// ---- The tree. ----

typedef struct {
    VECTOR(char *) texts;
    Buffer tree;
} Description;

static void put_word(Description *self, const char *text) {
    size_t index = 0;
    while (index < self->texts.count && !text_equals(self->texts.items[index], text)) index++;
    if (index == self->texts.count) VECTOR_PUSH(&self->texts, text_format("%s", text));
    put_number(&self->tree, (int64_t)index);
}

// The attributes are keys and values in turn; one whose value is NULL is left out. The children follow.
static void put_element(Description *self, const char *name, size_t child_count, size_t count,
                        const char *const *pairs) {
    put_word(self, name);
    int64_t present = 0;
    for (size_t i = 0; i < count; i += 2) present += pairs[i + 1] != NULL;
    put_number(&self->tree, present);
    for (size_t i = 0; i < count; i++)
        if (pairs[i | 1]) put_word(self, pairs[i]);
    put_number(&self->tree, (int64_t)child_count);
}

#define ELEMENT(self, name, child_count, ...) \
    put_element(self, name, child_count, COUNT_OF(((const char *[]){__VA_ARGS__})), (const char *[]){__VA_ARGS__})

static void put_annotation(Description *self, int type, const char *value) {
    AUTO_FREE char *number = text_format("%d", type);
    ELEMENT(self, "annotation", 0, "class", number, "value", value);
}

// "Sum Of Pauses" for "sumOfPauses", and "GC Heap Summary" for "GCHeapSummary".
static void put_label(Description *self, const char *name) {
    AUTO_FREE char *label = allocate_zeroed(strlen(name) + 1, 2);
    for (size_t i = 0, length = 0; name[i]; i++) {
        if (i > 0 && isupper(name[i]) && (islower(name[i - 1]) || islower(name[i + 1]))) label[length++] = ' ';
        label[length++] = (char)(i == 0 ? toupper(name[i]) : name[i]);
    }
    put_annotation(self, LABEL, label);
}

static void put_field(Description *self, char *text) {
    const char *name = strsep(&text, ":"), *type = strsep(&text, "@");
    bool is_pooled = *type == '*', is_array = *type == '[';
    AUTO_FREE char *number = text_format("%d", type_named(type + is_pooled + is_array));
    ELEMENT(self, "field", text ? 2 : 1, "name", name, "class", number, "constantPool", is_pooled ? "true" : NULL,
            "dimension", is_array ? "1" : NULL);
    put_label(self, name);
    for (size_t i = 0; text && i < COUNT_OF(units); i++)
        if (text_equals(units[i].name, text)) put_annotation(self, units[i].annotation, units[i].value);
}

static void put_type(Description *self, int type) {
    AUTO_FREE char *fields = text_format("%s", types[type].fields), *number = text_format("%d", type);
    size_t field_count = 0;
    for (const char *at = fields; *at; at++) field_count += *at == ':';
    bool is_event = type >= FLIGHT_EXECUTION_SAMPLE && type < FLIGHT_TYPE_LIMIT;
    bool is_unit = type >= TIMESTAMP && type <= MEMORY_ADDRESS;
    const char *super = is_event ? "jdk.jfr.Event" : type >= LABEL ? "java.lang.annotation.Annotation" : NULL;
    ELEMENT(self, "class", field_count + is_event + is_unit, "name", types[type].name, "id", number, "superType", super,
            "simpleType", type == FLIGHT_FRAME_TYPE ? "true" : NULL);
    for (char *rest = fields; field_count-- > 0;) put_field(self, strsep(&rest, " "));
    if (is_event) put_label(self, short_name(types[type].name));
    if (is_unit) put_annotation(self, CONTENT_TYPE, NULL);
}

const Buffer *metadata_bytes(void) {
    static Buffer bytes;
    if (bytes.count > 0) return &bytes;
    Description self = {0};
    put_element(&self, "root", 2, 0, NULL);
    put_element(&self, "metadata", TYPE_LIMIT - FLIGHT_BOOLEAN, 0, NULL);
    for (int type = FLIGHT_BOOLEAN; type < TYPE_LIMIT; type++) put_type(&self, type);
    struct tm now;
    localtime_r(&(time_t){time(NULL)}, &now);
    AUTO_FREE char *offset = text_format("%ld", now.tm_gmtoff * 1000);
    ELEMENT(&self, "region", 0, "locale", "en", "gmtOffset", offset);

    put_number(&bytes, (int64_t)self.texts.count);
    for (size_t i = 0; i < self.texts.count; i++) {
        put_text(&bytes, self.texts.items[i]);
        free(self.texts.items[i]);
    }
    put_bytes(&bytes, self.tree.items, self.tree.count);
    free(self.texts.items);
    free(self.tree.items);
    return &bytes;
}
