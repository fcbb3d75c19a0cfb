// What a thread does at a watched location, and while an exception passes through its frames.
#include "classfile/bytecode.h"
#include "native/jni/functions.h"
#include "vm/classes/resolve.h"
#include "vm/objects/exceptions.h"
#include "vm/tools/jvmti/events.h"
#include "vm/tools/jvmti/frames.h"
#include "vm/tools/jvmti/threads.h"
#include "vm/tools/jvmti/watching.h"

// Where the thread's top frame is. An agent may redefine the method during a callback, so the place is worked out
// first.
typedef struct {
    Thread *thread;
    Handle self;
    Method *method;
    jmethodID id;
    jlocation location;
} Place;

static Place place_of(Thread *thread) {
    JavaFrame top = frames_of(thread);
    return (Place){thread, thread_self(thread), top.method, (jmethodID)top.method,
                   location_of(top.method, frame_bci(&top))};
}

static jvalue value_of(Thread *thread, char type, Slot slot) {
    return type == 'L' ? (jvalue){.l = handle_new(thread, slot.ref)} : jvalue_of_primitive(slot);
}

// ---- Notes. ----

// Removes a note of the top frame, if it has one of this kind.
static bool take_note(Thread *thread, int kind, FrameNote *taken) {
    ThreadState *state = thread_state(thread);
    size_t height = 0;
    for (FrameNote *note = state->notes.items; note < state->notes.items + state->notes.count; note++) {
        if (note->code != thread->frame->code || (int)note->kind != kind) continue;
        if (!height) height = count_frames(thread);
        if (note->height != height) continue;
        *taken = *note;
        memmove(note, note + 1, (size_t)(state->notes.items + --state->notes.count - note) * sizeof *note);
        return true;
    }
    return false;
}

static void write_noted_locals(Thread *thread) {
    bool has_any = false;
    for (FrameNote note; take_note(thread, NOTE_LOCAL, &note); has_any = true) {
        thread->frame->slots[note.slot] = note.object ? (Slot){.ref = handle_get(note.object)} : note.value;
        global_delete(note.object);
    }
    if (has_any) watching_refresh(thread, thread->frame->code->method);
}

static void post_exit(Place at, bool by_exception, jvalue result) {
    Thread *thread = at.thread;
    POST(thread, JVMTI_EVENT_METHOD_EXIT, MethodExit, at.self, at.id, by_exception, result);
    bool has_any = false;
    for (FrameNote note; take_note(thread, NOTE_POP, &note); has_any = true)
        POST_TO(note.environment, thread, JVMTI_EVENT_FRAME_POP, FramePop, at.self, at.id, by_exception);
    if (has_any) watching_refresh(thread, thread->frame->code->method);
}

// ---- Locations. ----

// A callback may change the points, so each environment looks anew.
static bool has_point(const Environment *environment, jvmtiEvent event, const void *member, jlocation location) {
    for (const Point *point = points.items; point < points.items + points.count; point++) {
        if (LOAD_RELAXED(&point->member) == member && point->location == location && point->event == event &&
            point->environment == environment)
            return true;
    }
    return false;
}

// If the field cannot be resolved, the bytecode itself is about to say so. `top` is behind its last operand.
static void post_field_event(Place at, Pool pool, const Bytecode *access, const Slot *top) {
    Thread *thread = at.thread;
    Field *field = resolve_field(thread, pool, access->index);
    if (exception_take(thread)) return;
    bool writes = access->opcode == OP_PUTFIELD || access->opcode == OP_PUTSTATIC;
    const Slot *value = top - (writes ? type_slots(field->type) : 0);
    Handle holder = access->opcode >= OP_GETFIELD ? handle_new(thread, value[-1].ref) : NULL;
    if (access->opcode >= OP_GETFIELD && !holder) return;
    Handle mirror = class_handle(thread, field->owner);
    jvalue written = writes ? value_of(thread, field->type, *value) : (jvalue){0};
    FOR_EACH_ENVIRONMENT(environment) {
        if (writes && has_point(environment, JVMTI_EVENT_FIELD_MODIFICATION, field, 0))
            POST_TO(environment, thread, JVMTI_EVENT_FIELD_MODIFICATION, FieldModification, at.self, at.id, at.location,
                    mirror, holder, (jfieldID)field, field->type, written);
        if (!writes && has_point(environment, JVMTI_EVENT_FIELD_ACCESS, field, 0))
            POST_TO(environment, thread, JVMTI_EVENT_FIELD_ACCESS, FieldAccess, at.self, at.id, at.location, mirror,
                    holder, (jfieldID)field);
    }
}

static void throw_if_stopped(Thread *thread) {
    ThreadState *state = thread_state(thread);
    if (LIKELY(!LOAD_ACQUIRE(&state->exception_to_throw)) || state->callback_depth > 0) return;
    pthread_mutex_lock(&jvmti_lock);
    Handle exception = handle_new(thread, handle_get(state->exception_to_throw));
    global_delete(state->exception_to_throw);
    state->exception_to_throw = NULL;
    pthread_mutex_unlock(&jvmti_lock);
    watching_refresh(thread, NULL);
    throw_object(thread, exception);
}

static void stop_before_bytecode(Place at, const Instruction *ip, const Slot *top) {
    Thread *thread = at.thread;
    Pool pool = method_pool(at.method);
    Bytecode bytecode;
    bytecode_decode(at.method->bytecode, instruction_info(thread->frame->code, ip)->bci, &bytecode);
    write_noted_locals(thread);
    if (is_wanted(JVMTI_EVENT_SINGLE_STEP))
        POST(thread, JVMTI_EVENT_SINGLE_STEP, SingleStep, at.self, at.id, at.location);
    FOR_EACH_ENVIRONMENT(environment) {
        if (has_point(environment, JVMTI_EVENT_BREAKPOINT, at.method, at.location))
            POST_TO(environment, thread, JVMTI_EVENT_BREAKPOINT, Breakpoint, at.self, at.id, at.location);
    }
    throw_if_stopped(thread);
    if (thread_failed(thread)) return;
    bool watches_fields = is_wanted(JVMTI_EVENT_FIELD_ACCESS) || is_wanted(JVMTI_EVENT_FIELD_MODIFICATION);
    if (watches_fields && bytecode.opcode >= OP_GETSTATIC && bytecode.opcode <= OP_PUTFIELD)
        post_field_event(at, pool, &bytecode, top);
    char type = at.method->result_type;
    if (bytecode.opcode >= OP_IRETURN && bytecode.opcode <= OP_RETURN)
        post_exit(at, false, type == 'V' ? (jvalue){0} : value_of(thread, type, *(top - type_slots(type))));
}

void stop_at_location(Thread *thread, const Instruction *ip) {
    Place at = place_of(thread);
    const Slot *stack = thread->frame->slots + thread->frame->code->stack_start;
    if (ip->x == BEFORE_BYTECODE) {
        stop_before_bytecode(at, ip, stack + ip->y);
    } else if (ip->x == AT_NATIVE_EXIT) {
        post_exit(at, false, value_of(thread, at.method->result_type, *stack));
    } else {
        POST(thread, JVMTI_EVENT_METHOD_ENTRY, MethodEntry, at.self, at.id);
    }
}

// ---- Exceptions. ----

// Looks ahead for the handler that the unwinder will find. A catch type that does not load catches nothing.
static jvmtiFrameInfo find_handler(Thread *thread, Class *thrown) {
    FOR_EACH_FRAME(frame, thread) {
        uint32_t bci = frame_bci(frame);
        for (const CatchEntry *entry = frame->code->catches; entry < frame->code->catches + frame->code->catch_count;
             entry++) {
            if (bci < entry->start || bci >= entry->end) continue;
            Class *caught =
                entry->catch_type ? resolve_class(thread, method_pool(frame->method), entry->catch_type) : thrown;
            if (exception_take(thread) || !class_is_subtype(thrown, caught)) continue;
            return (jvmtiFrameInfo){(jmethodID)frame->method,
                                    location_of(frame->method, instruction_info(frame->code, entry->target)->bci)};
        }
    }
    return (jvmtiFrameInfo){0};
}

// Compiled code leaves it to the interpreter to throw, so an exception that comes out of it has been told of already.
static void post_throw(const VmEvent *event) {
    Thread *thread = event->thread;
    const Method *method = thread->frame->code->method;
    if (!is_wanted(JVMTI_EVENT_EXCEPTION) || !method || method->linker) return;
    Place at = place_of(thread);
    jvmtiFrameInfo handler = find_handler(thread, handle_class(event->object));
    Handle exception = handle_new(thread, handle_get(event->object));
    POST(thread, JVMTI_EVENT_EXCEPTION, Exception, at.self, at.id, at.location, exception, handler.method,
         handler.location);
}

static void post_catch(const VmEvent *event) {
    if (!is_wanted(JVMTI_EVENT_EXCEPTION_CATCH)) return;
    Place at = place_of(event->thread);
    Handle exception = handle_new(at.thread, handle_get(event->object));
    POST(at.thread, JVMTI_EVENT_EXCEPTION_CATCH, ExceptionCatch, at.self, at.id, at.location, exception);
}

static void post_unwinding(const VmEvent *event) {
    Thread *thread = event->thread;
    if (!thread->frame->code->is_watched && !is_wanted(JVMTI_EVENT_METHOD_EXIT)) return;
    if (thread->frame->code->method->linker) return;
    write_noted_locals(thread);
    post_exit(place_of(thread), true, (jvalue){0});
}

void stops_attach(void) {
    vm_listen(VM_EXCEPTION_THROWN, post_throw);
    vm_listen(VM_EXCEPTION_CAUGHT, post_catch);
    vm_listen(VM_FRAME_UNWOUND, post_unwinding);
}
