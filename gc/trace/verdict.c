#include "gc/trace/verdict.h"

#include "gc/collector.h"
#include "gc/host.h"
#include "support/printable.h"

static char *best_fault;
static int best_rank;

static bool is_programs(const Object *object) { return object && host_shape_is_programs(object_shape(object)); }

void verdict_fault(const Object *holder, const Object *target, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *fault = text_vformat(format, arguments);
    va_end(arguments);
    if (gc_options.use_write_barrier) panic(VERIFIER_FAILED "%s", fault);

    int rank = 1 + (holder != NULL) * (1 + is_programs(holder) + is_programs(target));
    if (rank <= best_rank) return;
    free(best_fault);
    best_fault = printable_text(fault);
    best_rank = rank;
}

void verdict_close(void) {
    if (best_fault)
        fail(VERIFIER_FAILED "%s.\nThe write barrier is off (-XX:-UseWriteBarrier), so the collector never learnt of a "
                             "store, and would lose this object.",
             best_fault);
}

char *verdict_name(const Object *object, bool is_readable) {
    if (!is_readable) return text_format("%p", (const void *)object);
    return text_format("%s %p", host_shape_name(object_shape(object)), (const void *)object);
}
