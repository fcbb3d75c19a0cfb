// Linking a class is verifying it (JVMS 5.4.1). Its fields were prepared with its mirror, and each name that it uses is
// resolved when an instruction first needs it.
#include "classfile/bytecode.h"
#include "classfile/subroutines.h"
#include "vm/classes/construction.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/verifier/verifier.h"

typedef struct {
    VerifierHost host;
    Thread *thread;
    Class *class;
} Verification;

static bool describe_class(const Verification *verification, const Class *class, VerifierClass *out) {
    if (class) *out = (VerifierClass){class->file, class, class_same_package(class, verification->class)};
    return class != NULL;
}

static bool load_for_verifier(VerifierHost *host, Symbol name, VerifierClass *out) {
    Verification *verification = (Verification *)host;
    Class *own = verification->class;
    return describe_class(verification,
                          name == own->file->name ? own : class_load(verification->thread, own->loader, name), out);
}

static bool superclass_for_verifier(VerifierHost *host, const VerifierClass *of, VerifierClass *out) {
    return describe_class((Verification *)host, ((const Class *)of->identity)->super, out);
}

// Before Java 9, any of a class's methods may assign its final fields, and such a field is no constant.
static void find_reassigned_fields(Class *class, const Method *method, const MethodCode *code) {
    if (class->file->major_version >= JAVA_9 || method->name == SYMBOL("<clinit>")) return;
    if (!memchr(code->bytes, OP_PUTSTATIC, code->length)) return;
    Bytecode bytecode;
    for (uint32_t bci = 0; bytecode_decode(code, bci, &bytecode); bci = bytecode.next) {
        if (bytecode.opcode != OP_PUTSTATIC) continue;
        NameAndType member = constant_name_and_type(class->file, bytecode.index);
        Field *field = class_declared_field(class, member.name, member.descriptor);
        if (field) field->is_reassigned = true;
    }
}

static bool link_method(Thread *thread, Method *method) {
    Class *class = method->owner;
    Verification verification = {{load_for_verifier, superclass_for_verifier}, thread, class};
    ClassError error = {0};
    const MethodCode *code = method->info->code;
    if (class->file->major_version < JAVA_7) code = subroutines_inline(&class->arena, code, &error);
    if (!code) {
        AUTO_FREE char *reason = error.message;
        error.message = text_format("%s, in %s.%s%s", reason, class->name, method->name, method->descriptor);
    } else if (!class->needs_verifying || verify_method(&verification.host, class->file, method->info, code, &error)) {
        find_reassigned_fields(class, method, code);
        // Another thread may have linked the class meanwhile, and be reading the bytecode.
        const MethodCode *original = method->info->code;
        if (code != original) COMPARE_AND_SWAP(&method->bytecode, &original, code);
        return true;
    }
    if (error.error) throw_class_error(thread, &error);
    return false;
}

// Verifying loads classes and so runs any Java code, which is no time to hold a lock. Threads that race here do the
// same work and reach the same result.
bool class_link(Thread *thread, Class *class) {
    if (LOAD_ACQUIRE(&class->state) >= CLASS_LINKED) return true;
    if (!thread_has_c_stack(thread)) {
        throw_stack_overflow(thread);
        return false;
    }
    if (class->super && !class_link(thread, class->super)) return false;
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (!class_link(thread, class->interfaces[i])) return false;
    }
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].info->code && !link_method(thread, &class->methods[i])) return false;
    }
    uint8_t loaded = CLASS_LOADED;
    COMPARE_AND_SWAP(&class->state, &loaded, CLASS_LINKED);
    return true;
}
