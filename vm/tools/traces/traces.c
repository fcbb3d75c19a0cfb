// Which methods or classes the flags select.
#include "vm/tools/traces/traces.h"

#include <stdio.h>

#include "support/printable.h"
#include "vm/classes/construction.h"
#include "vm/options/options.h"
#include "vm/tools/traces/bytecode_trace.h"
#include "vm/tools/traces/layout.h"
#include "vm/tools/traces/patterns.h"
#include "vm/tools/traces/translation.h"

static Patterns traced, printed, laid_out;

static void select_methods(const VmEvent *event) {
    const Class *class = event->class;
    for (Method *method = class->methods; method != class->methods + class->method_count; method++) {
        for (size_t i = 0; method->bytecode && i < traced.count; i++)
            method->is_traced |= pattern_matches(&traced.items[i], method);
    }
}

// ---- When a class or the process ends. ----

// Returns whether any of the patterns matches.
static bool note_method(Patterns *patterns, const Method *method) {
    Outcome outcome = !method->bytecode ? MET_NO_BYTECODE : method->code ? MET_SHOWN : MET_UNTRANSLATED;
    bool matched = false;
    for (Pattern *pattern = patterns->items; pattern != patterns->items + patterns->count; pattern++) {
        if (!pattern_matches(pattern, method)) continue;
        pattern->outcome = MAX(pattern->outcome, outcome);
        matched = true;
    }
    return matched;
}

static bool note_class(const Class *class) {
    bool matched = false;
    for (Pattern *pattern = laid_out.items; pattern != laid_out.items + laid_out.count; pattern++) {
        if (class_is_primitive(class) || !pattern_matches_in(pattern, class, "")) continue;
        pattern->outcome = MET_SHOWN;
        matched = true;
    }
    return matched;
}

static void finish_classes(const Class *first) {
    for (const Class *class = first; class; class = class->next) {
        if (note_class(class)) layout_print(class);
        for (const Method *method = class->methods; method != class->methods + class->method_count; method++) {
            note_method(&traced, method);
            if (note_method(&printed, method) && method->bytecode && method->code) translation_print(method);
        }
    }
}

static void finish_unloaded(const VmEvent *event) {
    pthread_mutex_lock(&classes_lock);
    finish_classes(event->class);
    pthread_mutex_unlock(&classes_lock);
}

static void warn(const char *flag, const Patterns *patterns, const char *untranslated) {
    const char *const faults[] = {
        [MET_NOTHING] = patterns == &laid_out ? "no class that was loaded" : "no method of any class that was loaded",
        [MET_NO_BYTECODE] = "only native or abstract methods, which have no bytecode",
        [MET_UNTRANSLATED] = untranslated,
    };
    for (const Pattern *pattern = patterns->items; pattern != patterns->items + patterns->count; pattern++) {
        if (pattern->outcome == MET_SHOWN) continue;
        AUTO_FREE char *text = printable_text(pattern->text);
        fprintf(stderr, "Warning: -XX:%s=%s matched %s\n", flag, text, faults[pattern->outcome]);
    }
}

// Prints the remaining translations and layouts, and warns of each pattern that led to nothing.
static void finish_all(UNUSED const VmEvent *event) {
    pthread_mutex_lock(&classes_lock);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next) finish_classes(loader->defined);
    warn("TraceBytecodes", &traced, "only methods that never ran");
    warn("PrintTranslation", &printed,
         "only methods that never ran, or that were always inlined (-XX:-OptimizeBytecode prevents that)");
    warn("PrintLayout", &laid_out, NULL);
    pthread_mutex_unlock(&classes_lock);
}

void traces_attach(void) {
    patterns_split(options.trace_bytecodes, true, &traced);
    patterns_split(options.print_translation, true, &printed);
    patterns_split(options.print_layout, false, &laid_out);
    vm_listen(VM_CLASS_DERIVED, select_methods);
    vm_listen(VM_BYTECODE, bytecode_trace_print);
    vm_listen(VM_CLASSES_UNLOADED, bytecode_trace_forget);
    vm_listen(VM_CLASSES_UNLOADED, finish_unloaded);
    vm_listen(VM_EXIT, finish_all);
}
