// Recognises the JDK's bootstrap methods by name. Only the JDK can define a class under java/, so the name is enough.
#include "vm/invoke/call_site.h"

#include "vm/classes/access_control.h"
#include "vm/classes/loader.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

#define TYPE "Ljava/lang/invoke/MethodType;"
#define HANDLE "Ljava/lang/invoke/MethodHandle;"
#define STRING "Ljava/lang/String;"
#define VARARGS "[Ljava/lang/Object;"
#define LOOKUP "Ljava/lang/invoke/MethodHandles$Lookup;"
#define BOOTSTRAP(static_parameters) "(" LOOKUP STRING TYPE static_parameters ")Ljava/lang/invoke/CallSite;"

static const struct {
    const char *class_name, *name, *descriptor;
    CallSiteLinker *link;
    bool names_caller; // The generated class may have to name the caller, which it cannot if that is hidden.
} bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", BOOTSTRAP(TYPE HANDLE TYPE), lambda_link, true},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", BOOTSTRAP(VARARGS), lambda_link_with_options, true},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", BOOTSTRAP(""), concat_link, false},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", BOOTSTRAP(STRING VARARGS),
     concat_link_with_constants, false},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     "(" LOOKUP STRING "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" STRING "[" HANDLE ")Ljava/lang/Object;",
     record_method_link, true},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", BOOTSTRAP(VARARGS), type_switch_link, true},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", BOOTSTRAP(VARARGS), enum_switch_link, true},
};

bool call_site_link_in_vm(Thread *thread, Pool caller, uint32_t index, Linkage *linkage) {
    const ClassFile *file = caller.file;
    const BootstrapMethod *specifier = &file->bootstrap_methods[file->constants[index].first];
    const Constant *handle = &file->constants[specifier->method_handle];
    if (handle->first != REF_INVOKE_STATIC || constant_tag(file, handle->second) != CONSTANT_METHODREF) return false;
    Symbol class_name = constant_text(file, file->constants[handle->second].first);
    NameAndType method = constant_name_and_type(file, handle->second);

    for (size_t i = 0; i < COUNT_OF(bootstraps); i++) {
        if (!text_equals(bootstraps[i].name, method.name) || !text_equals(bootstraps[i].class_name, class_name) ||
            !text_equals(bootstraps[i].descriptor, method.descriptor))
            continue;
        if (bootstraps[i].names_caller && caller.class->is_hidden) return false;
        NameAndType called = constant_name_and_type(file, index);
        CallSite site = {caller.class, caller, called.name, called.descriptor, specifier->arguments};
        return bootstraps[i].link(thread, &site, linkage);
    }
    return false;
}

uint32_t call_site_argument(const CallSite *site, int position, ConstantTag tag) {
    if (position >= site->arguments.count) return 0;
    uint32_t index = site->arguments.items[position];
    return constant_tag(site->pool.file, index) == tag ? index : 0;
}

Symbol call_site_text(const CallSite *site, int position, ConstantTag tag) {
    uint32_t index = call_site_argument(site, position, tag);
    return index ? constant_text(site->pool.file, index) : NULL;
}

bool call_site_int(const CallSite *site, int position, int32_t *value) {
    uint32_t index = call_site_argument(site, position, CONSTANT_INTEGER);
    if (index) *value = (int32_t)site->pool.file->constants[index].bits;
    return index != 0;
}

Class *call_site_define(Thread *thread, Class *host, const Class *user, ClassWriter *writer) {
    size_t length;
    AUTO_FREE uint8_t *bytes = writer_finish(writer, &length);
    Class *nest_host = bytes ? class_nest_host(thread, host) : NULL;
    if (!nest_host) return NULL;
    ClassDefinition definition = {
        .loader = host->loader,
        .name = writer->name,
        .bytes = bytes,
        .length = length,
        .source = class_java_name(host),
        .protection_domain = handle_new(thread, object_load(class_mirror(host), known_field.Class_protectionDomain)),
        .hidden = true,
        // The user keeps a weak class. Any other lives as long as the loader, and compiled code may rely on that.
        .weak = user->is_weak || (user->loader != host->loader && !user->is_permanent),
        .nest_host = nest_host,
        .trusted = true,
    };
    Class *class = class_define(thread, &definition);
    return class && class_initialize(thread, class) ? class : NULL;
}

bool call_site_link_to(Class *class, Linkage *linkage) {
    if (class) *linkage = (Linkage){.target = &class->methods[class->method_count - 1]};
    return class != NULL;
}
