// Stack traces and local variables.
//
// An interpreted frame's locals are read and written where they lie. A compiled frame can be read too, but not written:
// its code may have folded the old value in. So the write is noted, and the method is watched. That sends the frame to
// the interpreter before it runs again, and there the watcher carries the write out. A frozen frame is written in
// the same way.
#include "vm/tools/jvmti/frames.h"

#include "vm/tools/jvmti/threads.h"
#include "vm/tools/jvmti/watching.h"

typedef struct {
    jint first, most;
    jvmtiFrameInfo *frames;
    jint *count;
} TraceQuestion;

static jvmtiError record_trace(const Asked *asked, void *context) {
    const TraceQuestion *question = context;
    jint skipped = question->first < 0 ? (jint)count_frames(asked->stack) + question->first : question->first;
    CHECK(skipped >= 0, ILLEGAL_ARGUMENT);
    jint count = 0, depth = 0;
    FOR_EACH_AGENT_FRAME(frame, asked->stack) {
        if (depth++ < skipped) continue;
        if (count == question->most) break;
        question->frames[count++] =
            (jvmtiFrameInfo){(jmethodID)frame->method, location_of(frame->method, frame_bci(frame))};
    }
    *question->count = count;
    return skipped > 0 && skipped >= depth ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_NONE;
}

static jvmtiError get_trace(UNUSED jvmtiEnv *env, jthread object, jint first, jint most, jvmtiFrameInfo *frames,
                            jint *count) {
    ENTER_JVMTI();
    CHECK(most >= 0, ILLEGAL_ARGUMENT);
    CHECK(frames && count, NULL_POINTER);
    return thread_ask(thread, object, record_trace, &(TraceQuestion){first, most, frames, count});
}

static jvmtiError get_location(jvmtiEnv *env, jthread object, jint depth, jmethodID *method, jlocation *location) {
    CHECK(depth >= 0, ILLEGAL_ARGUMENT);
    CHECK(method && location, NULL_POINTER);
    jvmtiFrameInfo frame = {0};
    jint count = 0;
    jvmtiError error = get_trace(env, object, depth, 1, &frame, &count);
    if (error != JVMTI_ERROR_ILLEGAL_ARGUMENT) TRY(error);
    CHECK(count == 1, NO_MORE_FRAMES);
    *method = frame.method;
    *location = frame.location;
    return JVMTI_ERROR_NONE;
}

static jvmtiError measure(const Asked *asked, void *count) {
    *(jint *)count = (jint)count_frames(asked->stack);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_count(UNUSED jvmtiEnv *env, jthread object, jint *count) {
    ENTER_JVMTI();
    CHECK(count, NULL_POINTER);
    return thread_ask(thread, object, measure, count);
}

// ---- One frame. ----

typedef struct {
    Environment *environment;
    jint depth, slot;
    char type;
    bool writes, is_receiver;
    Slot value;
    Handle object;
    Method *noted; // The method whose frame has got a note, or NULL.
} FrameQuestion;

static jvmtiError find_frame(const Thread *target, jint depth, JavaFrame *found, size_t *height) {
    CHECK(depth >= 0, ILLEGAL_ARGUMENT);
    *height = count_frames(target) - (size_t)depth;
    FOR_EACH_AGENT_FRAME(frame, target) {
        *found = *frame;
        if (depth-- == 0) return JVMTI_ERROR_NONE;
    }
    return JVMTI_ERROR_NO_MORE_FRAMES;
}

// No handshake holds an unmounted thread, which might be resumed and use its notes meanwhile.
static bool may_get_notes(const Asked *asked) { return asked->state->record || asked->state->is_suspended; }

static void read_local(Thread *asker, const ThreadState *state, const JavaFrame *frame, size_t height,
                       FrameQuestion *question) {
    uint32_t slot = (uint32_t)question->slot;
    question->value = frame_value(frame, slot);
    for (const FrameNote *note = state->notes.items; note < state->notes.items + state->notes.count; note++) {
        if (note->kind == NOTE_LOCAL && note->height == height && note->slot == slot)
            question->value = note->object ? (Slot){.ref = handle_get(note->object)} : note->value;
    }
    if (question->type == 'L') question->object = handle_new(asker, question->value.ref);
}

// The reference map has the last word, so that no agent can make the collector take a number for an object.
static jvmtiError access_local(const Asked *asked, void *context) {
    FrameQuestion *question = context;
    JavaFrame frame;
    size_t height;
    TRY(find_frame(asked->stack, question->depth, &frame, &height));
    const MethodCode *bytecode = frame.method->bytecode;
    CHECK(!question->is_receiver || !method_is_static(frame.method), INVALID_SLOT);
    CHECK(bytecode || question->is_receiver, OPAQUE_FRAME);
    uint32_t slot = (uint32_t)question->slot;
    CHECK(!bytecode || (question->slot >= 0 && slot + type_slots(question->type) <= bytecode->max_locals),
          INVALID_SLOT);
    CHECK(map_has_reference(reference_map(frame.code, frame.ip), slot) == (question->type == 'L'), TYPE_MISMATCH);
    CHECK(!question->writes || may_get_notes(asked), THREAD_NOT_SUSPENDED);
    if (question->writes && question->type == 'L') question->value.ref = handle_get(question->object);
    if (!question->writes) {
        read_local(asked->asker, asked->state, &frame, height, question);
    } else if (!frame.foreign && asked->is_on_record &&
               asked->state->notes.count == 0) { // An older note would undo it.
        frame.record->slots[slot] = question->value;
    } else {
        VECTOR_PUSH(&asked->state->notes, (FrameNote){NOTE_LOCAL, frame.code, height, NULL, slot, question->value,
                                                      global_new(handle_get(question->object), HANDLE_GLOBAL)});
        question->noted = frame.method;
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError ask_about_local(jvmtiEnv *env, jthread object, FrameQuestion *question) {
    ENTER_JVMTI();
    REQUIRE(can_access_local_variables);
    TRY(thread_ask(thread, object, access_local, question));
    if (question->noted) watching_refresh(thread, question->noted);
    return question->object && !question->writes ? RESULT(JVMTI_ERROR_NONE) : JVMTI_ERROR_NONE;
}

// X(the name in JVMTI's functions, C type, type, the question's member, the slot for `value`)
#define LOCAL_TYPES(X)                                            \
    X(Int, jint, 'I', value.i, .value.i = value)                  \
    X(Long, jlong, 'J', value.i, .value.i = value)                \
    X(Float, jfloat, 'F', value.f, .value = slot_of_float(value)) \
    X(Double, jdouble, 'D', value.d, .value.d = value)            \
    X(Object, jobject, 'L', object, .object = value)

#define X(Name, Type, letter, member, assignment)                                                             \
    static jvmtiError get_local_##Name(jvmtiEnv *env, jthread object, jint depth, jint slot, Type(*result)) { \
        CHECK(result, NULL_POINTER);                                                                          \
        FrameQuestion question = {.depth = depth, .slot = slot, .type = (letter)};                            \
        TRY(ask_about_local(env, object, &question));                                                         \
        *result = (Type)question.member;                                                                      \
        return JVMTI_ERROR_NONE;                                                                              \
    }                                                                                                         \
    static jvmtiError set_local_##Name(jvmtiEnv *env, jthread object, jint depth, jint slot, Type value) {    \
        return ask_about_local(                                                                               \
            env, object,                                                                                      \
            &(FrameQuestion){.depth = depth, .slot = slot, .type = (letter), .writes = true, assignment});    \
    }
LOCAL_TYPES(X)
#undef X

static jvmtiError get_receiver(jvmtiEnv *env, jthread object, jint depth, jobject *result) {
    CHECK(result, NULL_POINTER);
    FrameQuestion question = {.depth = depth, .type = 'L', .is_receiver = true};
    TRY(ask_about_local(env, object, &question));
    *result = question.object;
    return JVMTI_ERROR_NONE;
}

static jvmtiError note_pop(const Asked *asked, void *context) {
    FrameQuestion *question = context;
    JavaFrame frame;
    size_t height;
    TRY(find_frame(asked->stack, question->depth, &frame, &height));
    CHECK(frame.method->bytecode, OPAQUE_FRAME);
    CHECK(may_get_notes(asked), THREAD_NOT_SUSPENDED);
    ThreadState *state = asked->state;
    for (const FrameNote *note = state->notes.items; note < state->notes.items + state->notes.count; note++)
        CHECK(note->height != height || note->environment != question->environment, DUPLICATE);
    VECTOR_PUSH(&state->notes, (FrameNote){NOTE_POP, frame.code, height, .environment = question->environment});
    question->noted = frame.method;
    return JVMTI_ERROR_NONE;
}

static jvmtiError notify_pop(jvmtiEnv *env, jthread object, jint depth) {
    ENTER_JVMTI();
    REQUIRE(can_generate_frame_pop_events);
    FrameQuestion question = {environment_of(env), .depth = depth};
    TRY(thread_ask(thread, object, note_pop, &question));
    watching_refresh(thread, question.noted);
    return JVMTI_ERROR_NONE;
}

// A write to a local stays.
static jvmtiError forget_pops(const Asked *asked, void *environment) {
    CHECK(may_get_notes(asked), THREAD_NOT_SUSPENDED);
    ThreadState *state = asked->state;
    size_t kept = 0;
    for (size_t i = 0; i < state->notes.count; i++)
        if (state->notes.items[i].environment != environment) state->notes.items[kept++] = state->notes.items[i];
    state->notes.count = kept;
    return JVMTI_ERROR_NONE;
}

static jvmtiError clear_pops(jvmtiEnv *env, jthread object) {
    ENTER_JVMTI();
    REQUIRE(can_generate_frame_pop_events);
    TRY(thread_ask(thread, object, forget_pops, environment_of(env)));
    watching_refresh(thread, NULL);
    return JVMTI_ERROR_NONE;
}

void jvmti_add_frames(JvmtiFunctions *table) {
    table->GetStackTrace = get_trace;
    table->GetFrameLocation = get_location;
    table->GetFrameCount = get_count;
    table->GetLocalInstance = get_receiver;
    table->NotifyFramePop = notify_pop;
    ((JvmtiTable *)table)->numbered[CLEAR_ALL_FRAME_POPS - 1] = clear_pops;
#define X(Name, ...)                          \
    table->GetLocal##Name = get_local_##Name; \
    table->SetLocal##Name = set_local_##Name;
    LOCAL_TYPES(X)
#undef X
}
