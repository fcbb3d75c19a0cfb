// Deoptimisation (Hölzle, Chambers and Ungar, 1992): turning a compiled frame into the interpreted ones that it stands
// for, in the middle of its run. This is what lets the compiler guess. The interpreter stays the one definition of what
// a program does, and compiled code needs to handle only what is common.
#include "vm/classes/dispatch.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/runtime/machine_frames.h"
#include "vm/concurrency/monitor.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/stack/inspection.h"
#include "vm/upcalls.h"

// A value that is read before the compiled frame goes, and written once the virtual objects exist.
typedef struct {
    Slot *slot; // Its destination, or NULL for a field of the object number `holder`.
    uint16_t holder, offset;
    char letter;
    int32_t virtual; // The number of the object that it is, or -1.
    Slot bits;
    Handle handle;
} Assignment;

typedef struct {
    Class *class;
    int32_t length;
    size_t first_field; // Among the assignments.
    Handle handle;
} Rebuilt;

typedef struct {
    Thread *thread;
    const Activation *activation;
    VECTOR(Frame) frames; // From the oldest.
    VECTOR(Rebuilt) objects;
    VECTOR(Assignment) assignments;
    Slot overwritten; // For those that are no longer wanted.
} Deoptimization;

// A callee's slots start where the interpreter would have put them. The compiled frame lies at the stack's other end.
static Slot *read_frame(Deoptimization *self, const FrameRecord *record, Slot *slots) {
    const CompiledCode *compiled = self->activation->compiled;
    if (record->caller) slots = read_frame(self, record_at(compiled, record->caller), slots);
    Code *code = record_code(compiled, record);
    memset(slots, 0, code->frame_size);
    for (uint32_t i = 0; i < record->count; i++) {
        Place place = record->values[i].place;
        Slot *slot = &slots[record->values[i].slot];
        *slot = place_read(self->activation, place);
        if (place_kind(place) == PLACE_VIRTUAL)
            VECTOR_PUSH(&self->assignments, (Assignment){slot, .virtual = place_index(place)});
    }
    VECTOR_PUSH(&self->frames, (Frame){&code->instructions[record->instruction], slots, code});
    return slots + code->instructions[record->instruction].d;
}

static void read_virtual_objects(Deoptimization *self) {
    const CompiledCode *compiled = self->activation->compiled;
    for (const ObjectRecord *object = record_at(compiled, self->activation->site->virtuals); object && object->class;
         object = (const ObjectRecord *)&object->fields[object->count]) {
        for (uint32_t i = 0; i < object->count; i++) {
            Place place = object->fields[i].place;
            Assignment field = {NULL,
                                (uint16_t)self->objects.count,
                                object->fields[i].offset,
                                (char)object->fields[i].letter,
                                place_kind(place) == PLACE_VIRTUAL ? place_index(place) : -1,
                                place_read(self->activation, place),
                                NULL};
            if (field.letter == 'L') field.handle = handle_new(self->thread, field.bits.ref);
            VECTOR_PUSH(&self->assignments, field);
        }
        VECTOR_PUSH(&self->objects, (Rebuilt){(Class *)compiled->numbers[object->class], object->length,
                                              self->assignments.count - object->count, NULL});
    }
}

// The call that the frame was waiting for has returned. Its result may replace a local that held a virtual object.
static void complete_instruction(Deoptimization *self) {
    Frame *top = &self->frames.items[self->frames.count - 1];
    Slot *result = &top->slots[top->ip++->a];
    if (!self->activation->site->has_result) return;
    *result = *machine_frame_place(self->activation->frame, RESULT_REGISTER);
    for (size_t i = self->assignments.count; i-- > 0;)
        if (self->assignments.items[i].slot == result) self->assignments.items[i].slot = &self->overwritten;
}

// If the caller is compiled, the interpreter needs a boundary to return through.
static void write_frames(const Deoptimization *self, const Activation *caller) {
    Frame *top = caller->compiled ? push_boundary_frame(caller->frame, self->frames.items[0].slots)
                                  : (Frame *)(caller->frame + 1);
    for (size_t i = 0; i < self->frames.count; i++) *--top = self->frames.items[i];
    self->thread->frame = top;
}

static void assign(const Deoptimization *self, const Assignment *assignment) {
    Handle handle = assignment->virtual >= 0 ? self->objects.items[assignment->virtual].handle : assignment->handle;
    Slot value = assignment->slot || assignment->letter == 'L' ? (Slot){.ref = handle_get(handle)} : assignment->bits;
    Handle holder = self->objects.items[assignment->holder].handle;
    if (assignment->slot)
        *assignment->slot = value;
    else if (assignment->letter)
        value_store(handle_get(holder), assignment->offset, assignment->letter, value);
    else
        for (int64_t locks = value.i; locks > 0; locks--) monitor_enter(self->thread, holder);
}

// Throwing empties the operand stack, so an object that is only there will not be missed.
static bool has_virtual_local(const Deoptimization *self, const Frame *frame) {
    for (size_t i = 0; i < self->assignments.count; i++) {
        const Slot *slot = self->assignments.items[i].slot;
        if (slot && slot >= frame->slots && slot < frame->slots + frame->code->stack_start) return true;
    }
    return false;
}

// There is no memory for the virtual objects, and the error is thrown from here. A frame with one of them in a local
// cannot run a handler, so it ends at once, with its callees. HotSpot ends all the frames.
static void abandon_frames(const Deoptimization *self) {
    Thread *thread = self->thread;
    size_t kept = 0;
    while (kept < self->frames.count && !has_virtual_local(self, &self->frames.items[kept])) kept++;
    int32_t depth = 0;
    for (size_t i = kept; i < self->frames.count; i++) depth += !self->frames.items[i].code->method->hidden;
    LockedMonitors locked = inspect_locked_monitors(thread, thread);
    for (size_t i = 0; i < locked.count; i++)
        if (locked.items[i].depth >= 0 && locked.items[i].depth < depth) monitor_exit(thread, locked.items[i].object);
    free(locked.items);
    thread->frame += self->frames.count - kept;
}

static Handle make_object(const Deoptimization *self, const Rebuilt *object) {
    Thread *thread = self->thread;
    Class *class = object->class;
    if (class_is_array(class)) return array_new(thread, class, object->length);
    if (!object->length) return handle_new(thread, object_allocate(thread, class, class->shape.instance_size));
    const Assignment *value = &self->assignments.items[object->first_field];
    SYMBOL_SCOPE();
    AUTO_FREE char *descriptor = text_format("(%c)L%s;", value->letter, class->name);
    Method *value_of = class_find_method(class, SYMBOL("valueOf"), symbol_of(descriptor));
    return handle_new(thread, call_with_slots(thread, value_of, (Slot[2]){value->bits}).ref);
}

// The new frames are complete but for nulls, so a collection can come now.
static void rebuild_objects(Deoptimization *self) {
    Thread *thread = self->thread;
    Handle pending = exception_take(thread);
    // The code has kept their classes alive so far, and may be freed now.
    for (size_t i = 0; i < self->objects.count; i++) class_handle(thread, self->objects.items[i].class);
    for (Rebuilt *object = self->objects.items; object < self->objects.items + self->objects.count; object++) {
        if (!(object->handle = make_object(self, object))) return abandon_frames(self);
    }
    for (size_t i = 0; i < self->assignments.count; i++) assign(self, &self->assignments.items[i]);
    thread->exception = handle_get(pending);
}

void deoptimize(Thread *thread, const Activation *activation, const FrameRecord *innermost, Reason reason) {
    HANDLE_SCOPE(thread);
    Deoptimization self = {.thread = thread, .activation = activation};
    read_frame(&self, innermost, thread->frame->slots);
    read_virtual_objects(&self);
    report_deoptimization(activation->compiled, self.frames.items, self.frames.count, reason);
    policy_note_deoptimization(activation->compiled, self.frames.items, self.frames.count, reason);

    if (activation->site->completes && !thread_failed(thread)) complete_instruction(&self);
    Activation caller = activation_caller(activation);
    write_frames(&self, &caller);
    if (reason != REASON_RARE)
        VM_EVENT(VM_DEOPTIMIZED, thread, .id = activation->compiled->id, .text = reason_names[reason]);
    code_note_frame_gone(activation->compiled);
    if (self.objects.count > 0) rebuild_objects(&self);
    free(self.frames.items);
    free(self.objects.items);
    free(self.assignments.items);
}
