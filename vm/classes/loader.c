// Finding a class by name: in the loader's table, or else by asking the loader.
#include "vm/classes/construction.h"
#include "vm/classes/modules.h"
#include "vm/concurrency/monitor.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/recent_roots.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/upcalls.h"

pthread_mutex_t classes_lock = PTHREAD_MUTEX_INITIALIZER;

// The list of all loaders starts here.
Loader boot_loader = {.is_jdk = true, .is_built_in = true, .is_permanent = true};

Symbol package_of(Symbol class_name) {
    const char *slash = strrchr(class_name, '/');
    return symbol_intern(class_name, slash ? (size_t)(slash - class_name) : 0);
}

// The application's loader also defines some of the JDK's tools, such as the compiler.
bool class_is_programs(const Class *class) {
    const char *module = module_name(class->module);
    return !class->loader->is_jdk && !class->loader->is_reflection && !(module && text_starts_with(module, "jdk."));
}

static bool is_instance_of_jdk_class(const Object *object, Symbol name) {
    return object_class(object)->loader == &boot_loader && object_class(object)->name == name;
}

Loader *loader_of(Handle handle) {
    Object *object = handle_get(handle);
    if (!object) return &boot_loader;
    Loader **record = &FIELD_AT(Loader *, object, known_field.ClassLoader_vmLoader);
    if (LOAD_ACQUIRE(record)) return *record;
    pthread_mutex_lock(&classes_lock);
    if (!*record) {
        Loader *loader = allocate_zeroed(1, sizeof(Loader));
        root_store_recent(&loader->object, object, ROOT_CLASS);
        loader->is_jdk =
            is_instance_of_jdk_class(object, SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"));
        loader->is_built_in = loader->is_jdk || is_instance_of_jdk_class(
                                                    object, SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader"));
        loader->is_permanent = loader->is_built_in || !options.class_unloading;
        loader->is_reflection = is_instance_of_jdk_class(object, SYMBOL("jdk/internal/reflect/DelegatingClassLoader"));
        loader->next = boot_loader.next;
        STORE_RELEASE(&boot_loader.next, loader);
        STORE_RELEASE(record, loader);
    }
    pthread_mutex_unlock(&classes_lock);
    return *record;
}

Handle loader_handle(Thread *thread, Loader *loader) { return handle_new(thread, root_load(&loader->object)); }

char *loader_describe(Thread *thread, Loader *loader) {
    if (loader == &boot_loader) return text_format("'bootstrap'");
    HANDLE_SCOPE(thread);
    Handle object = loader_handle(thread, loader);
    char *text = string_to_text(field_get_ref(thread, object, "nameAndId"));
    return text ? text : text_format("%s", class_java_name(handle_class(object)));
}

void loader_adopt(Class *class, Handle mirror) {
    assert(lock_is_held(&classes_lock));
    assert(!class->next);
    root_store_recent(&class->mirror, handle_get(mirror), ROOT_CLASS);
    class->shape.keeper = class->is_permanent ? NULL : &class->mirror;
    class->next = class->loader->defined;
    STORE_RELEASE(&class->loader->defined, class);
}

void loader_visit_classes(Loader *loader, void (*visit)(Class *class, void *context), void *context) {
    pthread_mutex_lock(&classes_lock);
    for (Class *class = loader->defined; class; class = class->next) visit(class, context);
    pthread_mutex_unlock(&classes_lock);
}

Class *loader_record(Thread *thread, Loader *loader, Class *class, const Handle *mirror) {
    assert(!class->is_hidden);
    Class *meant = class_find_loaded(loader, class->name);
    if (meant) return meant;
    // Nothing may fail once the class is in the table, so its place among the kept objects is made first.
    int32_t place = class->is_permanent ? -1 : loader_keep(thread, loader, NULL);
    if (!class->is_permanent && place < 0) return NULL;

    pthread_mutex_lock(&classes_lock);
    meant = map_get(&loader->classes, class->name);
    Class *required = meant ? NULL : constraints_required_class(loader, class->name);
    if (!meant && (!required || required == class)) {
        if (mirror) loader_adopt(class, *mirror);
        if (place >= 0) access_store(array_slot(root_load(&loader->kept), (size_t)place), class_mirror(class));
        map_put(&loader->classes, class->name, class);
        constraints_note_loaded(loader, class);
        meant = class;
    }
    // Nothing keeps the required class alive, so only the lock holds off its unloading.
    AUTO_FREE char *earlier = meant ? NULL : loader_describe(thread, required->loader);
    pthread_mutex_unlock(&classes_lock);
    if (meant) return meant;

    AUTO_FREE char *wanting = loader_describe(thread, loader);
    return throw_new(
        thread, "java/lang/LinkageError",
        "loader constraint violation: loader %s wants to load class %s. A different class with the same name was "
        "already loaded by %s.",
        wanting, class_java_name(class), earlier);
}

Class *class_find_loaded(Loader *loader, Symbol name) {
    if (name[0] == '[') {
        bool of_references = descriptor_type(name + 1) == 'L';
        if (!classfile_is_class_name(name)) return NULL;
        Class *component =
            of_references ? class_find_loaded(loader, descriptor_class_name(name + 1)) : class_primitive(name[1]);
        return component ? LOAD_ACQUIRE(&component->array_class) : NULL;
    }
    pthread_mutex_lock(&classes_lock);
    Class *class = map_get(&loader->classes, name);
    pthread_mutex_unlock(&classes_lock);
    return class;
}

// A loader that has not registered as parallel capable may rely on the VM to lock it.
static Class *ask_loader(Thread *thread, Loader *loader, Symbol name) {
    assert(loader != &boot_loader);
    HANDLE_SCOPE(thread);
    AUTO_FREE char *dotted = name_with_dots(name);
    Handle object = loader_handle(thread, loader), argument = string_new(thread, dotted);
    bool lock = !field_get_ref(thread, object, "parallelLockMap");
    if (lock) monitor_enter(thread, object);
    Class *class = class_find_loaded(loader, name);
    if (!class) {
        const char *descriptor = "(Ljava/lang/String;)Ljava/lang/Class;";
        class = class_of_mirror(call_virtual(thread, object, "loadClass", descriptor, argument).handle);
        bool fits = class && class->name == name && !class_is_primitive(class) && !class->is_hidden;
        class = fits ? loader_record(thread, loader, class, NULL) : NULL;
    }
    if (lock) monitor_exit(thread, object);
    return thread_failed(thread) ? NULL : class;
}

// An accessor must get the classes that its target has got, even from a loader that would not answer the same twice.
static Class *ask_parent(Thread *thread, Loader *loader, Symbol name) {
    HANDLE_SCOPE(thread);
    Loader *parent = loader_of(field_get_ref(thread, loader_handle(thread, loader), "parent"));
    Class *class = class_try_load(thread, parent, name);
    return class ? loader_record(thread, loader, class, NULL) : NULL;
}

static Class *try_load_array(Thread *thread, Loader *loader, Symbol name) {
    if (!classfile_is_class_name(name)) return NULL;
    size_t dimensions = strspn(name, "[");
    const char *element = name + dimensions;
    Class *class =
        *element == 'L' ? class_try_load(thread, loader, descriptor_class_name(element)) : class_primitive(*element);
    for (; class && dimensions > 0; dimensions--) class = class_array_of(thread, class);
    return class;
}

Class *class_try_load(Thread *thread, Loader *loader, Symbol name) {
    assert(thread_is_running(thread));
    if (name[0] == '[') return try_load_array(thread, loader, name);
    Class *class = class_find_loaded(loader, name);
    if (class) return class;
    if (loader->is_reflection) return ask_parent(thread, loader, name);
    return loader == &boot_loader ? boot_loader_load(thread, name) : ask_loader(thread, loader, name);
}

Class *class_load(Thread *thread, Loader *loader, Symbol name) {
    Class *class = class_try_load(thread, loader, name);
    if (!class && (!thread_failed(thread) || exception_is(thread, "java/lang/ClassNotFoundException")))
        throw_caused(thread, "java/lang/NoClassDefFoundError", name);
    return class;
}

Class *class_load_boot(Thread *thread, const char *name) { return class_load(thread, &boot_loader, symbol_of(name)); }

Class *class_load_type(Thread *thread, Loader *loader, const char *at) {
    return descriptor_type(at) == 'L' ? class_load(thread, loader, descriptor_class_name(at)) : class_primitive(*at);
}
