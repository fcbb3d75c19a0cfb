#include "vm/tools/jvmti/watching.h"

#include "classfile/bytecode.h"
#include "vm/compiler_door.h"
#include "vm/interpreter/binding.h"
#include "vm/tools/jvmti/events.h"
#include "vm/tools/jvmti/threads.h"

Points points;

// What the latest refresh of all code went by, and so what new code must go by.
static struct {
    EventSet events;
    bool has_thread_to_stop;
} rule;

// Set during a refresh: the Codes that frames with notes are running.
static Map noted_codes;

static EventSet events_that_need_watching(void) {
    return LOAD_RELAXED(&events_wanted) & (event_bit(JVMTI_EVENT_SINGLE_STEP) | event_bit(JVMTI_EVENT_METHOD_ENTRY) |
                                           event_bit(JVMTI_EVENT_METHOD_EXIT));
}

// ---- The rule. ----

// The field that a bytecode names may not be resolved yet, so any of the same name counts.
static bool is_at_point(const Method *method, uint32_t bci) {
    Opcode opcode = method->bytecode->bytes[bci];
    bool is_access = opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD;
    for (const Point *point = points.items; point < points.items + points.count; point++) {
        const void *member = LOAD_RELAXED(&point->member);
        Bytecode access;
        if (point->event == JVMTI_EVENT_BREAKPOINT) {
            if (member == method && point->location == location_of(method, bci)) return true;
        } else if (member && is_access && bytecode_decode(method->bytecode, bci, &access)) {
            if (constant_name_and_type(method->file, access.index).name == field_name(member)) return true;
        }
    }
    return false;
}

static bool is_watched(const Code *code, const Instruction *ip) {
    if (instruction_operation(code, ip).kind != DO_LOCATION) return false;
    if (ip->x == AT_ENTRY) return rule.events & event_bit(JVMTI_EVENT_METHOD_ENTRY);
    if (ip->x == AT_NATIVE_EXIT) return rule.events & event_bit(JVMTI_EVENT_METHOD_EXIT);
    if (rule.events & event_bit(JVMTI_EVENT_SINGLE_STEP) || rule.has_thread_to_stop) return true;
    assert(code->method->bytecode); // A native method has only the two locations above.
    uint32_t bci = instruction_info(code, ip)->bci;
    Opcode opcode = code->method->bytecode->bytes[bci];
    const FrameNote *note = map_get(&noted_codes, code);
    if (note && note->kind == NOTE_LOCAL) return true;
    if (opcode >= OP_IRETURN && opcode <= OP_RETURN && (note || rule.events & event_bit(JVMTI_EVENT_METHOD_EXIT)))
        return true;
    return is_at_point(code->method, bci);
}

static Handler *choose(const Code *code, const Instruction *ip) {
    if (ip == code->instructions && code->intrinsic && code->method->bytecode && !code->method->hidden)
        return op_skip_intrinsic;
    return is_watched(code, ip) ? op_watched_location : NULL;
}

// A method that never returns has no location that a note would watch, but must still be unwound by the interpreter.
static void apply_rule(Code *code) {
    bool has_any = map_get(&noted_codes, code);
    bool may_have_any = rule.events || rule.has_thread_to_stop || points.count > 0;
    for (size_t i = 0; may_have_any && !has_any && i < code->instruction_count; i++)
        has_any = is_watched(code, &code->instructions[i]);
    if (!has_any && !code->is_watched) return;
    bind_watcher(code, has_any ? choose : NULL);
    if (!has_any && vm_compiler) vm_compiler->code_created(code);
}

static void apply_to_new_code(const VmEvent *event) {
    pthread_mutex_lock(&jvmti_lock);
    apply_rule(event->code);
    pthread_mutex_unlock(&jvmti_lock);
}

static void apply_to_class(Class *class, UNUSED void *context) {
    FOR_EACH_METHOD_VERSION(method, class) if (method->code) apply_rule(method->code);
}

void watching_refresh_in_stopped_world(Method *only) {
    pthread_mutex_lock(&jvmti_lock);
    bool has_thread_to_stop = false;
    for (const ThreadState *state = thread_states; state; state = state->next) {
        has_thread_to_stop |= state->exception_to_throw != NULL;
        for (FrameNote *note = state->notes.items; note < state->notes.items + state->notes.count; note++)
            if (note->kind == NOTE_LOCAL || !map_get(&noted_codes, note->code)) map_put(&noted_codes, note->code, note);
    }
    if (only) {
        for (const Method *method = only; method; method = method->older)
            if (method->code) apply_rule(method->code);
    } else {
        STORE_RELAXED(&rule.events, events_that_need_watching());
        rule.has_thread_to_stop = has_thread_to_stop;
        visit_all_classes(apply_to_class, NULL);
    }
    map_release(&noted_codes);
    noted_codes = (Map){0};
    pthread_mutex_unlock(&jvmti_lock);
    if (vm_compiler) vm_compiler->code_revised();
}

void watching_refresh(Thread *thread, Method *method) {
    safepoint_stop_world(thread, "ChangeWatchedCode");
    watching_refresh_in_stopped_world(method);
    safepoint_resume_world();
}

void watching_follow_events(Thread *thread) {
    if (!thread)
        rule.events = events_that_need_watching();
    else if (LOAD_RELAXED(&rule.events) != events_that_need_watching())
        watching_refresh(thread, NULL);
}

// ---- Breakpoints and watches. ----

// The member may belong to a class that has been unloaded, so it is only compared.
static Point *find_point(Point wanted) {
    for (Point *point = points.items; point < points.items + points.count; point++) {
        if (point->member == wanted.member && point->location == wanted.location && point->event == wanted.event &&
            point->environment == wanted.environment)
            return point;
    }
    return NULL;
}

static void drop_free_points(void) {
    size_t kept = 0;
    for (size_t i = 0; i < points.count; i++)
        if (points.items[i].member) points.items[kept++] = points.items[i];
    points.count = kept;
}

static jvmtiError change_point(Point point, bool sets) {
    ENTER_JVMTI();
    events_start();
    safepoint_stop_world(thread, "ChangeBreakpoints");
    pthread_mutex_lock(&jvmti_lock);
    Point *found = find_point(point);
    bool changes = sets == !found;
    if (changes && sets) VECTOR_PUSH(&points, point);
    if (changes && !sets) found->member = NULL;
    drop_free_points();
    pthread_mutex_unlock(&jvmti_lock);
    if (changes)
        watching_refresh_in_stopped_world(point.event == JVMTI_EVENT_BREAKPOINT ? (Method *)point.member : NULL);
    safepoint_resume_world();
    return changes ? JVMTI_ERROR_NONE : sets ? JVMTI_ERROR_DUPLICATE : JVMTI_ERROR_NOT_FOUND;
}

static bool starts_instruction(const MethodCode *code, jlocation location) {
    Bytecode bytecode;
    for (uint32_t at = 0; code && at <= location && bytecode_decode(code, at, &bytecode); at = bytecode.next)
        if (at == location) return true;
    return false;
}

static jvmtiError set_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location) {
    const Method *method = (const Method *)id;
    REQUIRE(can_generate_breakpoint_events);
    CHECK(method, INVALID_METHODID);
    CHECK(starts_instruction(method->info->code, location), INVALID_LOCATION);
    return change_point((Point){method, method->owner, location, JVMTI_EVENT_BREAKPOINT, environment_of(env)}, true);
}

static jvmtiError clear_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location) {
    REQUIRE(can_generate_breakpoint_events);
    CHECK(id, INVALID_METHODID);
    return change_point((Point){id, NULL, location, JVMTI_EVENT_BREAKPOINT, environment_of(env)}, false);
}

#define WATCH_FUNCTION(name, capability, event, sets)                                                                \
    static jvmtiError name(jvmtiEnv *env, UNUSED jclass class, jfieldID id) {                                        \
        REQUIRE(capability);                                                                                         \
        CHECK(id, INVALID_FIELDID);                                                                                  \
        return change_point((Point){id, (sets) ? ((Field *)id)->owner : NULL, 0, event, environment_of(env)}, sets); \
    }

WATCH_FUNCTION(watch_reads, can_generate_field_access_events, JVMTI_EVENT_FIELD_ACCESS, true)
WATCH_FUNCTION(unwatch_reads, can_generate_field_access_events, JVMTI_EVENT_FIELD_ACCESS, false)
WATCH_FUNCTION(watch_writes, can_generate_field_modification_events, JVMTI_EVENT_FIELD_MODIFICATION, true)
WATCH_FUNCTION(unwatch_writes, can_generate_field_modification_events, JVMTI_EVENT_FIELD_MODIFICATION, false)

void watching_forget_class(const Class *class) {
    pthread_mutex_lock(&jvmti_lock);
    for (Point *point = points.items; point < points.items + points.count; point++)
        if (point->class == class && point->event == JVMTI_EVENT_BREAKPOINT) point->member = NULL;
    pthread_mutex_unlock(&jvmti_lock);
}

// Threads may be running, so the entries stay where they are.
static void forget_dead_classes(UNUSED const VmEvent *event) {
    pthread_mutex_lock(&jvmti_lock);
    for (Point *point = points.items; point < points.items + points.count; point++)
        if (point->member && point->class->is_dead) STORE_RELAXED(&point->member, NULL);
    pthread_mutex_unlock(&jvmti_lock);
}

void watching_attach(void) {
    stops_attach();
    vm_listen(VM_CODE_CREATED, apply_to_new_code);
    vm_listen(VM_CLASSES_UNLOADED, forget_dead_classes);
}

void jvmti_add_watching(JvmtiFunctions *table) {
    table->SetBreakpoint = set_breakpoint;
    table->ClearBreakpoint = clear_breakpoint;
    table->SetFieldAccessWatch = watch_reads;
    table->ClearFieldAccessWatch = unwatch_reads;
    table->SetFieldModificationWatch = watch_writes;
    table->ClearFieldModificationWatch = unwatch_writes;
}
