// Who may use what (JVMS 5.4.4).
#pragma once

#include "vm/objects/class.h"

// These throw IllegalAccessError.
bool access_check_class(Thread *thread, Class *from, Class *target);
bool access_check_field(Thread *thread, Class *from, Class *named, const Field *field);
bool access_check_method(Thread *thread, Class *from, Class *named, const Method *method);

// Why `from` cannot use `target`, to be freed; or NULL if it can. It reaches no safepoint.
char *access_class_problem(Thread *thread, Class *from, Class *target);

// A class whose claim to a nest does not hold is its own host. Only a VirtualMachineError makes this fail.
Class *class_nest_host(Thread *thread, Class *class);

// "A and B are in unnamed module of loader 'app'", as the messages of several errors end. To be freed.
char *classes_describe_origins(Thread *thread, Class *first, Class *second);
