// Writes the small classes that the VM generates for itself. They extend Object, and have no stack maps, because the VM
// does not verify its own work. Names, descriptors and texts are in modified UTF-8, and are copied at once.
#pragma once

#include "classfile/classfile.h"
#include "classfile/opcodes.h"

typedef VECTOR(uint8_t) ByteVector;

typedef struct {
    ByteVector bytes;
    uint32_t count;
} WriterTable;

typedef struct {
    Symbol name;
    uint16_t flags, this_class, super_class;
    WriterTable constants, interfaces, fields, methods;
    VECTOR(size_t) constant_starts;
    bool too_large; // Something has passed a limit of the format.

    // The method that is being written.
    ByteVector code;
    unsigned depth, max_stack;
} ClassWriter;

// Declares a writer that is released at the end of the block.
#define CLASS_WRITER(variable, name, flags) \
    ClassWriter variable __attribute__((cleanup(writer_release))) = writer_new(name, flags)

ClassWriter writer_new(const char *name, uint16_t flags);
void writer_release(ClassWriter *writer);

// The class file, to be freed; or NULL if the class is too large for the format.
uint8_t *writer_finish(ClassWriter *writer, size_t *length);

void writer_add_interface(ClassWriter *writer, const char *name);
void writer_add_field(ClassWriter *writer, uint16_t flags, const char *name, const char *descriptor);

// Adds a method whose code is all that was emitted since the last one. Its only locals are its parameters.
void writer_add_method(ClassWriter *writer, uint16_t flags, const char *name, const char *descriptor);

// ---- Instructions. The writer works out how deep the operand stack gets. ----

// One that has no operand.
void emit(ClassWriter *writer, Opcode opcode);

void emit_load(ClassWriter *writer, char type, unsigned slot);
void emit_return(ClassWriter *writer, char type);
void emit_int(ClassWriter *writer, int32_t value);
void emit_string(ClassWriter *writer, const char *text);

// new, anewarray, checkcast, instanceof or ldc_w.
void emit_with_class(ClassWriter *writer, Opcode opcode, const char *class_name);

// getfield or putfield.
void emit_field(ClassWriter *writer, Opcode opcode, const char *class_name, const char *name, const char *descriptor);

// The first calls a method of a class, and the second one of an interface.
void emit_call(ClassWriter *writer, Opcode opcode, const char *class_name, const char *name, const char *descriptor);
void emit_interface_call(ClassWriter *writer, Opcode opcode, const char *class_name, const char *name,
                         const char *descriptor);

// A forward branch, and the place where it lands. It must leave the operand stack empty.
typedef struct {
    size_t bci;
} Branch;

Branch emit_branch(ClassWriter *writer, Opcode opcode);
void emit_target(ClassWriter *writer, Branch branch);
