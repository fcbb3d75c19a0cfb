#include "classfile/disassembly.h"

#include <inttypes.h>
#include <stdio.h>

#include "classfile/descriptor.h"
#include "support/printable.h"

static void print_class(FILE *out, const ClassFile *file, uint32_t index) {
    Symbol name = constant_text(file, index);
    AUTO_FREE char *text = *name == '[' ? descriptor_to_java(name) : name_with_dots(name);
    const char *dot = strrchr(text, '.');
    fputs(dot ? dot + 1 : text, out);
}

static void print_constant(FILE *out, const ClassFile *file, uint32_t index) {
    const Constant *constant = &file->constants[index];
    union {
        uint64_t bits;
        float f;
        double d;
    } number = {constant->bits};
    switch (constant->tag) {
    case CONSTANT_INTEGER:
    case CONSTANT_LONG: fprintf(out, "%" PRId64, (int64_t)number.bits); break;
    case CONSTANT_FLOAT: print_real(out, number.f, true); break;
    case CONSTANT_DOUBLE: print_real(out, number.d, false); break;
    case CONSTANT_CLASS: print_class(out, file, index); break;
    case CONSTANT_STRING: fprintf(out, "\"%s\"", constant_text(file, index)); break;
    case CONSTANT_METHOD_TYPE: fputs(constant_text(file, index), out); break;
    case CONSTANT_METHOD_HANDLE: print_constant(out, file, constant->second); break;
    case CONSTANT_FIELDREF ... CONSTANT_INTERFACE_METHODREF:
        print_class(out, file, constant->first);
        fprintf(out, ".%s", constant_name_and_type(file, index).name);
        break;
    default: fputs(constant_name_and_type(file, index).name, out);
    }
}

static void print_switch(FILE *out, const Bytecode *bytecode) {
    fputs(" {", out);
    for (int32_t i = 0; i < bytecode->value; i++) {
        SwitchCase entry = bytecode_switch_case(bytecode, i);
        fprintf(out, " %d: %u,", entry.key, entry.target);
    }
    fprintf(out, " default: %u }", bytecode->target);
}

static void print_operands(FILE *out, const ClassFile *file, const Bytecode *bytecode) {
    switch (bytecode->opcode) {
    case OP_SIPUSH: fprintf(out, " %d", bytecode->value); return;
    case OP_ILOAD ... OP_ALOAD:
    case OP_ISTORE ... OP_ASTORE: fprintf(out, " %u", bytecode->index); return;
    case OP_IINC: fprintf(out, " %u, %d", bytecode->index, bytecode->value); return;
    case OP_NEWARRAY: fprintf(out, " %s", type_keyword(bytecode_array_type(bytecode->value))); return;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH: print_switch(out, bytecode); return;
    case OP_IFEQ ... OP_GOTO:
    case OP_IFNULL:
    case OP_IFNONNULL: fprintf(out, " %u", bytecode->target); return;
    case OP_INVOKEINTERFACE:
    case OP_INVOKEDYNAMIC:
    case OP_MULTIANEWARRAY: fprintf(out, " #%u, %d // ", bytecode->index, bytecode->value); break;
    default: fprintf(out, " #%u // ", bytecode->index);
    }
    print_constant(out, file, bytecode->index);
}

char *disassemble(const ClassFile *file, const MethodCode *code, const Bytecode *bytecode) {
    TextStream text;
    FILE *out = text_stream_open(&text);
    Opcode written = code->bytes[bytecode->bci]; // Decoding has made short and wide forms general.
    if (written == OP_WIDE)
        fprintf(out, "%s_w", opcode_info[bytecode->opcode].mnemonic);
    else
        fputs(opcode_info[written].mnemonic, out);
    if (bytecode->next > bytecode->bci + 1) print_operands(out, file, bytecode);
    return text_stream_finish(&text);
}
