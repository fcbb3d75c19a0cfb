// What StringConcatFactory does. For `"at " + place + ": " + count`, the class is
//
//     static String concat(Object place, int count) { return join(StringConcatHelper.stringOf(place), count); }
//     static String join(String place, int count) { /* joins "at ", place, ": " and count in Java */ }
//
// Both have an intrinsic that builds the string in one step. So `concat` runs only when a toString has to be called,
// and `join` only when the thread's allocation buffer has no room.
#include "vm/invoke/concat.h"

#include "vm/invoke/call_site.h"
#include "vm/invoke/signature.h"
#include "vm/objects/strings.h"

#define STRING "Ljava/lang/String;"
#define OBJECT "Ljava/lang/Object;"

enum { MAX_CONCAT_SLOTS = 200 };

// In a recipe, these stand for the next argument and the next constant.
#define TAG_ARGUMENT '\1'
#define TAG_CONSTANT '\2'

// ---- The bytecode. ----

static bool is_floating(char type) { return type == 'F' || type == 'D'; }

// The type in which a value reaches the joiner.
static char joined_type(char type) { return (char)(is_floating(type) ? 'L' : type); }

static void emit_value_of(ClassWriter *writer, char type) {
    AUTO_FREE char *descriptor = type == 'L' ? text_format("(" OBJECT ")" STRING)
                                             : text_format("(%c)" STRING, type == 'B' || type == 'S' ? 'I' : type);
    emit_call(writer, OP_INVOKESTATIC, "java/lang/String", "valueOf", descriptor);
}

static bool needs_stringifier(const char *descriptor) {
    return joined_type(descriptor_type(descriptor)) == 'L' && !text_starts_with(descriptor, STRING);
}

void concat_emit_stringifier(ClassWriter *writer, const char *descriptor) {
    if (is_floating(*descriptor))
        emit_value_of(writer, *descriptor);
    else if (needs_stringifier(descriptor))
        emit_call(writer, OP_INVOKESTATIC, "java/lang/StringConcatHelper", "stringOf", "(" OBJECT ")" STRING);
}

void concat_emit_join(ClassWriter *writer, Symbol joiner_descriptor) {
    emit_call(writer, OP_INVOKESTATIC, writer->name, "join", joiner_descriptor);
}

// The descriptor of a method that takes the values, before or after they are stringified. It names none of the caller's
// classes.
static Symbol describe_values(const ConcatParts *parts, bool stringified) {
    AUTO_FREE char *descriptor = allocate_zeroed(parts->count + 2, sizeof OBJECT);
    char *end = stpcpy(descriptor, "(");
    for (size_t i = 0; i < parts->count; i++) {
        char type = (char)(stringified ? joined_type(parts->items[i].type) : parts->items[i].type);
        end = stpcpy(end, type != 'L' ? (char[]){type, 0} : stringified ? STRING : OBJECT);
    }
    stpcpy(end, ")" STRING);
    return symbol_of(descriptor);
}

// It uses the method behind String.join, which allocates the result once, at its final size. A StringBuilder would
// need several times the room for a long string.
Symbol concat_write_joiner(ClassWriter *writer, const ConcatParts *parts) {
    for (int i = 0; i < 3; i++) emit_string(writer, ""); // The prefix, the suffix and the delimiter.
    emit_int(writer, (int32_t)parts->count);
    emit_with_class(writer, OP_ANEWARRAY, "java/lang/String");
    unsigned slot = 0;
    for (size_t i = 0; i < parts->count; i++) {
        char type = joined_type(parts->items[i].type);
        emit(writer, OP_DUP);
        emit_int(writer, (int32_t)i);
        if (type) {
            emit_load(writer, type, slot);
            emit_value_of(writer, type);
            slot += type_slots(type);
        } else {
            emit_string(writer, parts->items[i].text);
        }
        emit(writer, OP_AASTORE);
    }
    emit_int(writer, (int32_t)parts->count);
    emit_call(writer, OP_INVOKESTATIC, "java/lang/String", "join", "(" STRING STRING STRING "[" STRING "I)" STRING);
    emit_return(writer, 'L');

    Symbol descriptor = describe_values(parts, true);
    writer_add_method(writer, GENERATED_METHOD_FLAGS, "join", descriptor);
    return descriptor;
}

static void write_concat(ClassWriter *writer, const CallSite *site, const ConcatParts *parts, Symbol joiner) {
    unsigned slot = 0;
    FOR_EACH_PARAMETER(at, site->descriptor) {
        emit_load(writer, descriptor_type(at), slot);
        concat_emit_stringifier(writer, at);
        slot += type_slots(*at);
    }
    concat_emit_join(writer, joiner);
    emit_return(writer, 'L');
    writer_add_method(writer, GENERATED_METHOD_FLAGS, "concat", describe_values(parts, false));
}

// ---- The intrinsic's recipe. ----

// A text is kept as a String would hold it, but outside the heap.
static bool prepare_text(Thread *thread, Arena *arena, Symbol text, ConcatPiece *piece) {
    HANDLE_SCOPE(thread);
    Object *string = handle_get(string_new(thread, text));
    if (!string) return false;
    Object *bytes = string_bytes(string);
    piece->coder = string_coder(string);
    piece->length = string_length(string);
    piece->chars = arena_copy(arena, array_elements(bytes), (size_t)array_length(bytes));
    return true;
}

bool concat_speed_up_joiner(Thread *thread, Class *class, const ConcatParts *parts) {
    Arena *arena = &class->arena;
    ConcatRecipe *recipe = arena_allocate(arena, sizeof *recipe + parts->count * sizeof(ConcatPiece));
    recipe->byte_array = class_primitive_array('B');
    recipe->count = parts->count;
    unsigned slot = 0;
    for (size_t i = 0; i < parts->count; i++) {
        char type = joined_type(parts->items[i].type);
        if (type) {
            // Every integer fills its whole slot, so the intrinsic can treat them all as longs.
            recipe->pieces[i] = (ConcatPiece){.type = (char)(strchr("BSI", type) ? 'J' : type), .slot = (uint16_t)slot};
            slot += type_slots(type);
        } else if (!prepare_text(thread, arena, parts->items[i].text, &recipe->pieces[i])) {
            return false;
        }
    }
    class->methods[0].intrinsic = concat_intrinsic;
    class->methods[0].intrinsic_data = recipe;
    return true;
}

// ---- Linking. ----

static bool link_parts(Thread *thread, const CallSite *site, const ConcatParts *parts, Linkage *linkage) {
    Signature signature;
    if (descriptor_parameter_slots(site->descriptor) > MAX_CONCAT_SLOTS) return false;
    if (!signature_resolve(thread, site->caller, site->descriptor, &signature)) return false;
    if (signature.result != known_class.String) return false;

    bool stringifies = false, has_floats = false;
    FOR_EACH_PARAMETER(at, site->descriptor) {
        stringifies |= needs_stringifier(at);
        has_floats |= is_floating(*at);
    }
    CLASS_WRITER(writer, "java/lang/String$$StringConcat", GENERATED_CLASS_FLAGS);
    Symbol joiner = concat_write_joiner(&writer, parts);
    if (stringifies) write_concat(&writer, site, parts, joiner);

    Class *class = call_site_define(thread, known_class.String, site->caller, &writer);
    if (!class || !concat_speed_up_joiner(thread, class, parts)) return false;
    if (stringifies && !has_floats) {
        // The arguments lie as the joiner's do, and an object may well be a String already.
        class->methods[1].intrinsic = concat_intrinsic;
        class->methods[1].intrinsic_data = class->methods[0].intrinsic_data;
    }
    return call_site_link_to(class, linkage);
}

bool concat_link(Thread *thread, const CallSite *site, Linkage *linkage) {
    ConcatParts parts __attribute__((cleanup(concat_parts_release))) = {0};
    FOR_EACH_PARAMETER(at, site->descriptor) VECTOR_PUSH(&parts, (ConcatPart){.type = descriptor_type(at)});
    return site->arguments.count == 0 && link_parts(thread, site, &parts, linkage);
}

// The recipe is the first static argument, and its constants follow. It must use up both them and the parameters.
static bool parse_recipe(const CallSite *site, ConcatParts *parts) {
    const char *recipe = call_site_text(site, 0, CONSTANT_STRING), *parameter = site->descriptor + 1;
    int constant = 1;
    if (!recipe) return false;
    while (*recipe) {
        ConcatPart part = {0};
        size_t length = 1;
        if (*recipe == TAG_ARGUMENT) {
            if (*parameter == ')') return false;
            part.type = descriptor_type(parameter);
            parameter = descriptor_skip(parameter);
        } else if (*recipe == TAG_CONSTANT) {
            part.text = call_site_text(site, constant++, CONSTANT_STRING);
            if (!part.text) return false;
        } else {
            length = strcspn(recipe, (char[]){TAG_ARGUMENT, TAG_CONSTANT, 0});
            part.text = symbol_intern(recipe, length);
        }
        VECTOR_PUSH(parts, part);
        recipe += length;
    }
    return *parameter == ')' && constant == site->arguments.count;
}

bool concat_link_with_constants(Thread *thread, const CallSite *site, Linkage *linkage) {
    ConcatParts parts __attribute__((cleanup(concat_parts_release))) = {0};
    return parse_recipe(site, &parts) && link_parts(thread, site, &parts, linkage);
}
