// Call sites that the VM links itself.
//
// javac compiles lambdas, string concatenation, records' methods and pattern switches to invokedynamic. The JDK's
// bootstrap methods for them load hundreds of classes, and build chains of method handles that only a compiler makes
// fast. What those chains do is specified, so the VM writes a small hidden class that does the same in plain bytecode.
//
// A linker takes only the sites that it knows to be well formed. For any other it returns false with no exception
// pending, and the real bootstrap method gets to link the site or to say what is wrong with it.
#pragma once

#include "classfile/writer.h"
#include "vm/invoke/invoke.h"
#include "vm/objects/class.h"

bool call_site_link_in_vm(Thread *thread, Pool caller, uint32_t index, Linkage *linkage);

typedef struct {
    Class *caller;
    Pool pool;
    Symbol name, descriptor;
    IndexList arguments; // The static ones, in the caller's constant pool.
} CallSite;

typedef bool CallSiteLinker(Thread *thread, const CallSite *site, Linkage *linkage);

CallSiteLinker lambda_link, lambda_link_with_options;
CallSiteLinker concat_link, concat_link_with_constants;
CallSiteLinker record_method_link;
CallSiteLinker type_switch_link, enum_switch_link;

// ---- For the linkers. ----

enum {
    GENERATED_CLASS_FLAGS = ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC,
    GENERATED_METHOD_FLAGS = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
};

// The constant pool index of a static argument, or 0 unless there is one with that tag at that position.
uint32_t call_site_argument(const CallSite *site, int position, ConstantTag tag);

// The text of a String or MethodType argument, or NULL.
Symbol call_site_text(const CallSite *site, int position, ConstantTag tag);

// Whether there is an Integer argument at that position.
bool call_site_int(const CallSite *site, int position, int32_t *value);

// Defines the class as a hidden nestmate of `host`, and initializes it. It lives as long as `user`, whose call site it
// serves. One that is too large gives NULL with no exception pending.
Class *call_site_define(Thread *thread, Class *host, const Class *user, ClassWriter *writer);

// Links to the method that was added to the class last.
bool call_site_link_to(Class *class, Linkage *linkage);
