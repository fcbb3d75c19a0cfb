// Redefining takes two steps. The new files are parsed and verified while the program runs, and any fault is found
// there. Then one stop of the world puts them all in place, which cannot fail.
#include "vm/tools/jvmti/redefinition.h"

#include "vm/classes/loader.h"
#include "vm/compiler_door.h"
#include "vm/interpreter/binding.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/options/options.h"
#include "vm/tools/jvmti/events.h"
#include "vm/tools/jvmti/watching.h"

typedef struct {
    Class *class;
    Bytes original;  // What retransforming is to start from.
    ClassFile *file; // NULL if the class has these very bytes already.
    Method *methods; // What each of the class's is to become, in their order.
} Change;

static bool is_modifiable(const Class *class) { return class->file && !class->is_hidden; }

static bool same_bytes(Bytes a, Bytes b) { return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0; }
static Bytes bytes_of(const ClassFile *file) { return (Bytes){file->bytes, file->length}; }

static Bytes original_of(const Class *class) {
    const ClassHistory *history = class->tool_state;
    return history && history->original.bytes ? history->original : bytes_of(class->file);
}

// ---- Preparing. ----

// A class's memory only grows, so what it has already is not copied again.
static Bytes keep(Class *class, Bytes bytes, Bytes known) {
    if (same_bytes(bytes, known)) return known;
    if (same_bytes(bytes, bytes_of(class->file))) return bytes_of(class->file);
    return (Bytes){arena_copy(&class->arena, bytes.bytes, bytes.length), bytes.length};
}

static Bytes transform_and_keep(Thread *thread, Class *class, bool by_retransformers, Bytes bytes, Bytes known) {
    Handle domain = handle_new(thread, object_load(class_mirror(class), known_field.Class_protectionDomain));
    bool is_new = transform(thread, &(Subject){class, class->loader, class->name, domain}, by_retransformers, &bytes);
    AUTO_FREE void *transformed = is_new ? (void *)bytes.bytes : NULL;
    return keep(class, bytes, known);
}

static jvmtiError parse(Change *change, Bytes bytes) {
    Class *class = change->class;
    ParseOptions parse_options = {class->name, jdk->class_file_version, options.enable_preview, false};
    ClassError error;
    change->file = classfile_parse(&class->arena, bytes.bytes, bytes.length, &parse_options, &error);
    if (change->file) return compare_shapes(class, change->file);
    free(error.message);
    return text_equals(error.error, "java/lang/UnsupportedClassVersionError") ? JVMTI_ERROR_UNSUPPORTED_VERSION
                                                                              : JVMTI_ERROR_INVALID_CLASS_FORMAT;
}

// Even the JDK's own classes are verified here, since the new bytes are not the JDK's.
static jvmtiError link_methods(Thread *thread, Change *change) {
    Class *class = change->class;
    change->file->constants[change->file->this_class].resolved = class;
    change->methods = allocate_zeroed(class->method_count + 1, sizeof(Method));
    bool verifies = options.verify_bytecode && !class->is_trusted;
    for (const MethodInfo *info = change->file->methods; info < change->file->methods + class->method_count; info++) {
        const Method *old = class_declared_method(class, info->name, info->descriptor);
        Method *method = &change->methods[old - class->methods];
        *method =
            (Method){.owner = class, .name = old->name, .file = change->file, .info = info, .bytecode = info->code};
        method->descriptor = old->descriptor;
        CHECK(!info->code || method_link(thread, method, verifies), FAILS_VERIFICATION);
        // No call of this one is ever made: see calls_object_constructor in vm/interpreter/translate.c.
        CHECK(class->super || !method_is_constructor(old) || compare_code(old, method), UNMODIFIABLE_CLASS);
    }
    return JVMTI_ERROR_NONE;
}

// `bytes` is NULL to retransform.
static jvmtiError prepare(Thread *thread, Change *change, jclass mirror, const Bytes *bytes) {
    TAKE_CLASS(mirror);
    CHECK(is_modifiable(class), UNMODIFIABLE_CLASS);
    CHECK(class_link(thread, class), FAILS_VERIFICATION);
    change->class = class;
    change->original =
        bytes ? transform_and_keep(thread, class, false, *bytes, original_of(class)) : original_of(class);
    Bytes result = transform_and_keep(thread, class, true, change->original, change->original);
    if (same_bytes(result, bytes_of(class->file))) return JVMTI_ERROR_NONE;
    TRY(parse(change, result));
    transformation_open_module(thread, class->module);
    CHECK(!thread_failed(thread), OUT_OF_MEMORY);
    return link_methods(thread, change);
}

// ---- Installing. ----

// What one stop has changed. All other classes are then searched once for what relied on that.
typedef struct {
    Map classes, old_codes, changed_names; // Sets.
} Damage;

static bool inherits_change(const Damage *damage, const Class *class) {
    for (uint32_t i = 0; i < class->all_interface_count; i++)
        if (map_get(&damage->classes, class->all_interfaces[i])) return true;
    while (class && !map_get(&damage->classes, class)) class = class->super;
    return class != NULL;
}

static void make_obsolete(Method *method, Damage *damage) {
    Method *obsolete = arena_copy(&method->owner->arena, method, sizeof *method);
    obsolete->is_obsolete = true;
    if (method->code) {
        for (Code *code = method->code; code; code = code->traced_copy) code->method = obsolete;
        map_put(&damage->old_codes, method->code, obsolete);
    }
    map_put(&damage->changed_names, method->name, obsolete);
    method->older = obsolete;
    method->version++;
    method_revise(method);
    method->code = NULL;
    method->entry = vm_compiler ? vm_compiler->interpreter_entry : NULL;
}

static void replace_method(Method *method, const Method *replacement, Damage *damage) {
    if (!compare_code(method, replacement)) make_obsolete(method, damage);
    for (Code *code = method->code; code; code = code->traced_copy)
        for (uint32_t i = 0; i < code->catch_count; i++)
            ((CatchEntry *)code->catches)[i].catch_type = replacement->bytecode->handlers[i].catch_type;
    method->file = replacement->file;
    method->info = replacement->info;
    method->bytecode = replacement->bytecode;
}

// A linked call holds its callee's Code, or has done the work of a trivial callee in its place (see
// vm/interpreter/inlining.h). A cached callee may have been unloaded, so it is only compared.
static bool is_outdated(const Damage *damage, const Code *code, const Instruction *ip) {
    const InstructionInfo *info = instruction_info(code, ip);
    Opcode opcode = code->method->bytecode->bytes[info->bci];
    if (opcode < OP_INVOKEVIRTUAL || opcode > OP_INVOKEINTERFACE || !info->method) return false;
    switch (info->operation.kind) {
    case DO_GET_FIELD:
    case DO_PUT_FIELD: return inherits_change(damage, info->field->owner);
    case DO_PUT_FIELDS:
    case DO_CONSTRUCT_OBJECT:
    case DO_CHECK_NULL: return inherits_change(damage, info->method->owner);
    case DO_CACHED_GETTER: return map_get(&damage->changed_names, info->method->name);
    default: return operation_has(info->operation, HAS_CALLEE) && map_get(&damage->old_codes, ip->callee);
    }
}

// Reflection caches a class's members, and those that it inherits, until it sees this count change.
static void repair_class(Class *class, void *context) {
    const Damage *damage = context;
    Object *mirror = inherits_change(damage, class) ? living_mirror(class) : NULL;
    if (mirror)
        FIELD_AT(int32_t, mirror, class_declared_field(known_class.Class, SYMBOL("classRedefinedCount"), NULL)->offset)
    ++;
    if (damage->changed_names.count == 0) return;
    FOR_EACH_METHOD_VERSION(method, class) {
        for (Code *code = method->code; code && method->bytecode; code = code->traced_copy)
            for (size_t i = 0; i < code->instruction_count; i++)
                if (is_outdated(damage, code, &code->instructions[i])) bind_unlink(code, &code->instructions[i]);
    }
}

static void install(Change *change, Damage *damage) {
    Class *class = change->class;
    ClassHistory *history = class_history(class);
    history->original = change->original;
    if (change->file) {
        struct OlderFile *older = ARENA_NEW(&class->arena, struct OlderFile, 1);
        *older = (struct OlderFile){class->file, history->older_files};
        history->older_files = older;
        class->file = change->file;
        change->file = NULL;
        code_revision++; // A call that is being linked right now must start again.
        map_put(&damage->classes, class, class);
        for (uint32_t i = 0; i < class->method_count; i++)
            replace_method(&class->methods[i], &change->methods[i], damage);
    }
    watching_forget_class(class);
}

static void install_all(Thread *thread, Change *changes, jint count) {
    Damage damage = {0};
    safepoint_stop_world(thread, "RedefineClasses");
    for (jint i = 0; i < count; i++) install(&changes[i], &damage);
    if (damage.classes.count > 0) visit_all_classes(repair_class, &damage);
    if (options.is_debuggable) watching_refresh_in_stopped_world(NULL);
    if (vm_compiler) vm_compiler->code_revised();
    safepoint_resume_world();
    map_release(&damage.classes);
    map_release(&damage.old_codes);
    map_release(&damage.changed_names);
}

// ---- The functions. ----

static jvmtiError change_classes(jint count, const jvmtiClassDefinition *definitions, const jclass *mirrors) {
    ENTER_JVMTI();
    CHECK(count >= 0, ILLEGAL_ARGUMENT);
    CHECK(definitions || mirrors, NULL_POINTER);
    events_start();
    AUTO_FREE Change *changes = allocate_zeroed((size_t)count + 1, sizeof *changes);
    jvmtiError error = JVMTI_ERROR_NONE;
    for (jint i = 0; i < count && !error; i++) {
        HANDLE_SCOPE(thread);
        const jvmtiClassDefinition *given = definitions ? &definitions[i] : NULL;
        if (!given)
            error = prepare(thread, &changes[i], mirrors[i], NULL);
        else if (!given->class_bytes || given->class_byte_count < 0)
            error = JVMTI_ERROR_NULL_POINTER;
        else
            error = prepare(thread, &changes[i], given->klass,
                            &(Bytes){given->class_bytes, (size_t)given->class_byte_count});
    }
    if (!error) install_all(thread, changes, count);
    for (jint i = 0; i < count; i++) {
        if (changes[i].file) classfile_release_symbols(changes[i].file);
        free(changes[i].methods);
    }
    return error;
}

static jvmtiError redefine(jvmtiEnv *env, jint count, const jvmtiClassDefinition *definitions) {
    REQUIRE(can_redefine_classes);
    return change_classes(count, definitions, NULL);
}

static jvmtiError retransform(jvmtiEnv *env, jint count, const jclass *mirrors) {
    REQUIRE(can_retransform_classes);
    return change_classes(count, NULL, mirrors);
}

static jvmtiError ask_modifiable(UNUSED jvmtiEnv *env, jclass mirror, jboolean *result) {
    ENTER_JVMTI();
    TAKE_CLASS(mirror);
    CHECK(result, NULL_POINTER);
    *result = is_modifiable(class);
    return JVMTI_ERROR_NONE;
}

void jvmti_add_redefinition(JvmtiFunctions *table) {
    table->RedefineClasses = redefine;
    table->RetransformClasses = retransform;
    table->IsModifiableClass = ask_modifiable;
}
