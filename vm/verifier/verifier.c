// Verifying a method: first its static constraints, then its types, by checking or by inference.
#include "vm/verifier/verifier.h"

#include "support/memory_stream.h"
#include "vm/verifier/verification.h"

// Stack maps came with this version, and became binding with the next.
enum { STACK_MAP_VERSION = 50 };

// A hostile method may have 65,535 of each.
enum { MOST_SLOTS_SHOWN = 64 };

static VType local_for_display(const Verifier *verifier, const TypeState *state, uint32_t index) {
    return type_state_local(state, verifier->local_numbers ? verifier->local_numbers[index] : index);
}

static void print_slot(FILE *out, uint32_t index, VType type) {
    if (index <= MOST_SLOTS_SHOWN)
        fprintf(out, "%s%s", index > 0 ? ", " : "", index < MOST_SLOTS_SHOWN ? vtype_describe(type) : "...");
}

static void print_frame(FILE *out, const Verifier *verifier, const char *title, const TypeState *state,
                        uint32_t depth) {
    uint32_t locals = verifier->code->max_locals;
    while (locals > 0 && local_for_display(verifier, state, locals - 1) == VTYPE_TOP) locals--;
    if (locals > 0 && vtype_is_wide(local_for_display(verifier, state, locals - 1))) locals++;
    fprintf(out, "\n  %-15s locals [", title);
    for (uint32_t i = 0; i < MIN(locals, verifier->code->max_locals); i++)
        print_slot(out, i, local_for_display(verifier, state, i));
    fputs("] stack [", out);
    for (uint32_t i = 0; i < depth; i++) print_slot(out, i, state->stack[i]);
    fputc(']', out);
}

static _Noreturn void leave(Verifier *verifier, const char *error, char *reason) {
    const MethodCode *code = verifier->code;
    uint32_t bci = verifier->instruction.bci;
    if (code->origins) bci = code->origins[bci], code = verifier->method->code;
    bool known = bci < code->length && code->bytes[bci] < OPCODE_COUNT;
    verifier->error->error = error;
    FILE *out = memory_stream_open(&verifier->error->message);
    fprintf(out, "%s, in %s.%s%s @%u: %s", reason, verifier->file->name, verifier->method->name,
            verifier->method->descriptor, bci, known ? opcode_info[code->bytes[bci]].mnemonic : "<illegal>");
    if (verifier->found) print_frame(out, verifier, "Found frame:", verifier->found, verifier->found_depth);
    if (verifier->expected)
        print_frame(out, verifier, "Expected frame:", verifier->expected, verifier->expected->depth);
    fclose(out);
    free(reason);
    longjmp(verifier->failure, 1);
}

void verifier_reject(Verifier *verifier, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = text_vformat(format, arguments);
    va_end(arguments);
    leave(verifier, "java/lang/VerifyError", reason);
}

void verifier_reject_format(Verifier *verifier, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = text_vformat(format, arguments);
    va_end(arguments);
    leave(verifier, "java/lang/ClassFormatError", reason);
}

void *verifier_allocate(Verifier *verifier, size_t count, size_t size) {
    if (verifier->scratch.used + count * size > VERIFIER_MOST_MEGABYTES * MB)
        verifier_reject(verifier, "Method is too complex to verify in %d MB", VERIFIER_MOST_MEGABYTES);
    return arena_allocate(&verifier->scratch, count * size);
}

static void check_catch_types(Verifier *verifier) {
    for (uint32_t i = 0; i < verifier->code->handler_count; i++) {
        const ExceptionHandler *handler = &verifier->code->handlers[i];
        if (!handler->catch_type) continue;
        Symbol name = verifier_class_name(verifier, handler->catch_type);
        verifier->instruction.bci = handler->handler;
        if (!verifier_is_assignable(verifier, vtype_of_class(name), VTYPE_THROWABLE))
            verifier_reject(verifier, "Catch type %s is not a subclass of Throwable",
                            vtype_describe(vtype_of_class(name)));
    }
}

static void check_code(Verifier *verifier, const MethodCode *code, void (*verify_types)(Verifier *)) {
    // Inlining drops unreachable code, which must meet the static constraints all the same.
    if (code->origins) {
        verifier->code = verifier->method->code;
        verifier_check_constraints(verifier, true);
    }
    verifier->code = code;
    verifier_check_constraints(verifier, false);
    check_catch_types(verifier);
    verifier->instruction.bci = 0;
    verifier->states = verifier_allocate(verifier, code->length, sizeof(TypeState *));
    verifier->handler_versions = verifier_allocate(verifier, code->handler_count, sizeof(uint64_t));
    verifier_enter_method(verifier);
    verify_types(verifier);
}

static bool passes(Verifier *verifier, const MethodCode *code, void (*verify_types)(Verifier *)) {
    if (setjmp(verifier->failure)) return false;
    check_code(verifier, code, verify_types);
    return true;
}

static bool attempt(VerifierHost *host, const ClassFile *file, const MethodInfo *method, const MethodCode *code,
                    ClassError *error, void (*verify_types)(Verifier *)) {
    Verifier verifier = {.host = host, .file = file, .method = method, .error = error};
    verifier.own_name = host->name_of ? host->name_of(host, NULL) : file->name;
    *error = (ClassError){0};
    bool passed = passes(&verifier, code, verify_types);
    arena_release(&verifier.scratch);
    return passed;
}

bool verify_method(VerifierHost *host, const ClassFile *file, const MethodInfo *method, const MethodCode *code,
                   ClassError *error) {
    if (file->major_version >= STACK_MAP_VERSION && !code->origins) {
        if (attempt(host, file, method, code, error, verifier_check_types)) return true;
        if (file->major_version > STACK_MAP_VERSION || !error->error) return false;
        free(error->message);
    }
    return attempt(host, file, method, code, error, verifier_infer_types);
}
