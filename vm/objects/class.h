// Classes, fields and methods at run time.
//
// A class file names everything by text, and searching by text would be far too slow for each field access or call. So
// when a class is loaded, the VM works out numbers once: an offset for each field, a place in a table for each virtual
// method, and a short list for subtype tests. These records keep the results, and vm/classes makes them.
//
// Every object's header leads to its Class. A Class starts with a Shape, which is all that a collector knows of it. The
// record lies outside the heap and never moves; Java code sees the class's *mirror* instead, a java.lang.Class object.
#pragma once

#include "classfile/classfile.h"
#include "classfile/descriptor.h"
#include "gc/access.h"
#include "vm/types.h"
#include "vm/upcalls.h"

// What the class file says of a field is not repeated here: see field_name and the functions beside it.
struct Field {
    Class *owner;
    uint32_t offset; // In an instance, or in the owner's mirror if it is static.
    uint16_t flags;
    char type;
    bool is_reassigned; // It is static, and though it may be final, not only the initializer assigns it.
};

// The methods of MethodHandle that the interpreter carries out itself.
typedef enum {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,
    LINKER_TO_STATIC,
    LINKER_TO_NATIVE,
    LINKER_TO_SPECIAL,
    LINKER_TO_VIRTUAL,
    LINKER_TO_INTERFACE,
} LinkerKind;

enum { NO_DISPATCH = -1 };

struct Method {
    Code *code;        // NULL until its first call.
    const void *entry; // The machine code that compiled callers jump to.
    Class *owner;
    Symbol name, descriptor;
    const ClassFile *file;      // Its owner's, unless it is obsolete.
    const MethodInfo *info;     // NULL for a linker.
    const MethodCode *bytecode; // With subroutines inlined. NULL if it is abstract or native.

    // Its place in the vtable; for an interface's method, a negative number that no other has. NO_DISPATCH if nothing
    // can override it.
    int32_t dispatch_index;
    uint16_t flags;
    uint16_t argument_slots; // With the receiver.
    char result_type;
    uint8_t linker;        // A LinkerKind.
    bool caller_sensitive; // @CallerSensitive
    bool hidden;           // Stack traces leave it out: @Hidden, or a member of a hidden class.
    bool lambda_form;      // @LambdaForm.Compiled, or a linker: getCallerClass looks through it.
    bool is_overridden;    // By a linked class. Only the compiler keeps this up.
    bool is_obsolete;      // See `older`.
    uint8_t version;       // How many older ones there are; it wraps.
    bool is_traced;        // Set by a tool, at VM_CLASS_DERIVED, that wants a VM_BYTECODE event for each bytecode.
    bool keeps_frame;      // Set likewise, by one that must see each call: it is never trivial, nor an intrinsic.

    // Set before its first call by whoever generates the method; the JDK's get theirs from native/.
    const Intrinsic *intrinsic;
    const void *intrinsic_data;

    // When a tool gives the method other bytecode, a copy of this record keeps the old, for the frames that run it.
    // Those copies are *obsolete*, and are chained from the newest to the oldest.
    Method *older;
    uint32_t revision; // See code_revision.

    struct NativeCall *native_call; // See vm/natives.h. NULL until a native method is first bound.
};

typedef enum {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_FAILED,
    CLASS_INITIALIZED,
} ClassState;

// How many of its superclasses a class lists for the quick subtype test.
enum { DISPLAY_SIZE = 8 };

typedef struct InterfaceTable InterfaceTable;
typedef struct Alias Alias;

struct Class {
    Shape shape;
    Method **vtable;
    InterfaceTable *interface_table;
    Root mirror;        // Its java.lang.Class, which holds its static fields.
    Root constants;     // An Object[] with its resolved strings, handles, call sites and errors.
    Class *component;   // Arrays only.
    Class *array_class; // The array of this class, once that exists.

    // A class at depth d of the hierarchy is display[d] of all its subclasses (Cohen, 1991). Interfaces, arrays of
    // references and deeper classes have display_index DISPLAY_SIZE, whose entry is NULL in every class.
    uint8_t display_index;
    uint8_t state; // A ClassState.
    char type;     // L, or which primitive it is.
    bool is_hidden, has_finalizer, is_cloneable;
    bool is_trusted; // The JDK's reflection or the VM generated it: it is neither verified nor checked for access.
    bool needs_verifying;
    bool is_permanent; // It is never unloaded.
    bool is_weak;      // It is hidden, and may be unloaded before its loader.
    bool is_dead;      // It is being unloaded.
    Class *display[DISPLAY_SIZE + 1];
    Class *last_supertype; // The latest one found by the slow test.

    Symbol name;           // With slashes; "[I" for an array; "int" for a primitive; "Name/0x..." if it is hidden.
    const char *java_name; // NULL until it is asked for.
    Symbol package;        // With slashes; "" for the unnamed one. An array has its element's.
    Loader *loader;        // The defining one. Never NULL.
    Module *module;        // Never NULL.
    ClassFile *file;       // NULL for arrays and primitives.
    Class *super;          // Object for interfaces and arrays; NULL for Object and primitives.
    Class **interfaces, **all_interfaces; // The direct ones; and all, in depth-first order.
    Field *fields;                        // In the file's order, then the VM's own.
    const FieldInfo *added_fields;        // For each of the VM's own.
    Method *methods;                      // In the file's order.
    uint32_t interface_count, all_interface_count, field_count, method_count, vtable_length;
    uint16_t flags;
    uint16_t depth; // The length of its longest chain of supertypes.

    uint32_t fields_end; // Where a subclass's fields may start.
    uint32_t static_reference_count, static_size;
    uint32_t constant_count;  // The used part of `constants`.
    Class *nest_host;         // NULL until it is asked for.
    const char *nest_problem; // Why it is not in the nest that it claims, or NULL.
    Thread *initializer;
    Class *sole_subclass;         // For the compiler: see class_sole_subclass.
    Alias *aliases;               // Interfaces only: see vm/classes/dispatch.h.
    int32_t initialization_error; // Its position in `constants`, or -1, once the state is CLASS_FAILED.
    void *tool_state;             // For vm/tools to keep what it likes; it starts as NULL.
    Class *next;                  // Of the same loader.
    Arena arena;                  // Holds everything else about it: its file, members, tables and translated code.
};

_Static_assert(sizeof(Class) <= SHAPE_CELL_SIZE, "a class must fit the cell of its shape");

static inline Class *object_class(const Object *object) { return (Class *)object_shape(object); }
static inline bool class_is_array(const Class *class) { return class->component != NULL; }
static inline bool class_is_primitive(const Class *class) { return class->type != 'L'; }
static inline bool class_is_interface(const Class *class) { return class->flags & ACC_INTERFACE; }
static inline bool class_is_initialized(const Class *class) { return LOAD_ACQUIRE(&class->state) == CLASS_INITIALIZED; }
static inline bool method_is_static(const Method *method) { return method->flags & ACC_STATIC; }
static inline bool method_is_constructor(const Method *method) { return method->name == SYMBOL("<init>"); }

static inline Pool class_pool(Class *class) { return (Pool){class, class->file}; }
static inline Pool method_pool(const Method *method) { return (Pool){method->owner, method->file}; }

// Points `method` to each method of a class, obsolete ones too.
#define FOR_EACH_METHOD_VERSION(method, class)                                                               \
    for (Method *newest_ = (class)->methods; newest_ != (class)->methods + (class)->method_count; newest_++) \
        for (Method *method = newest_; method; method = method->older)

static inline bool method_is_traced(const Method *method) { return method->is_traced; }

// Whatever would run a method without its own bytecode, as inlining or an intrinsic does, must ask this first.
static inline bool method_keeps_frame(const Method *method) { return method->is_traced || method->keeps_frame; }

static inline bool class_same_package(const Class *a, const Class *b) {
    return a->loader == b->loader && a->package == b->package;
}

// ---- What a field's declaration says. ----

static inline uint32_t field_position(const Field *field) {
    assert(field >= field->owner->fields && field < field->owner->fields + field->owner->field_count);
    return (uint32_t)(field - field->owner->fields);
}

// The declaration of a field that the VM adds, which reflection does not show; NULL for one of the class file's.
static inline const FieldInfo *field_added_by_vm(const Field *field) {
    uint32_t position = field_position(field), declared = field->owner->file->field_count;
    return LIKELY(position < declared) ? NULL : &field->owner->added_fields[position - declared];
}

static inline Symbol field_name(const Field *field) {
    const FieldInfo *added = field_added_by_vm(field);
    return added ? added->name : classfile_field_name(field->owner->file, field_position(field));
}

// All of it, which takes longer.
static inline FieldInfo field_info(const Field *field) {
    const FieldInfo *added = field_added_by_vm(field);
    return added ? *added : classfile_field(field->owner->file, field_position(field));
}

// ---- Subtypes. ----

// Places a new class in the hierarchy. It keeps the array `interfaces`.
void class_set_supertypes(Class *class, Class *super, Class **interfaces, uint32_t interface_count);

bool class_search_supertypes(Class *class, Class *target);

// The part of the test that needs no search. If it says no, that is final only for a target in the display.
static inline bool class_is_known_subtype(const Class *class, const Class *target) {
    return LIKELY(class->display[target->display_index] == target) || LOAD_RELAXED(&class->last_supertype) == target ||
           class == target;
}

static inline bool class_is_in_display(const Class *class) { return class->display_index < DISPLAY_SIZE; }

// Whether a `class` can be used where a `target` is expected.
static inline bool class_is_subtype(Class *class, Class *target) {
    return class_is_known_subtype(class, target) ||
           (!class_is_in_display(target) && class_search_supertypes(class, target));
}

// Whether the class is the boot loader's of this name, or a subclass of it.
bool class_extends_boot_class(const Class *class, Symbol name);

// ---- Mirrors. ----

static inline Object *class_mirror(Class *class) { return root_load(&class->mirror); }

// A local handle for the mirror; null for NULL. It reaches no safepoint.
Handle class_handle(Thread *thread, Class *class);

// The class that a java.lang.Class stands for; NULL for null.
Class *class_of_mirror(Handle mirror);

// What Class.getModifiers returns.
int class_modifiers(const Class *class);

// The name as Class.getName gives it. It lasts as long as the class.
const char *class_java_name(const Class *class);

// ---- Members. These return NULL if there is none, and throw nothing. ----

Method *class_declared_method(const Class *class, Symbol name, Symbol descriptor);
Field *class_declared_field(const Class *class, Symbol name, Symbol descriptor); // `descriptor` may be NULL.

// The search of JVMS 5.4.3.2, through interfaces and superclasses.
Field *class_find_field(const Class *class, Symbol name, Symbol descriptor);

// One step of that: through the interfaces that the class itself names, and theirs.
Field *class_find_interface_field(const Class *class, Symbol name, Symbol descriptor);

// "int java.lang.String.indexOf(int, int)", to be freed.
char *method_describe(const Method *method);

// Points `field` to each instance field of a class: its own, and then those of each superclass.
#define FOR_EACH_INSTANCE_FIELD(field, class)                                                             \
    for (const Class *owner_ = (class); owner_; owner_ = owner_->super)                                   \
        for (const Field *field = owner_->fields; field != owner_->fields + owner_->field_count; field++) \
            if (!(field->flags & ACC_STATIC))

// ---- Primitives. ----

extern Class *primitive_classes['Z' + 1];

// `type` is one of ZBCSIJFD, or V for the first function.
static inline Class *class_primitive(char type) {
    assert(type && strchr("ZBCSIJFDV", type));
    return primitive_classes[(size_t)type];
}
static inline Class *class_primitive_array(char type) { return class_primitive(type)->array_class; }
