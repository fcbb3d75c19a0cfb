#include "vm/tools/tools.h"

#include "vm/options/options.h"
#include "vm/tools/class_log.h"
#include "vm/tools/out_of_memory.h"
#include "vm/tools/recorder/recorder.h"
#include "vm/tools/traces/root_log.h"
#include "vm/tools/traces/traces.h"

// These come after the collector's own log, so that their lines follow its heading.
static void listen_to_collector(UNUSED const VmEvent *event) {
    if (options.record_heap) recorder_start();
    events_listen(root_log);
}

void tools_attach(void) {
    vm_listen(VM_START, listen_to_collector);
    class_log_attach();
    vm_listen(VM_OUT_OF_MEMORY, out_of_memory_report);
    if (options.trace_bytecodes || options.print_translation) traces_attach();
}

void tools_note_program_found(void) {
    if (options.record_heap) recorder_note_program_found();
}
