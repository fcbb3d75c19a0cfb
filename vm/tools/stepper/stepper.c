#include "vm/tools/stepper/stepper.h"

#include "support/printable.h"
#include "vm/classes/loader.h"
#include "vm/compiler_door.h"
#include "vm/events.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/translate.h"
#include "vm/objects/handle.h"
#include "vm/options/command_line.h"
#include "vm/stack/frames.h"
#include "vm/tools/recorder/recording_file.h"
#include "vm/tools/stepper/listings.h"
#include "vm/tools/stepper/state.h"
#include "vm/tools/traces/patterns.h"

// From this size on, neither steps nor compilations are added. The rest is for the register forms.
enum { FULL_SIZE = 24 * MB };

// Guards all of the stepper, and is never held across a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static enum { WAITING, RECORDING, OVER } phase;
static Patterns chosen;
static VECTOR(Code *) watched;
static Handle recorded_thread; // A virtual thread may change its carrier.
static size_t step_count;

// ---- Which calls are recorded ----

static void choose_methods(const VmEvent *event) {
    const Class *class = event->class;
    for (Method *method = class->methods; method != class->methods + class->method_count; method++) {
        for (size_t i = 0; method->bytecode && i < chosen.count; i++)
            method->keeps_frame |= pattern_matches(&chosen.items[i], method);
    }
}

static Handler *intercept_entry(const Code *code, const Instruction *ip) {
    return ip == code->instructions ? op_enter_if_recorded : NULL;
}

static void watch(const VmEvent *event) {
    const Method *method = event->code->method;
    if (!method->bytecode || method->hidden || !(method->keeps_frame || class_is_programs(method->owner))) return;
    pthread_mutex_lock(&lock);
    if (phase != OVER) {
        VECTOR_PUSH(&watched, event->code);
        bind_watcher(event->code, intercept_entry);
    }
    pthread_mutex_unlock(&lock);
}

static void stop(const char *why) {
    STORE_RELAXED(&phase, OVER);
    for (size_t i = 0; i < watched.count; i++) {
        bind_watcher(watched.items[i], NULL);
        if (vm_compiler) vm_compiler->code_created(watched.items[i]);
    }
    watched.count = 0;
    global_delete(recorded_thread);
    state_forget_objects();
    recording_add("stop", "s", why);
}

static void flush(void) {
    if (recording_is_open()) recording_flush();
    if (!recording_is_open() && phase == RECORDING) stop("size");
}

// The JDK calls its own methods all the time, and the user means a call of the program's.
static bool may_start(const Thread *thread) {
    JavaFrame frame = frames_of(thread);
    if (class_is_programs(frame.method->owner)) return true;
    frame_to_caller(&frame);
    return frame.method && class_is_programs(frame.method->owner);
}

static void start(const Thread *thread) {
    STORE_RELAXED(&phase, RECORDING);
    recorded_thread = global_new(thread->current, HANDLE_GLOBAL);
    recording_begin_or_close();
    recording_add("run", "sn", launch.target, (uint64_t)(vm_compiler != NULL));
}

bool stepper_take_call(Thread *thread) {
    Frame *frame = thread->frame;
    if (LOAD_RELAXED(&phase) == WAITING && !(frame->code->method->keeps_frame && may_start(thread))) return false;
    pthread_mutex_lock(&lock);
    if (phase == WAITING) start(thread);
    bool is_recorded = phase == RECORDING && handle_get(recorded_thread) == thread->current;
    if (is_recorded) {
        Code *copy = code_traced_copy(frame->code);
        listings_add_method(frame->code);
        frame->code = copy;
        frame->ip = copy->instructions;
        state_record_call(thread);
    }
    pthread_mutex_unlock(&lock);
    return is_recorded;
}

// ---- What they do. Only the recorded thread has frames of traced copies. ----

static bool is_recorded(const VmEvent *event) {
    return LOAD_RELAXED(&phase) == RECORDING && event->thread->frame->code->is_traced_copy;
}

static void record_step(const VmEvent *event) {
    if (!is_recorded(event)) return;
    JavaFrame frame = frames_of(event->thread);
    Opcode opcode = frame.method->bytecode->bytes[frame_bci(&frame)];
    size_t depth = state_depth(event->thread);
    pthread_mutex_lock(&lock);
    if (phase == RECORDING) {
        const SteppedMethod *method = listings_find(frame.code);
        state_record_frames(event->thread, method->types[frame_bci(&frame)]);
        recording_add("step", "nnn", method->id, (uint64_t)frame_bci(&frame), depth);
        if (depth == 1 && opcode >= OP_IRETURN && opcode <= OP_RETURN)
            stop("returned");
        else if (++step_count == options.record_steps_limit)
            stop("steps");
        else if (recording_size() >= FULL_SIZE)
            stop("size");
        flush();
    }
    pthread_mutex_unlock(&lock);
}

static void record_exception(const VmEvent *event) {
    if (!is_recorded(event)) return;
    size_t depth = state_depth(event->thread);
    bool is_caught = event->kind == VM_EXCEPTION_CAUGHT;
    pthread_mutex_lock(&lock);
    if (phase == RECORDING) {
        uint64_t number = state_record_exception(event->thread, handle_get(event->object));
        recording_add(is_caught ? "catch" : "unwind", "nn", depth, number);
        if (depth == 1 && !is_caught) stop("threw");
        flush();
    }
    pthread_mutex_unlock(&lock);
}

static void record_compilation(const VmEvent *event) {
    if (!event->text || event->size == 0) return;
    pthread_mutex_lock(&lock);
    if (recording_is_open()) listings_add_compilation(event, recording_size() < FULL_SIZE);
    flush();
    pthread_mutex_unlock(&lock);
}

// ---- When a class or the process ends ----

static void forget_unloaded(UNUSED const VmEvent *event) {
    pthread_mutex_lock(&lock);
    size_t kept = 0;
    for (size_t i = 0; i < watched.count; i++)
        if (!watched.items[i]->method->owner->is_dead) watched.items[kept++] = watched.items[i];
    watched.count = kept;
    listings_finish(true);
    if (phase != WAITING) flush();
    pthread_mutex_unlock(&lock);
}

static void finish(UNUSED const VmEvent *event) {
    pthread_mutex_lock(&lock);
    if (phase == WAITING) {
        AUTO_FREE char *text = printable_text(options.record_steps);
        fprintf(stderr,
                "Warning: -XX:RecordSteps=%s matched no method with bytecode that the program called, so "
                "nothing was recorded\n",
                text);
    } else {
        listings_finish(false);
        flush();
    }
    if (recording_is_open()) recording_close();
    pthread_mutex_unlock(&lock);
}

void stepper_attach(void) {
    if (options.record_heap) fail("-XX:RecordSteps and -XX:RecordHeap cannot record the same run: choose one");
    if (options.is_debuggable) fail("-XX:RecordSteps cannot record a run that a debugger may stop: choose one");
    recording_open(&STEP_RECORDING, options.record_steps_file, RECORDING_LARGEST, NULL);
    patterns_split(options.record_steps, true, &chosen);
    vm_listen(VM_CLASS_DERIVED, choose_methods);
    vm_listen(VM_CODE_CREATED, watch);
    vm_listen(VM_BYTECODE, record_step);
    vm_listen(VM_FRAME_UNWOUND, record_exception);
    vm_listen(VM_EXCEPTION_CAUGHT, record_exception);
    vm_listen(VM_METHOD_COMPILED, record_compilation);
    vm_listen(VM_CLASSES_UNLOADED, forget_unloaded);
    vm_listen(VM_EXIT, finish);
}
