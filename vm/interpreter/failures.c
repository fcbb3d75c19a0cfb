#include "vm/interpreter/failures.h"

#include "vm/classes/access_control.h"
#include "vm/objects/class.h"
#include "vm/objects/exceptions.h"

void throw_division_by_zero(Thread *thread) { throw_new(thread, "java/lang/ArithmeticException", "/ by zero"); }

void throw_bad_cast(Thread *thread, Class *from, Class *to) {
    AUTO_FREE char *origins = classes_describe_origins(thread, from, to);
    throw_new(thread, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)", class_java_name(from),
              class_java_name(to), origins);
}

void throw_bad_store(Thread *thread, const Class *stored) {
    throw_new(thread, "java/lang/ArrayStoreException", "%s", class_java_name(stored));
}
