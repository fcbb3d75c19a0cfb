// As in HotSpot, every class counts as implementing every interface: invokeinterface checks its receiver when it runs.
// That leaves the tree of superclasses, in which two classes always have one nearest ancestor.
#include "classfile/descriptor.h"
#include "vm/verifier/verification.h"

VType vtype_of_descriptor(const char *at) {
    switch (descriptor_type(at)) {
    case 'L': return vtype_of_class(descriptor_class_name(at));
    case 'J': return VTYPE_LONG;
    case 'F': return VTYPE_FLOAT;
    case 'D': return VTYPE_DOUBLE;
    default: return VTYPE_INT;
    }
}

VType vtype_array_of(Symbol component) {
    AUTO_FREE char *name = text_format(*component == '[' ? "[%s" : "[L%s;", component);
    return vtype_of_class(symbol_of(name));
}

const char *vtype_describe(VType type) {
    static const char *const kinds[] = {
        "top", "int", "float", "long", "double", "returnAddress", "uninitializedThis", "uninitialized", "null",
    };
    if (vtype_kind(type) != VTYPE_CLASS) return kinds[vtype_kind(type)];
    AUTO_FREE char *name =
        vtype_is_array(type) ? descriptor_to_java(vtype_name(type)) : name_with_dots(vtype_name(type));
    return symbol_of(name);
}

VerifierClass verifier_load(Verifier *verifier, Symbol name) {
    VerifierClass loaded;
    verifier_spend(verifier, VERIFIER_LOOKUP_STEPS);
    if (!verifier->host->load(verifier->host, name, &loaded)) longjmp(verifier->failure, 1);
    return loaded;
}

bool verifier_climb(Verifier *verifier, VerifierClass *class) {
    VerifierClass subclass = *class;
    verifier_spend(verifier, VERIFIER_LOOKUP_STEPS);
    return verifier->host->superclass(verifier->host, &subclass, class);
}

static bool is_subclass(Verifier *verifier, VerifierClass class, const VerifierClass *ancestor) {
    do {
        if (class.identity == ancestor->identity) return true;
    } while (verifier_climb(verifier, &class));
    return false;
}

// Takes off the dimensions that two arrays of references share, and returns their number.
static unsigned strip_dimensions(Verifier *verifier, VType *a, VType *b) {
    unsigned dimensions = 0;
    for (; vtype_is_reference_array(*a) && vtype_is_reference_array(*b); dimensions++) {
        verifier_spend(verifier, VERIFIER_LOOKUP_STEPS + strlen(vtype_name(*a)) + strlen(vtype_name(*b)));
        *a = vtype_component(*a);
        *b = vtype_component(*b);
    }
    return dimensions;
}

bool verifier_is_assignable(Verifier *verifier, VType from, VType to) {
    if (from == to || to == VTYPE_TOP) return true;
    if (vtype_kind(to) != VTYPE_CLASS) return false;
    if (vtype_kind(from) != VTYPE_CLASS) return from == VTYPE_NULL;
    strip_dimensions(verifier, &from, &to);
    if (to == VTYPE_OBJECT) return true;
    if (vtype_is_array(to)) return false;
    if (vtype_is_array(from))
        return vtype_name(to) == SYMBOL("java/lang/Cloneable") || vtype_name(to) == SYMBOL("java/io/Serializable");
    VerifierClass target = verifier_load(verifier, vtype_name(to));
    if (target.file->flags & ACC_INTERFACE) return true;
    return is_subclass(verifier, verifier_load(verifier, vtype_name(from)), &target);
}

static VType common_superclass(Verifier *verifier, VType a, VType b) {
    if (vtype_is_array(a) || vtype_is_array(b)) return VTYPE_OBJECT;
    VerifierClass ancestor = verifier_load(verifier, vtype_name(a)), other = verifier_load(verifier, vtype_name(b));
    while (!is_subclass(verifier, other, &ancestor)) {
        if (!verifier_climb(verifier, &ancestor)) return VTYPE_OBJECT;
    }
    VerifierHost *host = verifier->host;
    return vtype_of_class(host->name_of ? host->name_of(host, &ancestor) : ancestor.file->name);
}

VType verifier_merge_types(Verifier *verifier, VType known, VType arriving) {
    if (verifier_is_assignable(verifier, arriving, known)) return known;
    // A subroutine that never returns is shared by its callers. It may store or drop the address, which no ret accepts.
    if (vtype_kind(known) == VTYPE_RETURN_ADDRESS && vtype_kind(arriving) == VTYPE_RETURN_ADDRESS)
        return VTYPE_RETURN_ADDRESS;
    if (vtype_kind(arriving) != VTYPE_CLASS) return VTYPE_TOP;
    if (vtype_kind(known) != VTYPE_CLASS) return known == VTYPE_NULL ? arriving : VTYPE_TOP;
    unsigned dimensions = strip_dimensions(verifier, &known, &arriving);
    VType merged = common_superclass(verifier, known, arriving);
    for (; dimensions > 0; dimensions--) merged = vtype_array_of(vtype_name(merged));
    return merged;
}
