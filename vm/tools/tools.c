// The tools' side of vm/tools_door.h. Each tool watches the VM through its events, and is attached here.
#include "vm/options/options.h"
#include "vm/tools/attach/listener.h"
#include "vm/tools/commands/bean.h"
#include "vm/tools/counters/counters.h"
#include "vm/tools/flight/flight.h"
#include "vm/tools/jvmti/agents.h"
#include "vm/tools/logs/logs.h"
#include "vm/tools/out_of_memory.h"
#include "vm/tools/recorder/recorder.h"
#include "vm/tools/stepper/stepper.h"
#include "vm/tools/traces/lifetimes.h"
#include "vm/tools/traces/root_log.h"
#include "vm/tools/traces/traces.h"
#include "vm/tools_door.h"

// These come after the collector's own log, so that their lines follow its heading.
static void listen_to_collector(UNUSED const VmEvent *event) {
    if (options.record_heap) recorder_start();
    events_listen(root_log);
}

static void note_program_found(UNUSED const VmEvent *event) { recorder_note_program_found(); }

void tools_open(void) {
    static const Tools door = {listener_take_quit_signal, command_bean_find_native, agents_get_env};
    vm_listen(VM_START, listen_to_collector);
    if (options.record_heap) vm_listen(VM_PROGRAM_FOUND, note_program_found);
    logs_attach();
    vm_listen(VM_OUT_OF_MEMORY, out_of_memory_report);
    if (options.trace_bytecodes || options.print_translation || options.print_layout) traces_attach();
    if (options.print_lifetimes) lifetimes_attach();
    if (!options.tools.attach_is_disabled) listener_attach();
    if (options.tools.has_counters && !options.tools.counters_are_private) counters_attach();
    flight_attach();
    vm_tools = &door; // An agent asks for its environment as it is loaded.
    agents_attach();
    if (options.record_steps) stepper_attach();
}
