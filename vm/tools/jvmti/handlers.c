// The interceptors of watched code. They stand apart because handlers are compiled with flags of their own.
#include "vm/interpreter/handlers/handlers.h"

#include "vm/tools/jvmti/watching.h"

SLOW_PATH(op_watched_location) {
    stop_at_location(thread, ip);
    return op_next;
}

HANDLER(op_skip_intrinsic) { GO_TO(ip + INTRINSIC_PROLOGUE); }
