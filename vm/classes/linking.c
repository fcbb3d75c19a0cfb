// Linking a class is verifying it (JVMS 5.4.1), and imposing the loader constraints of its overriding methods (5.4.2).
// Its fields were prepared with its mirror, and each name that it uses is resolved when an instruction first needs it.
#include "classfile/bytecode.h"
#include "classfile/subroutines.h"
#include "vm/classes/construction.h"
#include "vm/compiler_door.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/verifier/verifier.h"

typedef struct {
    VerifierHost host;
    Thread *thread;
    Class *class;
    Map renamed; // The classes to which name_for_verifier has given other names, by those.
} Verification;

static bool describe_class(const Verification *verification, const Class *class, VerifierClass *out) {
    if (class) *out = (VerifierClass){class->file, class, class_same_package(class, verification->class)};
    return class != NULL;
}

static bool load_for_verifier(VerifierHost *host, Symbol name, VerifierClass *out) {
    Verification *verification = (Verification *)host;
    const Class *class = map_get(&verification->renamed, name);
    return describe_class(verification,
                          class ? class : class_load(verification->thread, verification->class->loader, name), out);
}

static bool superclass_for_verifier(VerifierHost *host, const VerifierClass *of, VerifierClass *out) {
    return describe_class((Verification *)host, ((const Class *)of->identity)->super, out);
}

static Symbol name_for_verifier(VerifierHost *host, const VerifierClass *of) {
    Verification *verification = (Verification *)host;
    const Class *own = verification->class, *class = of ? of->identity : own;
    // Only the JDK can define a class under java/, and it defines each once.
    if (!class->is_hidden && (class->loader == own->loader || text_starts_with(class->name, "java/")))
        return class->name;
    // A name in a class file has no dot.
    AUTO_FREE char *text = text_format("%s.%p", class->file->name, (const void *)class);
    Symbol name = symbol_of(text);
    map_put(&verification->renamed, name, (void *)class);
    return name;
}

static bool verify(Thread *thread, Method *method, const MethodCode *code, ClassError *error) {
    Class *class = method->owner;
    Verification verification = {{load_for_verifier, superclass_for_verifier, name_for_verifier}, thread, class, {0}};
    VM_EVENT(VM_METHOD_VERIFYING, thread, .method = method);
    bool passed = verify_method(&verification.host, method->file, method->info, code, error);
    map_release(&verification.renamed);
    return passed;
}

// Before Java 9, any of a class's methods may assign its final fields, and such a field is no constant.
static void find_reassigned_fields(Class *class, const Method *method, const MethodCode *code) {
    if (method->file->major_version >= JAVA_9 || method->name == SYMBOL("<clinit>")) return;
    if (!memchr(code->bytes, OP_PUTSTATIC, code->length)) return;
    Bytecode bytecode;
    for (uint32_t bci = 0; bytecode_decode(code, bci, &bytecode); bci = bytecode.next) {
        if (bytecode.opcode != OP_PUTSTATIC) continue;
        NameAndType member = constant_name_and_type(method->file, bytecode.index);
        Field *field = class_declared_field(class, member.name, member.descriptor);
        if (field) field->is_reassigned = true;
    }
}

bool method_link(Thread *thread, Method *method, bool verifies) {
    Class *class = method->owner;
    ClassError error = {0};
    const MethodCode *code = method->info->code;
    if (method->file->major_version < JAVA_7) code = subroutines_inline(&class->arena, code, &error);
    if (!code) {
        AUTO_FREE char *reason = error.message;
        error.message = text_format("%s, in %s.%s%s", reason, class->name, method->name, method->descriptor);
    } else if (!verifies || verify(thread, method, code, &error)) {
        find_reassigned_fields(class, method, code);
        // Another thread may have linked the class meanwhile, and be reading the bytecode.
        const MethodCode *original = method->info->code;
        if (code != original) COMPARE_AND_SWAP(&method->bytecode, &original, code);
        return true;
    }
    if (error.error) throw_class_error(thread, &error);
    return false;
}

static bool link_methods(Thread *thread, Class *class) {
    if (class->needs_verifying) VM_EVENT(VM_CLASS_VERIFYING, thread, class);
    bool linked = true;
    for (uint32_t i = 0; linked && i < class->method_count; i++)
        linked = !class->methods[i].info->code || method_link(thread, &class->methods[i], class->needs_verifying);
    if (class->needs_verifying) VM_EVENT(VM_CLASS_VERIFIED, thread, class);
    return linked;
}

// Verifying loads classes and so runs any Java code, which is no time to hold a lock. Threads that race here do the
// same work and reach the same result.
bool class_link(Thread *thread, Class *class) {
    if (LOAD_ACQUIRE(&class->state) >= CLASS_LINKED) return true;
    if (!thread_has_c_stack(thread)) return throw_stack_overflow(thread);
    if (class->super && !class_link(thread, class->super)) return false;
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (!class_link(thread, class->interfaces[i])) return false;
    }
    if (!link_methods(thread, class) || !class_constrain_overriding(thread, class)) return false;
    if (vm_compiler) vm_compiler->class_linking(thread, class);
    uint8_t loaded = CLASS_LOADED;
    if (COMPARE_AND_SWAP(&class->state, &loaded, CLASS_LINKED)) VM_EVENT(VM_CLASS_LINKED, thread, class);
    return true;
}
