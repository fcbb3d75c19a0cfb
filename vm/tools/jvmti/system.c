// The functions about the VM as a whole: memory, properties, search paths, versions and names of errors.
#include <unistd.h>

#include "support/clock.h"
#include "support/log.h"
#include "support/processors.h"
#include "vm/classes/loader.h"
#include "vm/jdk/version.h"
#include "vm/objects/strings.h"
#include "vm/options/option_table.h"
#include "vm/tools/jvmti/environment.h"

static jvmtiError allocate(UNUSED jvmtiEnv *env, jlong size, unsigned char **result) {
    CHECK(result, NULL_POINTER);
    CHECK(size >= 0, ILLEGAL_ARGUMENT);
    *result = size ? malloc((size_t)size) : NULL;
    return *result || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError deallocate(UNUSED jvmtiEnv *env, unsigned char *memory) {
    free(memory);
    return JVMTI_ERROR_NONE;
}

#define GETTER(name, Type, value)                                 \
    static jvmtiError name(UNUSED jvmtiEnv *env, Type(*result)) { \
        CHECK(result, NULL_POINTER);                              \
        *result = (value);                                        \
        return JVMTI_ERROR_NONE;                                  \
    }

GETTER(get_phase, jvmtiPhase, LOAD_RELAXED(&jvmti_phase))
GETTER(get_version, jint, JVMTI_VERSION_INTERFACE_JVMTI | jdk->version << JVMTI_VERSION_SHIFT_MAJOR)
GETTER(get_location_format, jvmtiJlocationFormat, JVMTI_JLOCATION_JVMBCI)
GETTER(get_time, jlong, clock_monotonic())
GETTER(get_timer_info, jvmtiTimerInfo, ((jvmtiTimerInfo){.max_value = -1, .kind = JVMTI_TIMER_ELAPSED}))
GETTER(get_processors, jint, (jint)processors_available())

// clang-format off
#define ERRORS(X) \
    X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED) X(THREAD_SUSPENDED) \
    X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED) X(INVALID_METHODID) \
    X(INVALID_LOCATION) X(INVALID_FIELDID) X(NO_MORE_FRAMES) X(OPAQUE_FRAME) X(TYPE_MISMATCH) X(INVALID_SLOT) \
    X(DUPLICATE) X(NOT_FOUND) X(INVALID_MONITOR) X(NOT_MONITOR_OWNER) X(INVALID_CLASS_FORMAT) X(FAILS_VERIFICATION) \
    X(UNSUPPORTED_REDEFINITION_METHOD_ADDED) X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_DELETED) X(UNSUPPORTED_VERSION) \
    X(NAMES_DONT_MATCH) X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) \
    X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) \
    X(UNMODIFIABLE_CLASS) X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER) X(ABSENT_INFORMATION) \
    X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD) X(CLASS_LOADER_UNSUPPORTED) X(OUT_OF_MEMORY) \
    X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD)
// clang-format on

// It knows the errors that gari can return.
static jvmtiError get_error_name(UNUSED jvmtiEnv *env, jvmtiError error, char **result) {
    static const char *const names[JVMTI_ERROR_MAX + 1] = {
#define X(name) [JVMTI_ERROR_##name] = "JVMTI_ERROR_" #name,
        ERRORS(X)
#undef X
    };
    CHECK(result, NULL_POINTER);
    CHECK(error < COUNT_OF(names) && names[error], ILLEGAL_ARGUMENT);
    *result = give_text(names[error]);
    return JVMTI_ERROR_NONE;
}

// ---- Properties: those that the VM supplies, and not what Java code has set since. ----

static jvmtiError get_properties(UNUSED jvmtiEnv *env, jint *count, char ***keys) {
    CHECK(count && keys, NULL_POINTER);
    *count = (jint)options.properties.count;
    *keys = GIVE_ARRAY(char *, *count);
    for (jint i = 0; i < *count; i++) (*keys)[i] = give_text(options.properties.items[i].key);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_property(UNUSED jvmtiEnv *env, const char *key, char **value) {
    CHECK(key && value, NULL_POINTER);
    return (*value = give_text(options_property(key))) ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_AVAILABLE;
}

static jvmtiError set_property(UNUSED jvmtiEnv *env, const char *key, const char *value) {
    CHECK(key, NULL_POINTER);
    CHECK(jvmti_phase == JVMTI_PHASE_ONLOAD, WRONG_PHASE);
    if (value) options_set_property(give_text(key), give_text(value));
    return JVMTI_ERROR_NONE;
}

// ---- Search paths. ----

static jvmtiError add_to_boot_path(UNUSED jvmtiEnv *env, const char *entry) {
    CHECK(entry, NULL_POINTER);
    if (jvmti_phase == JVMTI_PHASE_ONLOAD) {
        option_boot_class_path(NULL, NULL, give_text(entry));
        return JVMTI_ERROR_NONE;
    }
    CHECK(access(entry, R_OK) == 0, ILLEGAL_ARGUMENT);
    boot_loader_append(entry);
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_to_class_path(UNUSED jvmtiEnv *env, const char *entry) {
    CHECK(entry, NULL_POINTER);
    if (jvmti_phase == JVMTI_PHASE_ONLOAD) {
        options_set_property("java.class.path", text_format("%s:%s", options_property("java.class.path"), entry));
        return JVMTI_ERROR_NONE;
    }
    ENTER_JVMTI();
    CHECK(access(entry, R_OK) == 0, ILLEGAL_ARGUMENT);
    Handle path = string_new(thread, entry);
    Result loader = call_static(thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
    call_virtual(thread, loader.handle, "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V", path);
    return thread_failed(thread) ? JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED : JVMTI_ERROR_NONE;
}

// ---- The rest. ----

static jvmtiError set_verbose(UNUSED jvmtiEnv *env, jvmtiVerboseFlag flag, jboolean on) {
    AUTO_FREE char *option =
        text_format("%s=%s", flag == JVMTI_VERBOSE_GC ? "gc" : "class+load", on ? "info" : "warning");
    if (flag == JVMTI_VERBOSE_GC || flag == JVMTI_VERBOSE_CLASS) free(log_reconfigure(option));
    return JVMTI_ERROR_NONE;
}

static jvmtiError list_no_extensions(UNUSED jvmtiEnv *env, jint *count, void **extensions) {
    CHECK(count && extensions, NULL_POINTER);
    *count = 0;
    *extensions = NULL;
    return JVMTI_ERROR_NONE;
}

static jvmtiError not_available(void) { return JVMTI_ERROR_NOT_AVAILABLE; }

void jvmti_add_system(JvmtiFunctions *table) {
    table->Allocate = allocate;
    table->Deallocate = deallocate;
    table->GetPhase = get_phase;
    table->GetVersionNumber = get_version;
    table->GetJLocationFormat = get_location_format;
    table->GetTime = get_time;
    table->GetTimerInfo = get_timer_info;
    table->GetAvailableProcessors = get_processors;
    table->GetErrorName = get_error_name;
    table->GetSystemProperties = get_properties;
    table->GetSystemProperty = get_property;
    table->SetSystemProperty = set_property;
    table->AddToBootstrapClassLoaderSearch = add_to_boot_path;
    table->AddToSystemClassLoaderSearch = add_to_class_path;
    table->SetVerboseFlag = set_verbose;
    table->GetExtensionFunctions = (void *)list_no_extensions;
    table->GetExtensionEvents = (void *)list_no_extensions;

    // No capability stands for these, and neither of the JDK's agents uses them.
    void *const missing[] = {&table->GetAllStackTraces,
                             &table->GetThreadListStackTraces,
                             &table->AddModuleReads,
                             &table->AddModuleExports,
                             &table->AddModuleOpens,
                             &table->AddModuleUses,
                             &table->AddModuleProvides,
                             &table->IsModifiableModule,
                             &table->SetJNIFunctionTable,
                             &table->GetJNIFunctionTable,
                             &table->SetExtensionEventCallback,
                             &table->IterateOverHeap,
                             &table->IterateOverInstancesOfClass,
                             &table->IterateOverReachableObjects,
                             &table->IterateOverObjectsReachableFromObject};
    for (size_t i = 0; i < COUNT_OF(missing); i++) *(void **)missing[i] = not_available;
}
