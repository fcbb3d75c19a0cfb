#include "vm/compiler/runtime/machine_frames.h"

#include "vm/classes/resolve.h"
#include "vm/compiler/runtime/runtime.h"
#include "vm/concurrency/monitor.h"

MachineFrame frame_below_boundary(const Frame *boundary) {
    assert(boundary->code == &boundary_of_call || boundary->code == &boundary_of_runtime);
    return (MachineFrame)((const char *)(boundary + 1) +
                          (boundary->code == &boundary_of_runtime ? SAVED_REGISTER_BYTES : 0));
}

Frame *push_boundary_frame(MachineFrame frame, Slot *free_slots) {
    Frame *boundary = (Frame *)frame - 1;
    *boundary = (Frame){boundary_of_call.instructions, free_slots, &boundary_of_call};
    return boundary;
}

// The place of a slot's value, or NULL if it has none.
static const Place *record_place(const FrameRecord *record, uint32_t slot) {
    for (uint32_t i = 0; i < record->count; i++)
        if (record->values[i].slot == slot) return &record->values[i].place;
    return NULL;
}

Slot place_read(const Activation *activation, Place place) {
    uint16_t index = place_index(place);
    switch (place_kind(place)) {
    case PLACE_INT: return (Slot){.i = (int32_t)machine_frame_place(activation->frame, (Location)index)->i};
    case PLACE_BITS:
    case PLACE_REFERENCE: return *machine_frame_place(activation->frame, (Location)index);
    case PLACE_NUMBER: return (Slot){.i = activation->compiled->numbers[index]};
    case PLACE_OBJECT: return (Slot){.ref = root_load(activation->compiled->cells[index])};
    default: return (Slot){0};
    }
}

// ---- For the frame iterator. ----

enum { FRAME, COMPILED, RECORD };

CompiledCode *frame_compiled_code(const JavaFrame *frame) { return frame->position[COMPILED]; }
bool frame_is_inlined(const JavaFrame *frame) { return ((const FrameRecord *)frame->position[RECORD])->caller; }

static void move_to(JavaFrame *frame, const FrameRecord *record) {
    frame->position[RECORD] = (void *)record;
    frame->code = record_code(frame_compiled_code(frame), record);
    frame->ip = &frame->code->instructions[record->instruction];
    frame->method = frame->code->method;
}

static Frame *step(JavaFrame *frame) {
    CompiledCode *compiled = frame_compiled_code(frame);
    const FrameRecord *record =
        frame->foreign ? record_at(compiled, ((const FrameRecord *)frame->position[RECORD])->caller) : NULL;
    if (!record) {
        Activation next =
            activation_or_end(frame->foreign ? machine_frame_caller(frame->position[FRAME], compiled->slot_count)
                                             : frame_below_boundary(frame->record));
        if (!next.compiled) return (Frame *)(next.frame + 1);
        frame->position[FRAME] = (void *)next.frame;
        frame->position[COMPILED] = compiled = next.compiled;
        record = record_at(compiled, next.site->frame);
    }
    move_to(frame, record);
    return NULL;
}

// Code that is about to call C has left the Java stack already.
bool machine_frames_find(const Thread *thread, void *context, JavaFrame *frame) {
    static Frame no_boundary;
    const uint8_t *instruction = *target_interrupted_at(context);
    CompiledCode *compiled = code_cache_owner(instruction);
    if (!compiled) return false;
    const Stretch *stretch = compiled->stretches + compiled->stretch_count - 1;
    while (compiled->start + stretch->offset > instruction) stretch--;
    MachineFrame top = target_interrupted_frame(context, stretch->has_frame ? 0 : compiled->slot_count);
    if ((char *)top < thread->stack_memory || (Frame *)top >= thread->stack_base) return false;
    *frame = (JavaFrame){
        .end = frames_end(thread), .passes_frozen = true, .record = &no_boundary, .foreign = &machine_frames};
    frame->position[FRAME] = (void *)top;
    frame->position[COMPILED] = compiled;
    move_to(frame, record_at(compiled, stretch->record));
    return true;
}

static bool is_inlined(const JavaFrame *frame) { return ((const FrameRecord *)frame->position[RECORD])->caller != 0; }

static Object *reference(const JavaFrame *frame, uint32_t slot) {
    const Place *place = record_place(frame->position[RECORD], slot);
    if (!place || !map_has_reference(reference_map(frame->code, frame->ip), slot)) return NULL;
    Activation activation = activation_at(frame->position[FRAME]);
    return place_kind(*place) == PLACE_REFERENCE || place_kind(*place) == PLACE_OBJECT
               ? place_read(&activation, *place).ref
               : NULL;
}

static Slot value(const JavaFrame *frame, uint32_t slot) {
    const Place *place = record_place(frame->position[RECORD], slot);
    Activation activation = activation_at(frame->position[FRAME]);
    return place ? place_read(&activation, *place) : (Slot){0};
}

static void visit_frame(Slot *frame, RootVisitor *visit, void *context) {
    Activation activation = activation_or_end((MachineFrame)frame);
    if (!activation.compiled) return;
    const RootsRecord *roots = record_at(activation.compiled, activation.site->roots);
    for (uint32_t i = 0; i < roots->count; i++) {
        Object **root = &machine_frame_place(activation.frame, roots->locations[i])->ref;
        if (*root) visit(root, ROOT_FRAME, context);
    }
}

// The methods that share a compiled frame share its roots, which count as the outermost one's.
static void visit_roots(const JavaFrame *frame, RootVisitor *visit, void *context) {
    if (!frame_is_inlined(frame)) visit_frame(frame->position[FRAME], visit, context);
}

// ---- For continuations. ----

// A run has no frame at all if its one method has handed the call to the interpreter at once.
static Slot *pass_frame(Slot *frame, bool *ends_run) {
    MachineFrame next = (MachineFrame)frame;
    const CompiledCode *compiled = code_cache_owner(*next);
    if (compiled) next = machine_frame_caller(next, compiled->slot_count);
    *ends_run = *next == stubs.returns[0] || *next == stubs.returns[1];
    return (Slot *)next + *ends_run;
}

static Object *keeper(Thread *thread, Slot *frame) {
    CompiledCode *compiled = code_cache_owner(*(MachineFrame)frame);
    return compiled ? code_keeper(thread, compiled) : NULL;
}

// ---- Unwinding. A call from which a compiled handler can be reached is simply returned to, with the exception
// pending. A frame with any other handler goes to the interpreter. ----

static bool may_catch(const Code *code, uint32_t instruction, const Object *exception) {
    uint32_t bci = code->info[instruction].bci;
    for (const CatchEntry *entry = code->catches; entry != code->catches + code->catch_count; entry++) {
        if (bci < entry->start || bci >= entry->end) continue;
        Class *class = entry->catch_type ? resolved_class(method_pool(code->method), entry->catch_type) : NULL;
        if (!class || class_is_subtype(object_class(exception), class)) return true;
    }
    return false;
}

// Ends one method's activation, unless that takes the interpreter.
static bool try_to_pop(Thread *thread, const Activation *activation, const FrameRecord *record) {
    const Code *code = record_code(activation->compiled, record);
    if (code->is_watched) return false;
    if (code->catch_count > 0 && may_catch(code, record->instruction, thread->exception)) return false;
    if (!(code->method->flags & ACC_SYNCHRONIZED)) return true;
    const Place *place = record_place(record, code->stack_start - 1U);
    Object *lock = place ? place_read(activation, *place).ref : NULL;
    return lock && monitor_try_exit(thread, lock);
}

static bool unwind(Thread *thread) {
    Activation activation = activation_or_end(frame_below_boundary(thread->frame));
    while (activation.compiled) {
        if (activation.site->catches) {
            thread->frame = push_boundary_frame(activation.frame, thread->frame->slots);
            thread->frame->ip++;
            return true;
        }
        const FrameRecord *record = record_at(activation.compiled, activation.site->frame);
        while (record && try_to_pop(thread, &activation, record))
            record = record_at(activation.compiled, record->caller);
        if (record) {
            deoptimize(thread, &activation, record, activation.site->reason);
            return false;
        }
        CompiledCode *popped = activation.compiled;
        activation = activation_caller(&activation);
        code_note_frame_gone(popped);
    }
    thread->frame = (Frame *)(activation.frame + 1);
    return false;
}

const ForeignFrames machine_frames = {step,   reference,  value,       is_inlined, visit_roots,
                                      unwind, pass_frame, visit_frame, keeper,     &stubs.returns[0]};
