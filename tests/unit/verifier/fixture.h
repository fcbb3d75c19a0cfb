// Verifies hand-written methods of the class app/Sample, in a small world of classes:
//
//     Object - lib/Base - lib/Middle - app/Sample - app/Child      Object - Throwable - Error
//                       - lib/Sibling                              Object - String
//     The interfaces app/Direct, which Sample implements, and app/Other.
//
// Base has a protected field `guarded`, a protected method `guard` and a protected constructor; Sample has `own`.
#pragma once

#include "classfile/bytecode.h"
#include "tests/unit/common/class_builder.h"

// Check has a macro named like support's fail(), so it comes last.
#include <check.h>

enum { INFERRED = 49, FALLS_BACK = 50, CHECKED = 61 };

typedef struct {
    const char *name;       // "run" by default.
    const char *descriptor; // "()V" by default.
    bool instance;          // Constructors always are.
    uint16_t stack, locals;
    uint16_t version; // By default, both INFERRED and CHECKED are tried.
    Bytes code, stack_map, local_names;
    ExceptionHandler handlers[3]; // Up to the first that ends at 0.
} Sample;

// Operands for the next sample.
uint16_t fixture_class(const char *name);
uint16_t fixture_member(ConstantTag tag, const char *class_name, const char *name, const char *descriptor);
ClassBuilder *fixture_builder(void);
#define CLASS(name) U2(fixture_class(name))
#define FIELD(...) U2(fixture_member(CONSTANT_FIELDREF, __VA_ARGS__))
#define METHOD(...) U2(fixture_member(CONSTANT_METHODREF, __VA_ARGS__))
#define INTERFACE_METHOD(...) U2(fixture_member(CONSTANT_INTERFACE_METHODREF, __VA_ARGS__))
#define CONSTRUCT(name) OP_INVOKESPECIAL, METHOD(name, "<init>", "()V")
#define CODE(...) .code = BYTES(__VA_ARGS__)

// The class, with the sample as its only method. It lasts until the test ends.
ClassFile *fixture_build(const Sample *sample);

// Inlines and verifies. Returns "accepted", "host failed", or the error and its message.
const char *fixture_verdict(const ClassFile *file, const MethodCode *code);

// The classes other than Sample that the last verdict loaded, each once and followed by a space.
const char *fixture_loaded(void);

Arena *fixture_arena(void);
TCase *fixture_case(const char *name);

void fixture_expect(int line, const char *expected, const Sample *sample);
#define EXPECT(verdict, ...) fixture_expect(__LINE__, verdict, &(Sample){__VA_ARGS__})
#define ACCEPTS(...) EXPECT("accepted", __VA_ARGS__)
#define REJECTS(reason, ...) EXPECT("VerifyError: " reason, __VA_ARGS__)
#define MALFORMED(reason, ...) EXPECT("ClassFormatError: " reason, __VA_ARGS__)

TCase *constraint_tests(void);
TCase *type_tests(void);
TCase *object_tests(void);
TCase *flow_tests(void);
TCase *subroutine_tests(void);
TCase *null_message_tests(void);
TCase *hostile_code_tests(void);
