// The JVM's instruction set, with each instruction's effect on the operand stack (JVMS chapter 6).
// The verifier and the interpreter's reference maps both work from this one table.
#pragma once

#include "support/base.h"

// X(NAME, mnemonic, length, pops, pushes, flow), in the order of the opcodes.
//
// `pops` and `pushes` list values from the deepest to the top: I, J, F, D, or A for a reference. "*" means that the
// effect depends on the constant pool or on what the stack holds. A length of 0 is variable.
// clang-format off
#define OPCODES(X) \
    X(NOP, "nop", 1, "", "", NEXT) \
    X(ACONST_NULL, "aconst_null", 1, "", "A", NEXT) \
    X(ICONST_M1, "iconst_m1", 1, "", "I", NEXT) \
    X(ICONST_0, "iconst_0", 1, "", "I", NEXT) \
    X(ICONST_1, "iconst_1", 1, "", "I", NEXT) \
    X(ICONST_2, "iconst_2", 1, "", "I", NEXT) \
    X(ICONST_3, "iconst_3", 1, "", "I", NEXT) \
    X(ICONST_4, "iconst_4", 1, "", "I", NEXT) \
    X(ICONST_5, "iconst_5", 1, "", "I", NEXT) \
    X(LCONST_0, "lconst_0", 1, "", "J", NEXT) \
    X(LCONST_1, "lconst_1", 1, "", "J", NEXT) \
    X(FCONST_0, "fconst_0", 1, "", "F", NEXT) \
    X(FCONST_1, "fconst_1", 1, "", "F", NEXT) \
    X(FCONST_2, "fconst_2", 1, "", "F", NEXT) \
    X(DCONST_0, "dconst_0", 1, "", "D", NEXT) \
    X(DCONST_1, "dconst_1", 1, "", "D", NEXT) \
    X(BIPUSH, "bipush", 2, "", "I", NEXT) \
    X(SIPUSH, "sipush", 3, "", "I", NEXT) \
    X(LDC, "ldc", 2, "", "*", NEXT) \
    X(LDC_W, "ldc_w", 3, "", "*", NEXT) \
    X(LDC2_W, "ldc2_w", 3, "", "*", NEXT) \
    X(ILOAD, "iload", 2, "", "I", NEXT) \
    X(LLOAD, "lload", 2, "", "J", NEXT) \
    X(FLOAD, "fload", 2, "", "F", NEXT) \
    X(DLOAD, "dload", 2, "", "D", NEXT) \
    X(ALOAD, "aload", 2, "", "A", NEXT) \
    X(ILOAD_0, "iload_0", 1, "", "I", NEXT) \
    X(ILOAD_1, "iload_1", 1, "", "I", NEXT) \
    X(ILOAD_2, "iload_2", 1, "", "I", NEXT) \
    X(ILOAD_3, "iload_3", 1, "", "I", NEXT) \
    X(LLOAD_0, "lload_0", 1, "", "J", NEXT) \
    X(LLOAD_1, "lload_1", 1, "", "J", NEXT) \
    X(LLOAD_2, "lload_2", 1, "", "J", NEXT) \
    X(LLOAD_3, "lload_3", 1, "", "J", NEXT) \
    X(FLOAD_0, "fload_0", 1, "", "F", NEXT) \
    X(FLOAD_1, "fload_1", 1, "", "F", NEXT) \
    X(FLOAD_2, "fload_2", 1, "", "F", NEXT) \
    X(FLOAD_3, "fload_3", 1, "", "F", NEXT) \
    X(DLOAD_0, "dload_0", 1, "", "D", NEXT) \
    X(DLOAD_1, "dload_1", 1, "", "D", NEXT) \
    X(DLOAD_2, "dload_2", 1, "", "D", NEXT) \
    X(DLOAD_3, "dload_3", 1, "", "D", NEXT) \
    X(ALOAD_0, "aload_0", 1, "", "A", NEXT) \
    X(ALOAD_1, "aload_1", 1, "", "A", NEXT) \
    X(ALOAD_2, "aload_2", 1, "", "A", NEXT) \
    X(ALOAD_3, "aload_3", 1, "", "A", NEXT) \
    X(IALOAD, "iaload", 1, "AI", "I", NEXT) \
    X(LALOAD, "laload", 1, "AI", "J", NEXT) \
    X(FALOAD, "faload", 1, "AI", "F", NEXT) \
    X(DALOAD, "daload", 1, "AI", "D", NEXT) \
    X(AALOAD, "aaload", 1, "AI", "A", NEXT) \
    X(BALOAD, "baload", 1, "AI", "I", NEXT) \
    X(CALOAD, "caload", 1, "AI", "I", NEXT) \
    X(SALOAD, "saload", 1, "AI", "I", NEXT) \
    X(ISTORE, "istore", 2, "I", "", NEXT) \
    X(LSTORE, "lstore", 2, "J", "", NEXT) \
    X(FSTORE, "fstore", 2, "F", "", NEXT) \
    X(DSTORE, "dstore", 2, "D", "", NEXT) \
    X(ASTORE, "astore", 2, "A", "", NEXT) \
    X(ISTORE_0, "istore_0", 1, "I", "", NEXT) \
    X(ISTORE_1, "istore_1", 1, "I", "", NEXT) \
    X(ISTORE_2, "istore_2", 1, "I", "", NEXT) \
    X(ISTORE_3, "istore_3", 1, "I", "", NEXT) \
    X(LSTORE_0, "lstore_0", 1, "J", "", NEXT) \
    X(LSTORE_1, "lstore_1", 1, "J", "", NEXT) \
    X(LSTORE_2, "lstore_2", 1, "J", "", NEXT) \
    X(LSTORE_3, "lstore_3", 1, "J", "", NEXT) \
    X(FSTORE_0, "fstore_0", 1, "F", "", NEXT) \
    X(FSTORE_1, "fstore_1", 1, "F", "", NEXT) \
    X(FSTORE_2, "fstore_2", 1, "F", "", NEXT) \
    X(FSTORE_3, "fstore_3", 1, "F", "", NEXT) \
    X(DSTORE_0, "dstore_0", 1, "D", "", NEXT) \
    X(DSTORE_1, "dstore_1", 1, "D", "", NEXT) \
    X(DSTORE_2, "dstore_2", 1, "D", "", NEXT) \
    X(DSTORE_3, "dstore_3", 1, "D", "", NEXT) \
    X(ASTORE_0, "astore_0", 1, "A", "", NEXT) \
    X(ASTORE_1, "astore_1", 1, "A", "", NEXT) \
    X(ASTORE_2, "astore_2", 1, "A", "", NEXT) \
    X(ASTORE_3, "astore_3", 1, "A", "", NEXT) \
    X(IASTORE, "iastore", 1, "AII", "", NEXT) \
    X(LASTORE, "lastore", 1, "AIJ", "", NEXT) \
    X(FASTORE, "fastore", 1, "AIF", "", NEXT) \
    X(DASTORE, "dastore", 1, "AID", "", NEXT) \
    X(AASTORE, "aastore", 1, "AIA", "", NEXT) \
    X(BASTORE, "bastore", 1, "AII", "", NEXT) \
    X(CASTORE, "castore", 1, "AII", "", NEXT) \
    X(SASTORE, "sastore", 1, "AII", "", NEXT) \
    X(POP, "pop", 1, "*", "*", NEXT) \
    X(POP2, "pop2", 1, "*", "*", NEXT) \
    X(DUP, "dup", 1, "*", "*", NEXT) \
    X(DUP_X1, "dup_x1", 1, "*", "*", NEXT) \
    X(DUP_X2, "dup_x2", 1, "*", "*", NEXT) \
    X(DUP2, "dup2", 1, "*", "*", NEXT) \
    X(DUP2_X1, "dup2_x1", 1, "*", "*", NEXT) \
    X(DUP2_X2, "dup2_x2", 1, "*", "*", NEXT) \
    X(SWAP, "swap", 1, "*", "*", NEXT) \
    X(IADD, "iadd", 1, "II", "I", NEXT) \
    X(LADD, "ladd", 1, "JJ", "J", NEXT) \
    X(FADD, "fadd", 1, "FF", "F", NEXT) \
    X(DADD, "dadd", 1, "DD", "D", NEXT) \
    X(ISUB, "isub", 1, "II", "I", NEXT) \
    X(LSUB, "lsub", 1, "JJ", "J", NEXT) \
    X(FSUB, "fsub", 1, "FF", "F", NEXT) \
    X(DSUB, "dsub", 1, "DD", "D", NEXT) \
    X(IMUL, "imul", 1, "II", "I", NEXT) \
    X(LMUL, "lmul", 1, "JJ", "J", NEXT) \
    X(FMUL, "fmul", 1, "FF", "F", NEXT) \
    X(DMUL, "dmul", 1, "DD", "D", NEXT) \
    X(IDIV, "idiv", 1, "II", "I", NEXT) \
    X(LDIV, "ldiv", 1, "JJ", "J", NEXT) \
    X(FDIV, "fdiv", 1, "FF", "F", NEXT) \
    X(DDIV, "ddiv", 1, "DD", "D", NEXT) \
    X(IREM, "irem", 1, "II", "I", NEXT) \
    X(LREM, "lrem", 1, "JJ", "J", NEXT) \
    X(FREM, "frem", 1, "FF", "F", NEXT) \
    X(DREM, "drem", 1, "DD", "D", NEXT) \
    X(INEG, "ineg", 1, "I", "I", NEXT) \
    X(LNEG, "lneg", 1, "J", "J", NEXT) \
    X(FNEG, "fneg", 1, "F", "F", NEXT) \
    X(DNEG, "dneg", 1, "D", "D", NEXT) \
    X(ISHL, "ishl", 1, "II", "I", NEXT) \
    X(LSHL, "lshl", 1, "JI", "J", NEXT) \
    X(ISHR, "ishr", 1, "II", "I", NEXT) \
    X(LSHR, "lshr", 1, "JI", "J", NEXT) \
    X(IUSHR, "iushr", 1, "II", "I", NEXT) \
    X(LUSHR, "lushr", 1, "JI", "J", NEXT) \
    X(IAND, "iand", 1, "II", "I", NEXT) \
    X(LAND, "land", 1, "JJ", "J", NEXT) \
    X(IOR, "ior", 1, "II", "I", NEXT) \
    X(LOR, "lor", 1, "JJ", "J", NEXT) \
    X(IXOR, "ixor", 1, "II", "I", NEXT) \
    X(LXOR, "lxor", 1, "JJ", "J", NEXT) \
    X(IINC, "iinc", 3, "", "", NEXT) \
    X(I2L, "i2l", 1, "I", "J", NEXT) \
    X(I2F, "i2f", 1, "I", "F", NEXT) \
    X(I2D, "i2d", 1, "I", "D", NEXT) \
    X(L2I, "l2i", 1, "J", "I", NEXT) \
    X(L2F, "l2f", 1, "J", "F", NEXT) \
    X(L2D, "l2d", 1, "J", "D", NEXT) \
    X(F2I, "f2i", 1, "F", "I", NEXT) \
    X(F2L, "f2l", 1, "F", "J", NEXT) \
    X(F2D, "f2d", 1, "F", "D", NEXT) \
    X(D2I, "d2i", 1, "D", "I", NEXT) \
    X(D2L, "d2l", 1, "D", "J", NEXT) \
    X(D2F, "d2f", 1, "D", "F", NEXT) \
    X(I2B, "i2b", 1, "I", "I", NEXT) \
    X(I2C, "i2c", 1, "I", "I", NEXT) \
    X(I2S, "i2s", 1, "I", "I", NEXT) \
    X(LCMP, "lcmp", 1, "JJ", "I", NEXT) \
    X(FCMPL, "fcmpl", 1, "FF", "I", NEXT) \
    X(FCMPG, "fcmpg", 1, "FF", "I", NEXT) \
    X(DCMPL, "dcmpl", 1, "DD", "I", NEXT) \
    X(DCMPG, "dcmpg", 1, "DD", "I", NEXT) \
    X(IFEQ, "ifeq", 3, "I", "", BRANCH) \
    X(IFNE, "ifne", 3, "I", "", BRANCH) \
    X(IFLT, "iflt", 3, "I", "", BRANCH) \
    X(IFGE, "ifge", 3, "I", "", BRANCH) \
    X(IFGT, "ifgt", 3, "I", "", BRANCH) \
    X(IFLE, "ifle", 3, "I", "", BRANCH) \
    X(IF_ICMPEQ, "if_icmpeq", 3, "II", "", BRANCH) \
    X(IF_ICMPNE, "if_icmpne", 3, "II", "", BRANCH) \
    X(IF_ICMPLT, "if_icmplt", 3, "II", "", BRANCH) \
    X(IF_ICMPGE, "if_icmpge", 3, "II", "", BRANCH) \
    X(IF_ICMPGT, "if_icmpgt", 3, "II", "", BRANCH) \
    X(IF_ICMPLE, "if_icmple", 3, "II", "", BRANCH) \
    X(IF_ACMPEQ, "if_acmpeq", 3, "AA", "", BRANCH) \
    X(IF_ACMPNE, "if_acmpne", 3, "AA", "", BRANCH) \
    X(GOTO, "goto", 3, "", "", JUMP) \
    X(JSR, "jsr", 3, "", "*", SUBROUTINE) \
    X(RET, "ret", 2, "", "", SUBROUTINE) \
    X(TABLESWITCH, "tableswitch", 0, "I", "", SWITCH) \
    X(LOOKUPSWITCH, "lookupswitch", 0, "I", "", SWITCH) \
    X(IRETURN, "ireturn", 1, "I", "", END) \
    X(LRETURN, "lreturn", 1, "J", "", END) \
    X(FRETURN, "freturn", 1, "F", "", END) \
    X(DRETURN, "dreturn", 1, "D", "", END) \
    X(ARETURN, "areturn", 1, "A", "", END) \
    X(RETURN, "return", 1, "", "", END) \
    X(GETSTATIC, "getstatic", 3, "", "*", NEXT) \
    X(PUTSTATIC, "putstatic", 3, "*", "", NEXT) \
    X(GETFIELD, "getfield", 3, "A", "*", NEXT) \
    X(PUTFIELD, "putfield", 3, "*", "", NEXT) \
    X(INVOKEVIRTUAL, "invokevirtual", 3, "*", "*", NEXT) \
    X(INVOKESPECIAL, "invokespecial", 3, "*", "*", NEXT) \
    X(INVOKESTATIC, "invokestatic", 3, "*", "*", NEXT) \
    X(INVOKEINTERFACE, "invokeinterface", 5, "*", "*", NEXT) \
    X(INVOKEDYNAMIC, "invokedynamic", 5, "*", "*", NEXT) \
    X(NEW, "new", 3, "", "A", NEXT) \
    X(NEWARRAY, "newarray", 2, "I", "A", NEXT) \
    X(ANEWARRAY, "anewarray", 3, "I", "A", NEXT) \
    X(ARRAYLENGTH, "arraylength", 1, "A", "I", NEXT) \
    X(ATHROW, "athrow", 1, "A", "", END) \
    X(CHECKCAST, "checkcast", 3, "A", "A", NEXT) \
    X(INSTANCEOF, "instanceof", 3, "A", "I", NEXT) \
    X(MONITORENTER, "monitorenter", 1, "A", "", NEXT) \
    X(MONITOREXIT, "monitorexit", 1, "A", "", NEXT) \
    X(WIDE, "wide", 0, "*", "*", NEXT) \
    X(MULTIANEWARRAY, "multianewarray", 4, "*", "A", NEXT) \
    X(IFNULL, "ifnull", 3, "A", "", BRANCH) \
    X(IFNONNULL, "ifnonnull", 3, "A", "", BRANCH) \
    X(GOTO_W, "goto_w", 5, "", "", JUMP) \
    X(JSR_W, "jsr_w", 5, "", "*", SUBROUTINE)
// clang-format on

typedef enum {
#define X(NAME, mnemonic, length, pops, pushes, flow) OP_##NAME,
    OPCODES(X)
#undef X
        OPCODE_COUNT
} Opcode;

// Where control goes after an instruction.
typedef enum { FLOW_NEXT, FLOW_BRANCH, FLOW_JUMP, FLOW_SWITCH, FLOW_SUBROUTINE, FLOW_END } ControlFlow;

typedef struct {
    const char *mnemonic;
    char pops[4], pushes[2];
    uint8_t length;
    uint8_t flow; // A ControlFlow.
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];
