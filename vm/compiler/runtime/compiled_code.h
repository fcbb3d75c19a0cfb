// The life of machine code.
//
//     entered    Calls, or a running loop, enter it.
//     retired    Nothing enters it any more, because its guesses have proved bad. Frames that have it go on.
//     doomed     Something that it assumed has become false, so its frames must not go on.
//     patched    Each of them will leave for the interpreter as soon as it is returned to.
//
// Code that is not entered is freed once no frame has it. All code is freed with the class of its method. It keeps each
// other class that it names alive until then.
#pragma once

#include "vm/compiler/runtime/sites.h"

// A compiled frame and the interpreted ones that it may turn into must fit the margins that entering it has checked.
enum { MOST_INTERPRETER_SLOTS = 1500, STACK_MARGIN = 48 * 1024 };

struct CompiledCode {
    Code *code;
    int32_t osr_instruction;
    uint32_t id;
    enum { CODE_ENTERED, CODE_RETIRED, CODE_DOOMED, CODE_PATCHED } stage;
    bool accesses_arenas;
    uint32_t frame_count; // On the stacks, when they were last searched. Once it is patched, those that are left.
    Handle keeper;        // See code_keeper.
    uint32_t failures, most_failures; // Of its guards.
    CompiledCode *next, **link;       // In the list of all.
    CompiledCode *next_loop;

    const uint8_t *start;
    uint32_t size, common_size, slot_count;
    int32_t anchor; // Where its class's constants hold its objects, or -1.
    uint32_t site_count, object_count, assumption_count, fault_count, stretch_count;
    const Site *sites;
    const Stretch *stretches;
    const uint16_t *words;
    const int64_t *numbers;
    Root **cells; // For each constant object; NULL if it was not needed.
    const Assumption *assumptions;
    const Fault *faults;
};

typedef enum { INSTALLED, INSTALL_OUTDATED, INSTALL_NO_ROOM } InstallResult;

// Makes the code enterable, unless an assumption has become false while it was compiled.
InstallResult code_install(Graph *graph, const MachineCode *machine, uint32_t id, const uint8_t **address);

// For the holder of code_lock.
void code_retire(CompiledCode *compiled, const char *why);
void code_doom(CompiledCode *compiled, const char *why);
CompiledCode *code_list(void);

// Stops the world, if there is doomed code to patch or `must_free` is set, and frees what no frame has.
void code_settle(Thread *thread, bool must_free);
void code_settle_in_stopped_world(void); // For the holder of code_lock.

// A frame has gone, by deoptimisation or an exception. Patched code is freed with its last, since it may be all that
// still holds a call site's earlier target.
void code_note_frame_gone(CompiledCode *compiled);

// Frees the code and the profiles of the classes that are being unloaded, which are chained through `next`.
void code_forget_classes(const Class *class);

// The frames of a continuation lie in the heap, where nobody looks for them. So each holds this object, to which the
// code has a weak handle: once that is cleared, no such frame is left. NULL with an OutOfMemoryError.
Object *code_keeper(Thread *thread, CompiledCode *compiled);

// The size of the common paths of a method's code, or zero.
uint32_t compiled_size(const Code *code);

// ---- assumptions.c ----

// For the holder of code_lock, who installs the code at once if they all hold.
bool assumptions_hold(const Graph *graph);

void assumptions_class_linking(Thread *thread, Class *class);
void assumptions_call_site_changed(Thread *thread, Handle call_site);
void assumptions_code_revised(void);
void assumptions_forget_classes(void); // Those that are being unloaded.

// The one class with instances that is, extends or implements this one; or NULL.
Class *class_sole_subclass(const Class *class);

// ---- compile.c ----

// Why the compiler cannot take the method at all, or NULL.
const char *code_is_uncompilable(const Code *code);
