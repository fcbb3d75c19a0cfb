#include "vm/compiler/runtime/compiled_code.h"

#include "vm/classes/resolve.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/machine_frames.h"
#include "vm/jdk/known.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/safepoint.h"

static CompiledCode *all;
static size_t doomed_count;

CompiledCode *code_list(void) { return all; }

// ---- Installing. ----

#define COPY_OF(list) copy_to(&free_space, (list).items, (list).count * sizeof *(list).items)

static void *copy_to(char **free_space, const void *items, size_t size) {
    *free_space += align_up(size, 8);
    return size && items ? memcpy(*free_space - align_up(size, 8), items, size) : *free_space - align_up(size, 8);
}

// Its tables lie behind it, in the same piece of memory.
static CompiledCode *describe(const Graph *graph, const MachineCode *machine, uint32_t id) {
    size_t size = sizeof(CompiledCode) + machine->sites.count * sizeof(Site) + machine->words.count * sizeof(uint16_t) +
                  machine->numbers.count * sizeof(int64_t) + graph->objects.count * sizeof(Root *) +
                  graph->assumptions.count * sizeof(Assumption) + machine->faults.count * sizeof(Fault) +
                  machine->stretches.count * sizeof(Stretch);
    CompiledCode *compiled = allocate_zeroed(1, size + 3 * sizeof(int64_t));
    char *free_space = (char *)(compiled + 1);
    *compiled = (CompiledCode){
        graph->code,
        graph->osr_instruction,
        id,
        .accesses_arenas = graph->accesses_arenas,
        .most_failures = policy_most_failures(graph->code),
        .size = machine->size,
        .common_size = machine->common_size,
        .slot_count = machine->allocation->slot_count,
        .anchor = -1,
        .site_count = machine->sites.count,
        .object_count = graph->objects.count,
        .assumption_count = graph->assumptions.count,
        .stretch_count = machine->stretches.count,
        .fault_count = machine->faults.count,
    };
    compiled->sites = COPY_OF(machine->sites);
    compiled->stretches = COPY_OF(machine->stretches);
    compiled->words = COPY_OF(machine->words);
    compiled->numbers = COPY_OF(machine->numbers);
    compiled->assumptions = COPY_OF(graph->assumptions);
    compiled->cells = copy_to(&free_space, NULL, graph->objects.count * sizeof(Root *));
    Fault *faults = (Fault *)free_space;
    compiled->faults = faults;
    FOR_EACH(fault, machine->faults) *faults++ = (Fault){fault.start, fault.end, (uint32_t)*fault.exit};
    return compiled;
}

// A root would keep the objects alive for ever, and through them the class. So the class itself holds them.
static bool anchor_objects(const Graph *graph, CompiledCode *compiled) {
    Thread *thread = graph->thread;
    Class *owner = graph->code->method->owner;
    int32_t count = 0;
    FOR_EACH(object, graph->objects) count += object.is_kept && handle_get(object.handle) != class_mirror(owner);
    if (owner->is_permanent || count == 0) return true;
    Handle array = array_new_of(thread, known_class.Object, count);
    FOR_EACH(object, graph->objects) {
        if (array && object.is_kept && handle_get(object.handle) != class_mirror(owner))
            array_set(array, --count, object.handle);
    }
    if (array) compiled->anchor = class_add_constant(thread, owner, array);
    return !exception_take(thread);
}

static void release(CompiledCode *compiled) {
    Class *owner = compiled->code->method->owner;
    if (compiled->anchor >= 0 && !owner->is_dead)
        access_store(array_slot(root_load(&owner->constants), (size_t)compiled->anchor), NULL);
    for (uint32_t i = 0; i < compiled->object_count; i++)
        if (compiled->cells[i]) cell_free(compiled->cells[i]);
    if (compiled->start) code_cache_free(compiled->start, compiled->size);
    if (compiled->link && (*compiled->link = compiled->next)) compiled->next->link = compiled->link;
    doomed_count -= compiled->stage == CODE_DOOMED;
    global_delete(compiled->keeper);
    free(compiled);
}

static bool take_room(Graph *graph, CompiledCode *compiled) {
    for (uint32_t i = 0; i < graph->objects.count; i++) {
        ConstantObject *object = &graph->objects.items[i];
        if (!object->is_kept) continue;
        compiled->cells[i] = object->cell =
            cell_allocate(handle_get(object->handle), graph->code->method->owner->is_permanent);
        if (!object->cell) return false;
    }
    return (compiled->start = code_cache_allocate(compiled->size, compiled)) != NULL;
}

static void intercept_entries(const CompiledCode *compiled) {
    if (compiled->osr_instruction != NO_OSR)
        return profile_intercept(compiled->code, (size_t)compiled->osr_instruction);
    profile_intercept(compiled->code, 0);
    profile_intercept(compiled->code, code_body(compiled->code));
}

static void publish(CompiledCode *compiled) {
    Profile *profile = compiled->code->profile;
    if ((compiled->next = all)) all->link = &compiled->next;
    compiled->link = &all;
    all = compiled;
    if (compiled->osr_instruction == NO_OSR) {
        assert(!profile->compiled);
        STORE_RELEASE(&profile->compiled, compiled);
        STORE_RELEASE(&compiled->code->method->entry, compiled->start);
    } else {
        compiled->next_loop = profile->loops;
        STORE_RELEASE(&profile->loops, compiled);
    }
    intercept_entries(compiled);
}

InstallResult code_install(Graph *graph, const MachineCode *machine, uint32_t id, const uint8_t **address) {
    CompiledCode *compiled = describe(graph, machine, id);
    bool is_anchored = anchor_objects(graph, compiled);
    pthread_mutex_lock(&code_lock);
    InstallResult result = !is_anchored || !assumptions_hold(graph) ? INSTALL_OUTDATED
                           : take_room(graph, compiled)             ? INSTALLED
                                                                    : INSTALL_NO_ROOM;
    if (result == INSTALLED) {
        target_place(machine, *address = compiled->start);
        publish(compiled);
    } else {
        release(compiled);
    }
    pthread_mutex_unlock(&code_lock);
    return result;
}

Object *code_keeper(Thread *thread, CompiledCode *compiled) {
    Object *keeper = handle_get(LOAD_ACQUIRE(&compiled->keeper));
    Handle made = keeper ? NULL : array_new_of(thread, known_class.Object, 1);
    if (!made) return keeper;
    array_set(made, 0, class_handle(thread, compiled->code->method->owner));
    pthread_mutex_lock(&code_lock);
    if (!compiled->keeper) STORE_RELEASE(&compiled->keeper, global_new(handle_get(made), HANDLE_WEAK));
    if (!(keeper = handle_get(compiled->keeper))) global_set(compiled->keeper, keeper = handle_get(made));
    pthread_mutex_unlock(&code_lock);
    return keeper;
}

uint32_t compiled_size(const Code *code) {
    const Profile *profile = profile_of(code);
    const CompiledCode *compiled = profile ? LOAD_ACQUIRE(&profile->compiled) : NULL;
    return compiled ? compiled->common_size : 0;
}

// ---- Discarding. A thread may have read the old entry, but is in the code before its next safepoint. ----

static size_t retired_bytes;

void code_retire(CompiledCode *compiled, const char *why) {
    if (compiled->stage != CODE_ENTERED) return;
    Profile *profile = compiled->code->profile;
    compiled->stage = CODE_RETIRED;
    retired_bytes += compiled->size;
    if (compiled->osr_instruction == NO_OSR) {
        STORE_RELEASE(&compiled->code->method->entry, stubs.interpret);
        STORE_RELEASE(&profile->compiled, NULL);
    } else {
        CompiledCode **link = &profile->loops;
        while (*link != compiled) link = &(*link)->next_loop;
        STORE_RELEASE(link, compiled->next_loop);
    }
    policy_code_retired(compiled->code);
    intercept_entries(compiled);
    report_retirement(compiled, why);
}

void code_doom(CompiledCode *compiled, const char *why) {
    code_retire(compiled, why);
    if (compiled->stage != CODE_RETIRED) return;
    compiled->stage = CODE_DOOMED;
    doomed_count++;
}

// Every thread is at a site, or in no compiled code at all, so no instruction changes under a processor's feet.
static void patch(CompiledCode *compiled) {
    for (uint32_t i = 0; i < compiled->site_count; i++) target_patch_site(compiled->start + compiled->sites[i].offset);
    compiled->stage = CODE_PATCHED;
    doomed_count--;
}

void code_settle_in_stopped_world(void) {
    for (CompiledCode *compiled = all; compiled; compiled = compiled->next) compiled->frame_count = 0;
    for (Thread *thread = safepoint_threads(); thread; thread = thread->next) {
        FOR_EACH_FRAME_ON_STACK(frame, thread)
        if (frame->foreign && !frame_is_inlined(frame)) frame_compiled_code(frame)->frame_count++;
    }
    for (CompiledCode *compiled = all, *next; compiled; compiled = next) {
        next = compiled->next;
        bool has_frames =
            compiled->frame_count > 0 || (compiled->keeper && !root_is_null(handle_root(compiled->keeper)));
        if (!has_frames && compiled->stage != CODE_ENTERED)
            release(compiled);
        else if (compiled->stage == CODE_DOOMED)
            patch(compiled);
    }
    retired_bytes = 0;
    policy_code_freed();
}

// Frozen frames have not been counted, so code that has ever had one waits for the next search.
void code_note_frame_gone(CompiledCode *compiled) {
    if (LOAD_RELAXED(&compiled->stage) != CODE_PATCHED) return;
    pthread_mutex_lock(&code_lock);
    if (!compiled->keeper && --compiled->frame_count == 0) release(compiled);
    pthread_mutex_unlock(&code_lock);
}

void code_settle(Thread *thread, bool must_free) {
    enum { WORTH_A_PAUSE = 4 * MB };
    pthread_mutex_lock(&code_lock);
    bool must_stop = doomed_count > 0 || retired_bytes >= (must_free ? 1 : WORTH_A_PAUSE);
    pthread_mutex_unlock(&code_lock);
    if (!must_stop) return;
    safepoint_stop_world(thread, "Deoptimize");
    pthread_mutex_lock(&code_lock);
    code_settle_in_stopped_world();
    pthread_mutex_unlock(&code_lock);
    safepoint_resume_world();
}

static void free_native_stub(const NativeCall *call) {
    if (!call || !call->stub) return;
    pthread_mutex_lock(&code_lock);
    code_cache_free(call->stub, call->stub_size);
    pthread_mutex_unlock(&code_lock);
}

// A frame keeps its method's class alive, so there is none.
void code_forget_classes(const Class *class) {
    bool has_profiles = false;
    for (const Class *dead = class; dead; dead = dead->next) {
        FOR_EACH_METHOD_VERSION(method, dead) has_profiles |= method->code && method->code->profile;
        for (uint32_t i = 0; i < dead->method_count; i++) free_native_stub(dead->methods[i].native_call);
    }
    if (!has_profiles) return;
    pthread_mutex_lock(&code_lock);
    for (CompiledCode *compiled = all, *next; compiled; compiled = next) {
        next = compiled->next;
        if (compiled->code->method->owner->is_dead) release(compiled);
    }
    policy_code_freed();
    pthread_mutex_unlock(&code_lock);
    for (; class; class = class->next) {
        FOR_EACH_METHOD_VERSION(method, class) if (method->code) free(method->code->profile);
    }
}
