// Capabilities: an agent says beforehand what it will need, so that the VM pays only for that.
#include "vm/jdk/version.h"
#include "vm/options/options.h"
#include "vm/tools/jvmti/events.h"

// clang-format off
static const Capabilities at_any_time = {{
    .can_tag_objects = 1, .can_generate_object_free_events = 1, .can_generate_garbage_collection_events = 1,
    .can_get_bytecodes = 1, .can_get_constant_pool = 1, .can_get_synthetic_attribute = 1,
    .can_get_source_file_name = 1, .can_get_line_numbers = 1, .can_get_source_debug_extension = 1,
    .can_maintain_original_method_order = 1, .can_generate_all_class_hook_events = 1,
    .can_redefine_classes = 1, .can_redefine_any_class = 1,
    .can_retransform_classes = 1, .can_retransform_any_class = 1,
    .can_get_monitor_info = 1, .can_get_current_contended_monitor = 1, .can_generate_monitor_events = 1,
}};

// These need each method to be translated for debugging, so one agent must ask for one of them before any is.
static const Capabilities of_debuggers = {{
    .can_generate_breakpoint_events = 1, .can_generate_single_step_events = 1, .can_generate_frame_pop_events = 1,
    .can_generate_method_entry_events = 1, .can_generate_method_exit_events = 1, .can_generate_exception_events = 1,
    .can_generate_field_access_events = 1, .can_generate_field_modification_events = 1,
    .can_access_local_variables = 1, .can_signal_thread = 1, .can_suspend = 1,
    .can_get_owned_monitor_info = 1, .can_get_owned_monitor_stack_depth_info = 1,
}};
// clang-format on

static uint64_t for_debuggers(void) {
    return of_debuggers.bits | (uint64_t)jdk->thread_has_holder << CAPABILITY_VIRTUAL_THREADS;
}

static Capabilities potential(void) {
    Capabilities all = at_any_time;
    if (jvmti_phase == JVMTI_PHASE_ONLOAD || options.is_debuggable) all.bits |= for_debuggers();
    return all;
}

static jvmtiError get_potential(UNUSED jvmtiEnv *env, jvmtiCapabilities *result) {
    CHECK(result, NULL_POINTER);
    *result = potential().named;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get(jvmtiEnv *env, jvmtiCapabilities *result) {
    CHECK(result, NULL_POINTER);
    *result = environment_of(env)->capabilities.named;
    return JVMTI_ERROR_NONE;
}

static jvmtiError add(jvmtiEnv *env, const jvmtiCapabilities *wanted) {
    CHECK(wanted, NULL_POINTER);
    uint64_t bits = (Capabilities){*wanted}.bits;
    CHECK(!(bits & ~potential().bits), NOT_AVAILABLE);
    environment_of(env)->capabilities.bits |= bits;
    if (bits & for_debuggers() && !options.is_debuggable) {
        options.is_debuggable = true;
        options.optimize_bytecode = false;
        events_start_debugging();
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError relinquish(jvmtiEnv *env, const jvmtiCapabilities *unwanted) {
    CHECK(unwanted, NULL_POINTER);
    environment_of(env)->capabilities.bits &= ~(Capabilities){*unwanted}.bits;
    return JVMTI_ERROR_NONE;
}

void jvmti_add_capabilities(JvmtiFunctions *table) {
    table->GetPotentialCapabilities = get_potential;
    table->GetCapabilities = get;
    table->AddCapabilities = add;
    table->RelinquishCapabilities = relinquish;
}
