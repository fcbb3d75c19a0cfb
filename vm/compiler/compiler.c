// The compiler's side of vm/compiler_door.h.
#include <errno.h>

#include "support/log.h"
#include "vm/compiler/commands.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/compiler/runtime/machine_frames.h"
#include "vm/compiler/runtime/runtime.h"
#include "vm/events.h"
#include "vm/options/options.h"

static void on_unloading(const VmEvent *event) {
    assumptions_forget_classes();
    code_forget_classes(event->class);
}

static void on_exit_of_vm(UNUSED const VmEvent *event) { report_totals(); }

// These tools show each step of the interpreter, or each object that the bytecode makes.
static bool is_watched(void) { return options.trace_bytecodes || options.print_translation || options.record_heap; }

const Compiler *compiler_open(void) {
    static Compiler door = {
        .code_created = profile_watch,
        .class_linking = assumptions_class_linking,
        .call_site_changed = assumptions_call_site_changed,
        assumptions_code_revised,
        .visit_roots = cells_visit,
        .recover = runtime_recover,
        machine_frames_find,
        .compile_nanos = compile_nanos,
        .code_usage = code_cache_usage,
    };
    commands_read();
    if (!options.compiler.is_on || options.compiler.threshold_scaling == 0 || options.compiler.highest_tier == 0 ||
        is_watched())
        return NULL;
    if (!code_cache_open(options.compiler.code_cache_size)) {
        log_print(LOG_WARNING, LOG_JIT,
                  "The system gives no memory for machine code (%s), so all methods are interpreted", strerror(errno));
        return NULL;
    }
    target_initialize();
    door.interpreter_entry = stubs.interpret;
    boundary_of_call.instructions[1].handler = stubs.resume;
    vm_listen(VM_READY, policy_note_start);
    vm_listen(VM_CLASSES_UNLOADED, on_unloading);
    if (options.compiler.prints_totals) vm_listen(VM_EXIT, on_exit_of_vm);
    return &door;
}
