#include "tests/unit/verifier/fixture.h"

#include <stdio.h>

#include "classfile/subroutines.h"
#include "support/map.h"
#include "vm/verifier/verifier.h"

static Arena arena;
static Map world, operands;
static ClassBuilder *builder;
static const ClassFile *verified;
static char verdict[1024], loaded[1024];

static ClassFile *parse_and_free(ClassBuilder *source) {
    Bytes bytes = class_builder_bytes(source);
    ParseOptions options = {.newest_version = CLASSFILE_NEWEST_VERSION, .trusted = true};
    ClassError error = {0};
    ClassFile *file =
        classfile_parse(&arena, arena_copy(&arena, bytes.bytes, bytes.length), bytes.length, &options, &error);
    ck_assert_msg(file, "%s", error.message);
    class_builder_free(source);
    return file;
}

static void define(const char *name, const char *superclass, uint16_t flags) {
    ClassBuilder *source = class_builder_new(name, CHECKED);
    source->flags = ACC_PUBLIC | flags;
    source->super_class = superclass ? class_builder_class(source, superclass) : 0;
    if (!superclass) class_builder_method(source, ACC_PROTECTED | ACC_NATIVE, "clone", "()Ljava/lang/Object;");
    if (text_equals(name, "lib/Base")) {
        class_builder_field(source, ACC_PROTECTED, "guarded", "I");
        class_builder_method(source, ACC_PROTECTED | ACC_NATIVE, "guard", "()V");
        class_builder_code_method(source, ACC_PROTECTED, "<init>", "()V", 1, 1, BYTES(OP_ACONST_NULL, OP_ATHROW));
    }
    map_put(&world, symbol_of(name), parse_and_free(source));
}

static void start_sample(void) {
    map_release(&operands);
    builder = class_builder_new("app/Sample", CHECKED);
    builder->super_class = class_builder_class(builder, "lib/Middle");
    class_builder_interface(builder, "app/Direct");
    class_builder_field(builder, 0, "own", "I");
}

static void set_up(void) {
    define("java/lang/Object", NULL, 0);
    define("java/lang/String", "java/lang/Object", 0);
    define("java/lang/Throwable", "java/lang/Object", 0);
    define("java/lang/Error", "java/lang/Throwable", 0);
    define("lib/Base", "java/lang/Object", 0);
    define("lib/Middle", "lib/Base", 0);
    define("lib/Sibling", "lib/Base", 0);
    define("app/Child", "app/Sample", 0);
    define("app/Direct", "java/lang/Object", ACC_INTERFACE | ACC_ABSTRACT);
    define("app/Other", "java/lang/Object", ACC_INTERFACE | ACC_ABSTRACT);
    start_sample();
}

static void tear_down(void) {
    class_builder_free(builder);
    map_release(&world);
    map_release(&operands);
    arena_release(&arena);
}

TCase *fixture_case(const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 120);
    return tests;
}

Arena *fixture_arena(void) { return &arena; }
ClassBuilder *fixture_builder(void) { return builder; }
const char *fixture_loaded(void) { return loaded; }

// U2 evaluates its argument twice, so asking again must give the same entry.
uint16_t fixture_member(ConstantTag tag, const char *class_name, const char *name, const char *descriptor) {
    AUTO_FREE char *key = text_format("%d %s %s %s", tag, class_name, name, descriptor);
    uint16_t *index = map_get(&operands, symbol_of(key));
    if (index) return *index;
    index = ARENA_NEW(&arena, uint16_t, 1);
    *index = tag == CONSTANT_CLASS ? class_builder_class(builder, class_name)
                                   : class_builder_reference(builder, tag, class_name, name, descriptor);
    map_put(&operands, symbol_of(key), index);
    return *index;
}

uint16_t fixture_class(const char *name) { return fixture_member(CONSTANT_CLASS, name, "", ""); }

ClassFile *fixture_build(const Sample *sample) {
    const char *name = sample->name ? sample->name : "run";
    BuiltMember *method = class_builder_code_method(builder, sample->instance || *name == '<' ? 0 : ACC_STATIC, name,
                                                    sample->descriptor ? sample->descriptor : "()V", sample->stack,
                                                    sample->locals, sample->code);
    for (size_t i = 0; i < COUNT_OF(sample->handlers) && sample->handlers[i].end; i++) {
        const ExceptionHandler *entry = &sample->handlers[i];
        class_builder_handler(method, entry->start, entry->end, entry->handler, entry->catch_type);
    }
    if (sample->stack_map.bytes)
        class_builder_attribute(builder, &method->code_attributes, "StackMapTable", sample->stack_map);
    if (sample->local_names.bytes)
        class_builder_attribute(builder, &method->code_attributes, "LocalVariableTable", sample->local_names);
    ClassFile *file = parse_and_free(builder);
    if (sample->version) file->major_version = sample->version;
    start_sample();
    return file;
}

static bool find(Symbol name, VerifierClass *out) {
    const ClassFile *file = name == verified->name ? verified : map_get(&world, name);
    *out = (VerifierClass){file, file, text_starts_with(name, "app/")};
    return file != NULL;
}

static bool load(UNUSED VerifierHost *host, Symbol name, VerifierClass *out) {
    size_t used = strlen(loaded);
    if (name != verified->name && !strstr(loaded, name)) snprintf(loaded + used, sizeof loaded - used, "%s ", name);
    return find(name, out);
}

static bool superclass(UNUSED VerifierHost *host, const VerifierClass *of, VerifierClass *out) {
    return of->file->super_class && find(constant_text(of->file, of->file->super_class), out);
}

const char *fixture_verdict(const ClassFile *file, const MethodCode *code) {
    VerifierHost host = {.load = load, .superclass = superclass};
    MethodInfo method = file->methods[0];
    ClassError error = {0};
    Arena scratch = {0};
    verified = file;
    loaded[0] = '\0';
    method.code = code;
    if (file->major_version <= FALLS_BACK) code = subroutines_inline(&scratch, code, &error);
    bool passed = code && verify_method(&host, file, &method, code, &error);
    arena_release(&scratch);
    if (passed) return "accepted";
    if (!error.error) return "host failed";
    snprintf(verdict, sizeof verdict, "%s: %s", error.error, error.message);
    free(error.message);
    return verdict;
}

void fixture_expect(int line, const char *expected, const Sample *sample) {
    ClassFile *file = fixture_build(sample);
    const uint16_t versions[] = {INFERRED, CHECKED};
    for (size_t i = 0; i < (sample->version ? 1 : COUNT_OF(versions)); i++) {
        if (!sample->version) file->major_version = versions[i];
        const char *found = fixture_verdict(file, file->methods[0].code);
        ck_assert_msg(strstr(found, expected), "line %d, version %d: expected \"%s\", found \"%s\"", line,
                      file->major_version, expected, found);
    }
}
