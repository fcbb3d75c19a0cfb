// What agents ask about classes and modules.
#include "vm/classes/construction.h"
#include "vm/classes/modules.h"
#include "vm/tools/jvmti/environment.h"

void visit_all_classes(void (*visit)(Class *class, void *context), void *context) {
    pthread_mutex_lock(&classes_lock);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next)
        for (Class *class = loader->defined; class; class = class->next) visit(class, context);
    pthread_mutex_unlock(&classes_lock);
}

// To find a class in a list is no reason for it to live, so it is read as a weak reference is.
Object *living_mirror(Class *class) {
    return class->is_permanent ? class_mirror(class) : root_load_weak(&class->mirror);
}

static void add_mirror(Class *class, void *mirrors) {
    Handle mirror = class_is_primitive(class) ? NULL : handle_new(current_thread, living_mirror(class));
    if (mirror) VECTOR_PUSH((Handles *)mirrors, mirror);
}

static jvmtiError get_loaded(UNUSED jvmtiEnv *env, jint *count, jclass **result) {
    ENTER_JVMTI();
    CHECK(count && result, NULL_POINTER);
    Handles mirrors = {0};
    visit_all_classes(add_mirror, &mirrors);
    return RESULT(give_handles(mirrors, count, result));
}

static void add_with_arrays(Class *class, Handles *mirrors) {
    for (; class; class = LOAD_ACQUIRE(&class->array_class)) add_mirror(class, mirrors);
}

static jvmtiError get_initiated(UNUSED jvmtiEnv *env, jobject object, jint *count, jclass **result) {
    ENTER_JVMTI();
    CHECK(!object || is_instance(object, known_class.ClassLoader), ILLEGAL_ARGUMENT);
    CHECK(count && result, NULL_POINTER);
    const Map *classes = &loader_of(object)->classes;
    Handles mirrors = {0};
    pthread_mutex_lock(&classes_lock);
    for (size_t i = 0; i < classes->capacity; i++)
        if (classes->entries[i].key) add_with_arrays(classes->entries[i].value, &mirrors);
    for (const char *type = "ZBCSIJFD"; *type; type++) add_with_arrays(class_primitive_array(*type), &mirrors);
    pthread_mutex_unlock(&classes_lock);
    return RESULT(give_handles(mirrors, count, result));
}

// A hidden class has a dot in front of its suffix, which no other name can have.
static char *signature_of(const Class *class) {
    if (class_is_primitive(class)) return text_format("%c", class->type);
    if (class_is_array(class)) {
        AUTO_FREE char *component = signature_of(class->component);
        return text_format("[%s", component);
    }
    char *signature = text_format("L%s;", class->name);
    if (class->is_hidden) *strrchr(signature, '/') = '.';
    return signature;
}

static jvmtiError get_signature(UNUSED jvmtiEnv *env, jclass mirror, char **signature, char **generic) {
    ENTER_JVMTI();
    TAKE_CLASS(mirror);
    const ClassFile *file = class->file;
    if (signature) *signature = signature_of(class);
    if (generic) *generic = file && file->signature ? give_text(constant_utf8(file, file->signature)) : NULL;
    return JVMTI_ERROR_NONE;
}

static jint status_of(const Class *class) {
    if (!class->file) return class_is_array(class) ? JVMTI_CLASS_STATUS_ARRAY : JVMTI_CLASS_STATUS_PRIMITIVE;
    ClassState state = LOAD_ACQUIRE(&class->state);
    return (state >= CLASS_LINKED ? JVMTI_CLASS_STATUS_VERIFIED | JVMTI_CLASS_STATUS_PREPARED : 0) |
           (state == CLASS_INITIALIZED ? JVMTI_CLASS_STATUS_INITIALIZED : 0) |
           (state == CLASS_FAILED ? JVMTI_CLASS_STATUS_ERROR : 0);
}

#define CLASS_GETTER(name, Type, value)                                          \
    static jvmtiError name(UNUSED jvmtiEnv *env, jclass mirror, Type(*result)) { \
        ENTER_JVMTI();                                                           \
        TAKE_CLASS(mirror);                                                      \
        CHECK(result, NULL_POINTER);                                             \
        *result = (value);                                                       \
        return JVMTI_ERROR_NONE;                                                 \
    }

CLASS_GETTER(get_status, jint, status_of(class))
CLASS_GETTER(get_modifiers, jint, class_modifiers(class) | (class->file ? class->flags & ACC_SUPER : 0))
CLASS_GETTER(is_interface, jboolean, class_is_interface(class))
CLASS_GETTER(is_array, jboolean, class_is_array(class))
CLASS_GETTER(get_loader, jobject, RESULT(loader_handle(thread, class->loader)))

static jvmtiError get_source_file(jvmtiEnv *env, jclass mirror, char **result) {
    ENTER_JVMTI();
    REQUIRE(can_get_source_file_name);
    TAKE_CLASS(mirror);
    CHECK(result, NULL_POINTER);
    CHECK(class->file && class->file->source_file, ABSENT_INFORMATION);
    *result = give_text(constant_utf8(class->file, class->file->source_file));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_debug_extension(jvmtiEnv *env, jclass mirror, char **result) {
    ENTER_JVMTI();
    REQUIRE(can_get_source_debug_extension);
    TAKE_CLASS(mirror);
    CHECK(result, NULL_POINTER);
    CHECK(class->file && class->file->debug_extension.bytes, ABSENT_INFORMATION);
    *result = text_format("%.*s", (int)class->file->debug_extension.length, class->file->debug_extension.bytes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_version(UNUSED jvmtiEnv *env, jclass mirror, jint *minor, jint *major) {
    ENTER_JVMTI();
    TAKE_CLASS(mirror);
    CHECK(minor && major, NULL_POINTER);
    CHECK(class->file, ABSENT_INFORMATION);
    *minor = class->file->minor_version;
    *major = class->file->major_version;
    return JVMTI_ERROR_NONE;
}

// The pool lies between the file's header and five items in front of the first field (JVMS 4.1).
static jvmtiError get_constant_pool(jvmtiEnv *env, jclass mirror, jint *count, jint *length, unsigned char **bytes) {
    enum { HEADER_SIZE = 10, ITEMS_SIZE = 10 };
    ENTER_JVMTI();
    REQUIRE(can_get_constant_pool);
    TAKE_CLASS(mirror);
    CHECK(count && length && bytes, NULL_POINTER);
    const ClassFile *file = class->file;
    CHECK(file, ABSENT_INFORMATION);
    *count = file->constant_count;
    *length = (jint)file->field_starts[0] - ITEMS_SIZE - 2 * file->interfaces.count - HEADER_SIZE;
    *bytes = memcpy(GIVE_ARRAY(unsigned char, *length), file->bytes + HEADER_SIZE, (size_t)*length);
    return JVMTI_ERROR_NONE;
}

// `length` and `element` are evaluated only for a class that has a file.
#define CLASS_LIST(name, Type, length, element)                                                \
    static jvmtiError name(UNUSED jvmtiEnv *env, jclass mirror, jint *count, Type(**result)) { \
        ENTER_JVMTI();                                                                         \
        TAKE_CLASS(mirror);                                                                    \
        CHECK(count &&result, NULL_POINTER);                                                   \
        CHECK(status_of(class) != 0, CLASS_NOT_PREPARED);                                      \
        *count = class->file ? (jint)(length) : 0;                                             \
        *result = GIVE_ARRAY(Type, *count);                                                    \
        for (jint i = 0; i < *count; i++) (*result)[i] = (Type)(element);                      \
        return JVMTI_ERROR_NONE;                                                               \
    }

CLASS_LIST(get_methods, jmethodID, class->method_count, &class->methods[i])
CLASS_LIST(get_fields, jfieldID, class->file->field_count, &class->fields[i])
CLASS_LIST(get_interfaces, jclass, class->interface_count, RESULT(class_handle(thread, class->interfaces[i])))

// ---- Modules. ----

static jvmtiError get_named_module(UNUSED jvmtiEnv *env, jobject loader, const char *package, jobject *result) {
    ENTER_JVMTI();
    CHECK(!loader || is_instance(loader, known_class.ClassLoader), ILLEGAL_ARGUMENT);
    CHECK(package && result, NULL_POINTER);
    Module *module = module_of_package(loader_of(loader), symbol_of(package));
    *result = module_name(module) ? RESULT(handle_new(thread, module_object(module))) : NULL;
    return JVMTI_ERROR_NONE;
}

typedef struct {
    Map seen;
    Handles objects;
} ModuleSearch;

static void add_module(Class *class, void *context) {
    ModuleSearch *search = context;
    Object *mirror = map_get(&search->seen, class->module) ? NULL : living_mirror(class);
    Handle module = mirror ? handle_new(current_thread, object_load(mirror, known_field.Class_module)) : NULL;
    if (!module) return;
    map_put(&search->seen, class->module, module);
    VECTOR_PUSH(&search->objects, module);
}

// It lists those from which a class has been loaded.
static jvmtiError get_modules(UNUSED jvmtiEnv *env, jint *count, jobject **result) {
    ENTER_JVMTI();
    CHECK(count && result, NULL_POINTER);
    ModuleSearch search = {0};
    visit_all_classes(add_module, &search);
    map_release(&search.seen);
    return RESULT(give_handles(search.objects, count, result));
}

void jvmti_add_classes(JvmtiFunctions *table) {
    table->GetLoadedClasses = get_loaded;
    table->GetClassLoaderClasses = get_initiated;
    table->GetClassSignature = get_signature;
    table->GetClassStatus = get_status;
    table->GetClassModifiers = get_modifiers;
    table->IsInterface = is_interface;
    table->IsArrayClass = is_array;
    table->GetClassLoader = get_loader;
    table->GetSourceFileName = get_source_file;
    table->GetSourceDebugExtension = get_debug_extension;
    table->GetClassVersionNumbers = get_version;
    table->GetConstantPool = get_constant_pool;
    table->GetClassMethods = get_methods;
    table->GetClassFields = get_fields;
    table->GetImplementedInterfaces = get_interfaces;
    table->GetNamedModule = get_named_module;
    table->GetAllModules = get_modules;
}
