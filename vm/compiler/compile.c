// One compilation, from the register form to installed machine code. docs/compiler.md tells the whole story.
#include "support/clock.h"
#include "support/memory_stream.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/commands.h"
#include "vm/compiler/passes/passes.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/events.h"
#include "vm/interpreter/binding.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"

typedef struct {
    Graph graph;
    uint32_t id;
    FILE *listing, *tools_listing; // For -XX:CompileCommand=print and for VM_METHOD_COMPILED; or NULL.
    int64_t phase_start;
    MachineCode *machine;
    const uint8_t *address;
} Compilation;

const char *code_is_uncompilable(const Code *code) {
    enum { MOST_INSTRUCTIONS = 10000 };
    if (code->instruction_count > MOST_INSTRUCTIONS || code->slot_count > MOST_INTERPRETER_SLOTS / 2)
        return "the method is too large";
    if (code->is_watched) return "a debugger watches it";
    if (profile_of(code) && code->profile->has_tangled_loop) return "a loop has more than one entry";
    return code->checks_locking ? "its monitors are not balanced" : NULL;
}

static void end_phase(Compilation *self, const char *name) {
    if (self->listing) graph_print(self->listing, &self->graph, name, false);
    if (self->tools_listing) graph_print(self->tools_listing, &self->graph, name, true);
#ifndef NDEBUG
    graph_verify(&self->graph);
#endif
    self->phase_start = report_phase(name, self->phase_start);
}

static void run_pass(Compilation *self, bool is_wanted, void (*pass)(Graph *graph), const char *name) {
    if (!is_wanted) return;
    pass(&self->graph);
    end_phase(self, name);
}

// Each pass makes work for the next: once an object's fields are variables, more is constant and less escapes.
static void optimize(Compilation *self) {
    enum { MOST_ESCAPE_ROUNDS = 5 };
    const CompilerOptions *wanted = &options.compiler;
    Graph *graph = &self->graph;
    bool removes_allocations = wanted->removes_allocations && !options.is_debuggable; // A debugger may ask for any.
    run_pass(self, wanted->threads_jumps, thread_jumps, "jump threading");
    run_pass(self, wanted->removes_redundancy, remove_redundancy, "redundancy elimination");
    for (int round = 0; round < MOST_ESCAPE_ROUNDS && removes_allocations && remove_allocations(graph); round++) {
        end_phase(self, "escape analysis");
        run_pass(self, wanted->removes_redundancy, remove_redundancy, "redundancy elimination");
    }
    run_pass(self, wanted->conditional_move_limit > 0, convert_branches, "if-conversion");
    if (graph->loops.count > 0) {
        run_pass(self, wanted->hoists_invariants, hoist_invariants, "loop-invariant code motion");
        run_pass(self, wanted->hoists_range_checks, hoist_range_checks, "range check elimination");
        run_pass(self, wanted->removes_redundancy, remove_redundancy, "redundancy elimination");
        run_pass(self, wanted->vectorizes, vectorize_loops, "vectorisation");
        run_pass(self, wanted->unroll_limit > 0, unroll_loops, "unrolling");
    }
}

// Only the builder looks at the heap. For the rest the thread is safe, and holds up no pause.
static bool try_to_compile(Compilation *self) {
    Graph *graph = &self->graph;
    if (setjmp(graph->bail_out)) {
        if (graph->thread->safe) safepoint_leave(graph->thread);
        return false;
    }
    if ((graph->problem = code_is_uncompilable(graph->code))) return false;
    graph_build(graph);
    safepoint_enter(graph->thread);
    graph_analyse(graph);
    run_pass(self, true, remove_dead_code, "building the graph");
    if (options.compiler.highest_tier == 4) optimize(self);
    run_pass(self, true, prepare_for_machine, "lowering");
    self->machine = target_emit(graph);
    self->phase_start = report_phase("register allocation and code", self->phase_start);
    safepoint_leave(graph->thread);
    return true;
}

// If the cache is full, freeing what has been replaced may help.
static bool install(Compilation *self) {
    Graph *graph = &self->graph;
    InstallResult result = code_install(graph, self->machine, self->id, &self->address);
    if (result == INSTALL_NO_ROOM) {
        code_settle(graph->thread, true);
        result = code_install(graph, self->machine, self->id, &self->address);
    }
    if (result == INSTALL_NO_ROOM) {
        report_full_cache();
        policy_note_full_cache(graph->code);
    }
    if (result != INSTALLED)
        graph->problem = result == INSTALL_NO_ROOM ? "the code cache is full" : "an assumption has become false";
    return result == INSTALLED;
}

static bool is_there_already(const Code *code, int32_t osr_instruction) {
    pthread_mutex_lock(&code_lock);
    const CompiledCode *compiled = osr_instruction == NO_OSR ? code->profile->compiled : code->profile->loops;
    while (compiled && compiled->osr_instruction != osr_instruction) compiled = compiled->next_loop;
    pthread_mutex_unlock(&code_lock);
    return compiled;
}

static int64_t total_nanos;
int64_t compile_nanos(void) { return LOAD_RELAXED(&total_nanos); }

bool compile_method(Thread *thread, Code *code, int32_t osr_instruction) {
    static uint32_t last_id;
    if (is_there_already(code, osr_instruction)) return true;
    STORE_RELAXED(&code->profile->compilations, code->profile->compilations + 1);
    int64_t start = clock_monotonic();
    AUTO_FREE char *inlining = NULL, *listing = NULL, *tools_listing = NULL;
    Compilation self = {
        .graph = {thread, code, osr_instruction, policy_is_cautious(code),
                  .inlining_log = options.compiler.prints_inlining ? memory_stream_open(&inlining) : NULL,
                  .revision = code_revision},
        .id = ++last_id,
        .listing = command_applies(COMMAND_PRINT, code->method) ? memory_stream_open(&listing) : NULL,
        .tools_listing = LOAD_ACQUIRE(&code->traced_copy) ? memory_stream_open(&tools_listing) : NULL,
        .phase_start = start,
    };
    self.graph.is_listed = self.listing || self.tools_listing;
    bool is_compiled = try_to_compile(&self), is_installed = is_compiled && install(&self);
    bool may_try_again =
        is_compiled || self.graph.may_try_again || code->is_watched || self.graph.revision != code_revision;
    report_phase("installing", self.phase_start);
    // No safepoint has come since, so the code is still there.
    if (is_installed && self.listing) target_print(self.listing, self.machine, self.address, false);
    if (is_installed && self.tools_listing) target_print(self.tools_listing, self.machine, self.address, true);
    if (self.tools_listing) fclose(self.tools_listing);
    if (is_installed) report_code(code, self.address, self.machine->size);
    VM_EVENT(VM_METHOD_COMPILED, thread, .method = code->method, .id = self.id, .nanos = clock_monotonic() - start,
             .is_for_loop = osr_instruction != NO_OSR, .size = is_installed ? self.machine->size : 0,
             .text = tools_listing);
    if (self.graph.inlining_log) fclose(self.graph.inlining_log);
    if (self.listing) fclose(self.listing);
    safepoint_enter(thread);
    report_compilation(&self.graph, self.id, inlining, listing);
    arena_release(&self.graph.arena);
    STORE_RELAXED(&total_nanos, total_nanos + clock_monotonic() - start);
    safepoint_leave(thread);
    code_settle(thread, false);
    return may_try_again;
}
