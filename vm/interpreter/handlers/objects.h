// The two commonest operations on whole objects.
#pragma once

#include "vm/interpreter/handlers/handlers.h"
#include "vm/objects/objects.h"

Handler op_check_cast_by_search;

OPERATION(new) {
    Object *object = object_try_new(thread, ip->class);
    if (UNLIKELY(!object)) CONTINUE_IN(op_new_slowly);
    slots[ip->a].ref = object;
    THEN(then);
}

OPERATION(check_cast) {
    Object *object = slots[ip->b].ref;
    if (object && UNLIKELY(!class_is_known_subtype(object_class(object), ip->class)))
        CONTINUE_IN(op_check_cast_by_search);
    slots[ip->a].ref = object;
    THEN(then);
}
