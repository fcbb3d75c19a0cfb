// The stepper's interceptor. It stands apart because handlers are compiled with flags of their own.
#include "vm/interpreter/binding.h"
#include "vm/tools/stepper/stepper.h"

static HANDLER(op_enter_copy) { GO_TO(frame->ip); }

SLOW_PATH(op_enter_if_recorded) {
    return stepper_take_call(thread) ? op_enter_copy : own_handler(thread->frame->code, ip);
}
