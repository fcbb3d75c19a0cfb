// JNI: reading and writing fields. A Field knows its type and whether it is static, so two functions do all the work.
#include "native/jni/functions.h"
#include "native/referent.h"
#include "support/cpu.h"
#include "vm/objects/objects.h"

// For a static field native code passes a class, which may be a subclass of the one whose mirror holds the field.
static Object *holder_of(const Field *field, jobject object) {
    return field->flags & ACC_STATIC ? class_mirror(field->owner) : handle_get(object);
}

static jvalue get_field(JNIEnv *env, jobject object, const Field *field) {
    ENTER_VM(env);
    Object *holder = holder_of(field, object);
    if (field->type == 'L') return (jvalue){.l = local_new(thread, load_field_or_referent(holder, field->offset))};
    return jvalue_of_primitive(value_load(holder, field->offset, field->type));
}

static void set_field(JNIEnv *env, jobject object, const Field *field, char type, jvalue value) {
    ENTER_VM(env);
    value_store(holder_of(field, object), field->offset, field->type, slot_of_jvalue(type, value));
    if (field->flags & ACC_VOLATILE) cpu_full_fence();
}

#define X(Name, Type, type, member)                                                        \
    static Type get_##Name##_field(JNIEnv *env, jobject object, jfieldID id) {             \
        return get_field(env, object, (Field *)id).member;                                 \
    }                                                                                      \
    static void set_##Name##_field(JNIEnv *env, jobject object, jfieldID id, Type value) { \
        set_field(env, object, (Field *)id, type, (jvalue){.member = value});              \
    }
JNI_TYPES(X)
#undef X

void jni_add_fields(JniFunctions *table) {
#define X(Name, Type, type, member)                                               \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Name##_field; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Name##_field;
    JNI_TYPES(X)
#undef X
}
