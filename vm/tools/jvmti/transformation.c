// The event ClassFileLoadHook. Agents that cannot retransform come first, and what they return is kept as the original.
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/objects/exceptions.h"
#include "vm/tools/jvmti/events.h"
#include "vm/tools/jvmti/redefinition.h"

ClassHistory *class_history(Class *class) {
    if (!class->tool_state) class->tool_state = ARENA_NEW(&class->arena, ClassHistory, 1);
    return class->tool_state;
}

bool transform(Thread *thread, const Subject *subject, bool by_retransformers, Bytes *bytes) {
    bool has_changed = false;
    FOR_EACH_ENVIRONMENT(environment) {
        if (environment->capabilities.named.can_retransform_classes != by_retransformers) continue;
        HANDLE_SCOPE(thread);
        Handle mirror = class_handle(thread, subject->redefined), loader = loader_handle(thread, subject->loader);
        Handle domain = handle_new(thread, handle_get(subject->protection_domain));
        unsigned char *changed = NULL;
        jint length = 0;
        POST_TO(environment, thread, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, ClassFileLoadHook, mirror, loader, subject->name,
                domain, (jint)bytes->length, bytes->bytes, &length, &changed);
        if (!changed) continue;
        if (has_changed) free((void *)bytes->bytes);
        *bytes = (Bytes){changed, (size_t)MAX(length, 0)};
        has_changed = true;
    }
    return has_changed;
}

void transformation_open_module(Thread *thread, Module *module) {
    HANDLE_SCOPE(thread);
    if (module_name(module) && !module_reads(module, module_unnamed(&boot_loader)))
        call_static(thread, "jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V",
                    handle_new(thread, module_object(module)));
}

static bool transform_into_arena(Thread *thread, const Subject *subject, bool by_retransformers, Class *class,
                                 Bytes *bytes) {
    if (!transform(thread, subject, by_retransformers, bytes)) return false;
    AUTO_FREE void *changed = (void *)bytes->bytes;
    bytes->bytes = arena_copy(&class->arena, changed, bytes->length);
    return true;
}

// Opening a module runs Java code that loads classes of java.base, which the agents may transform as well.
static void open_module_of(Thread *thread, const ClassDefinition *definition) {
    static __thread bool is_opening;
    const char *slash = definition->name ? strrchr(definition->name, '/') : NULL;
    if (!slash || is_opening) return;
    is_opening = true;
    Symbol package = symbol_intern(definition->name, (size_t)(slash - definition->name));
    transformation_open_module(thread, module_of_package(definition->loader, package));
    exception_take(thread);
    is_opening = false;
}

static void transform_new_class(const VmEvent *event) {
    ClassDefinition *definition = event->definition;
    if (!is_wanted(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK) || definition->hidden) return;
    Subject subject = {NULL, definition->loader, definition->name, definition->protection_domain};
    Bytes bytes = {definition->bytes, definition->length};
    transform_into_arena(event->thread, &subject, false, event->class, &bytes);
    Bytes original = bytes;
    if (transform_into_arena(event->thread, &subject, true, event->class, &bytes))
        class_history(event->class)->original = original;
    if (bytes.bytes != definition->bytes) open_module_of(event->thread, definition);
    definition->bytes = bytes.bytes;
    definition->length = bytes.length;
}

static void release_older_files(const VmEvent *event) {
    for (const Class *class = event->class; class; class = class->next) {
        const ClassHistory *history = class->tool_state;
        for (const struct OlderFile *older = history ? history->older_files : NULL; older; older = older->next)
            classfile_release_symbols(older->file);
    }
}

void transformation_attach(void) {
    vm_listen(VM_CLASS_READ, transform_new_class);
    vm_listen(VM_CLASSES_UNLOADED, release_older_files);
}
