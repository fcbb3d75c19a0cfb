// The message has two parts: the action that failed, which the instruction tells, and the expression that was null.
// For the second, a dataflow pass finds the instruction that pushed each operand, and the expression is rebuilt from
// there. Programs and their tests match this text, so the wording and the limits are HotSpot's.
#include "classfile/null_message.h"

#include <stdio.h>

#include "classfile/descriptor.h"
#include "classfile/operand_sources.h"
#include "support/memory_stream.h"

// How many links of a chain such as a.b[i].c are shown. Indices do not count, so their nesting has its own bound.
enum { MOST_LINKS = 5, MOST_TERMS = 500 };

typedef struct {
    const ClassFile *file;
    const MethodInfo *method;
    const MethodCode *code;
    OperandSources sources;
    FILE *text;
    unsigned terms;
} Message;

static bool is_call(Opcode opcode) { return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEINTERFACE; }

static Symbol member_name(const Message *message, const Bytecode *instruction) {
    return constant_name_and_type(message->file, instruction->index).name;
}

static const char *without_java_lang(const char *name) { return name + strlen("java.lang."); }

static void print_member(Message *message, const Bytecode *instruction) {
    const ClassFile *file = message->file;
    AUTO_FREE char *owner = name_with_dots(constant_text(file, file->constants[instruction->index].first));
    bool shortened = text_equals(owner, "java.lang.Object") || text_equals(owner, "java.lang.String");
    fprintf(message->text, "%s.%s", shortened ? without_java_lang(owner) : owner, member_name(message, instruction));
}

static void print_method(Message *message, const Bytecode *call) {
    Symbol descriptor = constant_name_and_type(message->file, call->index).descriptor;
    print_member(message, call);
    fputc('(', message->text);
    FOR_EACH_PARAMETER(at, descriptor) {
        AUTO_FREE char *type = descriptor_to_java(at);
        bool shortened = text_starts_with(type, "java.lang.Object") || text_starts_with(type, "java.lang.String");
        fprintf(message->text, "%s%s", at == descriptor + 1 ? "" : ", ", shortened ? without_java_lang(type) : type);
    }
    fputc(')', message->text);
}

// Counts from 1, or returns 0 if the slot holds no parameter.
static unsigned parameter_number(const MethodInfo *method, uint32_t slot) {
    unsigned number = 1, first_slot = !(method->flags & ACC_STATIC);
    FOR_EACH_PARAMETER(at, method->descriptor) {
        if (slot >= first_slot && slot < first_slot + type_slots(*at)) return number;
        first_slot += type_slots(*at);
        number++;
    }
    return 0;
}

// Without debug information, a variable is known as a parameter only until it is assigned.
static void print_local(Message *message, const Bytecode *load, uint32_t user) {
    Symbol name = code_local_name(message->file, message->code, load->bci, load->index);
    bool untouched = !operand_sources_assigned(&message->sources, user, load->index);
    unsigned parameter = parameter_number(message->method, load->index);
    if (name)
        fputs(name, message->text);
    else if (untouched && load->index == 0 && !(message->method->flags & ACC_STATIC))
        fputs("this", message->text);
    else if (untouched && parameter > 0)
        fprintf(message->text, "<parameter%u>", parameter);
    else
        fprintf(message->text, "<local%u>", load->index);
}

// Finds the instruction that pushed an operand, if it is of a kind that can be shown.
static bool find_source(const Message *message, uint32_t user, uint32_t depth, Bytecode *source) {
    if (!bytecode_decode(message->code, operand_source(&message->sources, user, depth), source)) return false;
    switch (source->opcode) {
    case OP_ILOAD:
    case OP_ALOAD:
    case OP_ACONST_NULL:
    case OP_SIPUSH:
    case OP_IALOAD:
    case OP_AALOAD:
    case OP_GETSTATIC:
    case OP_GETFIELD: return true;
    default: return is_call(source->opcode);
    }
}

// Prints the expression that lies `depth` slots below the top before the instruction at `user`, if it is known.
static bool print_operand(Message *message, uint32_t user, uint32_t depth, unsigned links) {
    Bytecode source;
    if (links == 0 || ++message->terms > MOST_TERMS || !find_source(message, user, depth, &source)) return false;
    switch (source.opcode) {
    case OP_ILOAD:
    case OP_ALOAD: print_local(message, &source, user); break;
    case OP_ACONST_NULL: fputs("null", message->text); break;
    case OP_SIPUSH: fprintf(message->text, "%d", source.value); break;
    case OP_IALOAD:
    case OP_AALOAD:
        if (!print_operand(message, source.bci, 1, links - 1)) fputs("<array>", message->text);
        fputc('[', message->text);
        if (!print_operand(message, source.bci, 0, links)) fputs("...", message->text);
        fputc(']', message->text);
        break;
    case OP_GETSTATIC: print_member(message, &source); break;
    case OP_GETFIELD:
        if (print_operand(message, source.bci, 0, links - 1)) fputc('.', message->text);
        fputs(member_name(message, &source), message->text);
        break;
    default: print_method(message, &source);
    }
    return true;
}

// Returns false if the instruction needs no object.
static bool print_action(Message *message, const Bytecode *failed) {
    static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    FILE *text = message->text;
    Opcode opcode = failed->opcode;
    switch (opcode) {
    case OP_IALOAD ... OP_SALOAD: fprintf(text, "Cannot load from %s array", elements[opcode - OP_IALOAD]); break;
    case OP_IASTORE ... OP_SASTORE: fprintf(text, "Cannot store to %s array", elements[opcode - OP_IASTORE]); break;
    case OP_ARRAYLENGTH: fputs("Cannot read the array length", text); break;
    case OP_ATHROW: fputs("Cannot throw exception", text); break;
    case OP_MONITORENTER: fputs("Cannot enter synchronized block", text); break;
    case OP_MONITOREXIT: fputs("Cannot exit synchronized block", text); break;
    case OP_GETFIELD: fprintf(text, "Cannot read field \"%s\"", member_name(message, failed)); break;
    case OP_PUTFIELD: fprintf(text, "Cannot assign field \"%s\"", member_name(message, failed)); break;
    case OP_INVOKEVIRTUAL:
    case OP_INVOKESPECIAL:
    case OP_INVOKEINTERFACE:
        // A constructor's receiver is never null, so this is the program making the exception itself.
        if (member_name(message, failed) == SYMBOL("<init>")) return false;
        fputs("Cannot invoke \"", text);
        print_method(message, failed);
        fputc('"', text);
        break;
    default: return false;
    }
    return true;
}

// The object that an instruction needs is always its deepest operand.
static void print_cause(Message *message, const Bytecode *failed) {
    uint32_t depth = operand_slots(message->file, failed).pops - 1;
    Bytecode source;
    operand_sources_find(&message->sources, message->file, message->code, failed->bci);
    if (find_source(message, failed->bci, depth, &source)) {
        fputs(is_call(source.opcode) ? " because the return value of \"" : " because \"", message->text);
        print_operand(message, failed->bci, depth, MOST_LINKS);
        fputs("\" is null", message->text);
    }
    operand_sources_release(&message->sources);
}

char *null_message(const ClassFile *file, const MethodInfo *method, const MethodCode *code, uint32_t bci) {
    Bytecode failed;
    if (!bytecode_decode(code, bci, &failed)) return NULL;
    char *text;
    Message message = {.file = file, .method = method, .code = code, .text = memory_stream_open(&text)};
    bool applies = print_action(&message, &failed);
    if (applies) print_cause(&message, &failed);
    fclose(message.text);
    if (applies) return text;
    free(text);
    return NULL;
}
