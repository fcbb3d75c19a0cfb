// The translation of a whole method, and of the bytecodes that go on with the next one. translator.h has the idea.
#include "vm/interpreter/translate.h"

#include "vm/classes/loader.h"
#include "vm/classes/metaspace.h"
#include "vm/classes/resolve.h"
#include "vm/compiler_door.h"
#include "vm/events.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/interpreter/translator.h"
#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"

// A call always copies two arguments, and may add an appendix; a native method needs a slot for its result.
enum { SPARE_SLOTS = 2 };

bool field_is_constant(const Field *field, Slot *value) {
    bool constant = (field->flags & ACC_STATIC) && (field->flags & ACC_FINAL) && field->type != 'L' &&
                    options.optimize_bytecode && class_is_initialized(field->owner) && !field->is_reassigned;
    if (constant) *value = value_load(class_mirror(field->owner), field->offset, field->type);
    return constant;
}

// ---- Constants, locals and the stack: these mostly emit nothing. ----

static void give_constant(Translator *translator, Slot value) {
    translator->result = (Operand){.kind = OPERAND_CONSTANT, .type = translator->result_type, .constant = value};
}

static Slot literal_value(const Bytecode *bytecode) {
    switch (bytecode->opcode) {
    case OP_LCONST_0 ... OP_LCONST_1: return (Slot){.i = bytecode->opcode - OP_LCONST_0};
    case OP_FCONST_0 ... OP_FCONST_2: return slot_of_float((float)(bytecode->opcode - OP_FCONST_0));
    case OP_DCONST_0 ... OP_DCONST_1: return (Slot){.d = bytecode->opcode - OP_DCONST_0};
    default: return (Slot){.i = bytecode->value};
    }
}

static void translate_store(Translator *translator, uint32_t slot_count) {
    uint16_t local = (uint16_t)translator->bytecode.index;
    Operand value = translator->stack[translator->base];
    uint32_t unchanged = value.kind == OPERAND_SLOT && value.slot == local;
    protect_locals(translator, local + unchanged, slot_count - unchanged);
    emit_copy(translator, local, value);
}

static void translate_increment(Translator *translator) {
    uint16_t local = (uint16_t)translator->bytecode.index;
    protect_locals(translator, local, 1);
    Slot step = {.i = translator->bytecode.value};
    emit_instruction(translator, operation_by_opcode(DO_BINARY_CONSTANT, OP_IADD),
                     (Instruction){.a = local, .b = local, .constant = step});
}

// Makes position `to` hold what `from` does. A value that lives on the stack is really moved, since an operand may only
// refer to slots below it.
static void move_operand(Translator *translator, uint32_t to, uint32_t from) {
    Operand operand = translator->stack[from];
    if (operand.kind == OPERAND_SLOT && operand.slot >= translator->flow.stack_start) {
        emit_copy(translator, home_of(translator, to), operand);
        operand = operand_in(home_of(translator, to));
    }
    translator->stack[to] = operand;
}

// Every dup copies the top one or two slots, and puts the copies on top or under some more. swap is dup_x1, then pop.
static void translate_shuffle(Translator *translator) {
    Opcode opcode = translator->bytecode.opcode;
    if (opcode == OP_POP || opcode == OP_POP2) return;
    StackShuffle shuffle = bytecode_shuffle(opcode == OP_SWAP ? OP_DUP_X1 : opcode);
    uint32_t depth = translator->state.depth, base = depth - shuffle.pops;
    uint32_t copies = (uint32_t)strlen(shuffle.pushes) - shuffle.pops;
    if (copies == shuffle.pops) {
        memcpy(&translator->stack[depth], &translator->stack[base], copies * sizeof(Operand));
        return;
    }
    // No reference map fits the stack halfway. Only the first of these moves can be where a thread stops.
    for (uint32_t position = depth; position-- > base;) move_operand(translator, position + copies, position);
    for (uint32_t i = 0; i < copies; i++) move_operand(translator, base + i, depth + i);
}

// ---- Operations. ----

static bool suits_as_constant(Opcode opcode, Operand operand) {
    bool divides = opcode == OP_IDIV || opcode == OP_LDIV || opcode == OP_IREM || opcode == OP_LREM;
    return operand.kind == OPERAND_CONSTANT && !(divides && (operand.constant.i == 0 || operand.constant.i == -1));
}

static void translate_arithmetic(Translator *translator) {
    Opcode opcode = translator->bytecode.opcode;
    const Arithmetic *operation = &arithmetic[opcode];
    const Operand *operands = &translator->stack[translator->base];
    uint32_t right = type_slots(opcode_info[opcode].pops[0]);
    Instruction instruction = {0};
    OperationKind kind = DO_BINARY_CONSTANT;
    if (!operation->on_constant) {
        kind = DO_UNARY;
        instruction.b = operand_slot(translator, 0);
    } else if (opcode == OP_ISUB && operands[right].kind == OPERAND_CONSTANT) {
        // As an addition it can be fused in more ways.
        opcode = OP_IADD;
        instruction.constant.i = -(int32_t)operands[right].constant.i;
        instruction.b = operand_slot(translator, 0);
    } else if (suits_as_constant(opcode, operands[right])) {
        instruction.constant = operands[right].constant;
        instruction.b = operand_slot(translator, 0);
    } else if (operation->commutes && operands[0].kind == OPERAND_CONSTANT) {
        instruction.constant = operands[0].constant;
        instruction.b = operand_slot(translator, right);
    } else {
        kind = DO_BINARY;
        instruction.b = operand_slot(translator, 0);
        instruction.c = operand_slot(translator, right);
    }
    instruction.a = result_slot(translator);
    emit_instruction(translator, operation_by_opcode(kind, opcode), instruction);
}

// Emits an instruction whose operands b, c and d are the bytecode's first `count` stack slots.
static Instruction *emit_operation(Translator *translator, Operation operation, uint32_t count, bool has_result) {
    Instruction instruction = {0};
    if (count > 0) instruction.b = operand_slot(translator, 0);
    if (count > 1) instruction.c = operand_slot(translator, 1);
    if (count > 2) instruction.d = operand_slot(translator, 2);
    if (has_result) instruction.a = result_slot(translator);
    return &emit_instruction(translator, operation, instruction)->instruction;
}

static Operation on_elements(OperationKind kind, unsigned position_in_family) {
    return operation_by_type(kind, "IJFDLBCS"[position_in_family]);
}

static void translate_widening(Translator *translator) {
    translator->result = translator->stack[translator->base];
    translator->result.type = 'J';
}

static void translate_ldc(Translator *translator) {
    const Constant *constant = &translator->flow.file->constants[translator->bytecode.index];
    if (constant->tag >= CONSTANT_INTEGER && constant->tag <= CONSTANT_DOUBLE)
        give_constant(translator, (Slot){.i = (int64_t)constant->bits});
    else
        emit_operation(translator, DO(LINK), 0, true);
}

static void translate_get_static(Translator *translator) {
    const Field *field = resolve_own_field(method_pool(translator->method), translator->bytecode.index);
    Slot value;
    if (field && field_is_constant(field, &value))
        give_constant(translator, value);
    else
        emit_operation(translator, DO(LINK), 0, true);
}

// A cast changes nothing, so the value stays where it is unless a store follows.
static void translate_cast(Translator *translator) {
    translator->result = operand_in(operand_slot(translator, 0));
    emit_operation(translator, DO(LINK), 1, true);
}

static bool calls_object_constructor(const Translator *translator) {
    const ClassFile *file = translator->flow.file;
    uint32_t index = translator->bytecode.index;
    return translator->bytecode.opcode == OP_INVOKESPECIAL &&
           constant_text(file, file->constants[index].first) == SYMBOL("java/lang/Object") &&
           constant_name_and_type(file, index).name == SYMBOL("<init>") &&
           constant_name_and_type(file, index).descriptor == SYMBOL("()V") &&
           !method_keeps_frame(class_declared_method(known_class.Object, SYMBOL("<init>"), SYMBOL("()V")));
}

// The verifier lets any object pass for an interface, so invokespecial in one must check its receiver as it runs.
static void check_special_receiver(Translator *translator) {
    Class *owner = translator->method->owner;
    if (translator->bytecode.opcode != OP_INVOKESPECIAL || !class_is_interface(owner) || owner->loader->is_jdk) return;
    if (constant_name_and_type(owner->file, translator->bytecode.index).name == SYMBOL("<init>")) return;
    emit_instruction(translator, DO(CHECK_RECEIVER), (Instruction){.b = operand_slot(translator, 0), .class = owner});
}

static void translate_call(Translator *translator, StackEffect effect) {
    if (translator->optimize && calls_object_constructor(translator)) {
        emit_operation(translator, DO(CONSTRUCT_OBJECT), 1, false);
        return;
    }
    check_special_receiver(translator);
    uint16_t locals = home_of(translator, translator->base);
    send_home(translator, translator->base + 2, translator->state.depth);
    Instruction instruction = {.b = locals, .c = (uint16_t)(locals + 1), .d = locals};
    if (effect.pops > 0) instruction.b = operand_slot(translator, 0);
    if (effect.pops > 1) instruction.c = operand_slot(translator, 1);
    if (effect.pushes != 'V') instruction.a = result_slot(translator);
    Draft *draft = emit_instruction(translator, DO(LINK), instruction);
    // A copy would be a second call site, with a bootstrap of its own.
    if (translator->bytecode.opcode == OP_INVOKEDYNAMIC) draft->kind = DRAFT_OTHER;
}

static void translate_operation(Translator *translator, StackEffect effect) {
    const Bytecode *bytecode = &translator->bytecode;
    Opcode opcode = bytecode->opcode;
    switch (opcode) {
    case OP_NOP: break;
    case OP_ACONST_NULL ... OP_SIPUSH: give_constant(translator, literal_value(bytecode)); break;
    case OP_LDC ... OP_LDC2_W: translate_ldc(translator); break;
    case OP_ILOAD ... OP_ALOAD: translator->result = operand_in(bytecode->index); break;
    case OP_ISTORE ... OP_ASTORE: translate_store(translator, effect.pops); break;
    case OP_IINC: translate_increment(translator); break;
    case OP_I2L: translate_widening(translator); break;
    case OP_IALOAD ... OP_SALOAD:
        emit_operation(translator, on_elements(DO_LOAD_ELEMENT, opcode - OP_IALOAD), 2, true);
        break;
    case OP_IASTORE ... OP_SASTORE:
        emit_operation(translator, on_elements(DO_STORE_ELEMENT, opcode - OP_IASTORE), 3, false);
        break;
    case OP_LCMP ... OP_DCMPG:
        if (!defer_comparison(translator)) translate_arithmetic(translator);
        break;
    case OP_GETSTATIC: translate_get_static(translator); break;
    case OP_PUTSTATIC: emit_instruction(translator, DO(LINK), (Instruction){.c = operand_slot(translator, 0)}); break;
    case OP_PUTFIELD: emit_operation(translator, DO(LINK), 2, false); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: translate_call(translator, effect); break;
    case OP_NEW: emit_operation(translator, DO(LINK), 0, true); break;
    case OP_NEWARRAY:
        emit_operation(translator, DO(NEW_ARRAY), 1, true)->class =
            class_primitive_array(bytecode_array_type(bytecode->value));
        break;
    case OP_MULTIANEWARRAY:
        send_home(translator, translator->base, translator->state.depth);
        emit_operation(translator, DO(LINK), 1, true);
        break;
    case OP_GETFIELD:
    case OP_ANEWARRAY:
    case OP_INSTANCEOF: emit_operation(translator, DO(LINK), 1, true); break;
    case OP_CHECKCAST: translate_cast(translator); break;
    case OP_ARRAYLENGTH: emit_operation(translator, DO(ARRAY_LENGTH), 1, true); break;
    case OP_MONITORENTER: emit_operation(translator, DO(MONITOR_ENTER), 1, false); break;
    case OP_MONITOREXIT:
        emit_operation(translator, translator->flow.checks_locking ? DO(MONITOR_EXIT_CHECKED) : DO(MONITOR_EXIT), 1,
                       false);
        break;
    default: translate_arithmetic(translator);
    }
}

// ---- The method. ----

static void emit_location(Translator *translator, LocationKind kind) {
    if (options.is_debuggable)
        emit_instruction(translator, DO(LOCATION), (Instruction){.x = kind, .y = (int32_t)translator->state.depth});
}

// Returns whether control can go on to the next bytecode.
static bool translate_bytecode(Translator *translator) {
    bool goes_on = true;
    if (translator->is_traced) emit_instruction(translator, DO(TRACE), (Instruction){0});
    emit_location(translator, BEFORE_BYTECODE);
    StackEffect effect = flow_effect(translator->flow.file, &translator->bytecode);
    if (opcode_is_shuffle(translator->bytecode.opcode)) {
        translate_shuffle(translator);
    } else {
        translator->base = translator->state.depth - effect.pops;
        translator->result = operand_in(home_of(translator, translator->base));
        translator->result_type = effect.pushes;
        if (opcode_info[translator->bytecode.opcode].flow == FLOW_NEXT)
            translate_operation(translator, effect);
        else
            goes_on = translate_control(translator);
        if (effect.pushes != 'V') translator->stack[translator->base] = translator->result;
        if (type_slots(effect.pushes) == 2) translator->stack[translator->base + 1].kind = OPERAND_NONE;
    }
    flow_step(&translator->flow, &translator->state, &translator->bytecode, effect);
    if (!translator->optimize && goes_on) send_home(translator, 0, translator->state.depth);
    return goes_on;
}

static void start_block(Translator *translator, const FlowBlock *block, uint32_t bci) {
    flow_state_copy(&translator->flow, &translator->state, &block->entry);
    for (uint32_t position = 0; position < block->entry.depth; position++)
        translator->stack[position] = operand_in(home_of(translator, position));
    translator->block_start = translator->drafts.count;
    translator->draft_of_bci[bci] = (uint32_t)translator->drafts.count;
}

static void translate_body(Translator *translator) {
    Flow *flow = &translator->flow;
    flow_analyse(flow, &translator->state);
    if (flow->checks_locking) emit_instruction(translator, DO(START_LOCKING), (Instruction){0});
    emit_location(translator, AT_ENTRY);
    translator->draft_of_bci = ARENA_NEW(flow->arena, uint32_t, flow->code->length);
    bool reachable = false;
    Bytecode bytecode;
    for (uint32_t bci = 0; bytecode_decode(flow->code, bci, &bytecode); bci = bytecode.next) {
        const FlowBlock *block = flow->blocks[bci];
        if (block && block->reached) {
            if (reachable && !return_in_place(translator, bci)) send_home(translator, 0, translator->state.depth);
            start_block(translator, block, bci);
            reachable = true;
        }
        translator->bytecode = bytecode;
        if (reachable) reachable = translate_bytecode(translator);
    }
}

// The lock is kept in a slot of its own, since the method may overwrite `this`.
static void emit_method_lock(Translator *translator) {
    uint16_t lock = (uint16_t)(translator->flow.stack_start - 1);
    Method *method = translator->method;
    if (method_is_static(method))
        emit_instruction(translator, DO(LOAD_MIRROR), (Instruction){.a = lock, .class = method->owner});
    else
        emit_copy(translator, lock, operand_in(0));
    flow_set_reference(&translator->state, lock, true);
    emit_instruction(translator, DO(MONITOR_ENTER), (Instruction){.b = lock});
}

static bool is_method(const Method *method, Symbol owner, Symbol name) {
    return method->name == name && method->owner->name == owner && method->owner->loader == &boot_loader;
}

// A C function cannot replace the frames below it, so the few native methods that must are instructions.
static void translate_native(Translator *translator, uint16_t result) {
    Method *method = translator->method;
    Symbol continuation = SYMBOL("jdk/internal/vm/Continuation");
    emit_location(translator, AT_ENTRY);
    size_t wait = translator->drafts.count;
    bool waits = jdk->monitors_unmount && is_method(method, SYMBOL("java/lang/Object"), SYMBOL("wait0"));
    if (is_method(method, continuation, SYMBOL("enterSpecial"))) {
        emit_instruction(translator, DO(ENTER_CONTINUATION), (Instruction){.d = (uint16_t)translator->slot_count});
        emit_instruction(translator, DO(LEAVE_CONTINUATION), (Instruction){0});
        method->hidden = true;
    } else if (is_method(method, continuation, SYMBOL("doYield"))) {
        emit_instruction(translator, DO(YIELD), (Instruction){.a = result});
        method->hidden = true;
    } else {
        if (waits) emit_instruction(translator, DO(WAIT_UNMOUNTED), (Instruction){0});
        emit_instruction(translator, DO(CALL_NATIVE), (Instruction){.a = result});
    }
    flow_set_reference(&translator->state, result, method->result_type == 'L');
    emit_location(translator, AT_NATIVE_EXIT);
    emit_method_return(translator, operand_in(result));
    if (!waits) return;
    translator->drafts.items[wait].instruction.x = (int32_t)(translator->drafts.count - wait);
    emit_instruction(translator, DO(END_WAIT), (Instruction){0});
    emit_method_return(translator, operand_in(result));
}

static void translate_method(Translator *translator, const Intrinsic *intrinsic) {
    Method *method = translator->method;
    uint16_t result = home_of(translator, 0);
    flow_set_parameters(&translator->state, method->descriptor, !method_is_static(method));
    if (intrinsic) {
        emit_instruction(translator, DO(CALL_INTRINSIC), (Instruction){.a = result, .b = 0, .c = 1, .d = 0});
        char type = method->result_type;
        emit_instruction(translator, type == 'V' ? DO(RETURN_VOID) : operation_by_type(DO_RETURN, type),
                         (Instruction){.b = result});
    }
    if (method->flags & ACC_SYNCHRONIZED) emit_method_lock(translator);
    if (!method->owner->super && method_is_constructor(method))
        emit_instruction(translator, DO(CONSTRUCT_OBJECT), (Instruction){.b = 0});
    if (method->bytecode) {
        translate_body(translator);
    } else if (method->linker) {
        emit_instruction(translator, DO(LINKER),
                         (Instruction){.d = (uint16_t)(method->argument_slots - 1), .x = method->linker});
    } else {
        translate_native(translator, result);
    }
}

static const Intrinsic *intrinsic_of(const Method *method) {
    if (method->older) return NULL; // A tool has replaced the bytecode that it stood for.
    if (method->intrinsic || method->flags & ACC_SYNCHRONIZED) return method->intrinsic;
    return method->owner->loader == &boot_loader && !method->owner->is_hidden ? vm_natives->find_intrinsic(method)
                                                                              : NULL;
}

static Code *translate(Method *method, uint32_t stack_start, uint32_t slot_count, bool traced) {
    assert(LOAD_ACQUIRE(&method->owner->state) >= CLASS_LINKED);
    Arena scratch = {0};
    Translator translator = {
        .method = method,
        .is_traced = traced,
        .optimize = options.optimize_bytecode && !traced,
        .flow = {method->owner->file, method->bytecode, stack_start, (slot_count + 63) / 64, .arena = &scratch},
        .slot_count = slot_count,
        .stack = ARENA_NEW(&scratch, Operand, slot_count - stack_start),
    };
    translator.state = flow_state_new(&translator.flow);
    translator.map = flow_state_new(&translator.flow);
    const Intrinsic *intrinsic = traced || method_keeps_frame(method) ? NULL : intrinsic_of(method);
    translate_method(&translator, intrinsic);

    Code *code = emit_finish(&translator);
    code->intrinsic = intrinsic;
    if (intrinsic) code->instructions[0].callee = code;
    bind_all(code);
    free(translator.drafts.items);
    free(translator.maps.items);
    arena_release(&scratch);
    return code;
}

// A method that may turn out to need checks of its locking gets a slot for them. An operand's byte may be mistaken for
// an opcode here, which does no harm.
static uint32_t count_locals(const MethodCode *code) {
    return code->max_locals +
           (memchr(code->bytes, OP_MONITORENTER, code->length) || memchr(code->bytes, OP_MONITOREXIT, code->length));
}

Code *method_translate(Thread *thread, Method *method) {
    if (!class_link(thread, method->owner) || !metaspace_make_room_for_code(thread, method->owner)) return NULL;
    const MethodCode *bytecode = method->bytecode;
    uint32_t stack_start =
        (bytecode ? count_locals(bytecode) : method->argument_slots) + !!(method->flags & ACC_SYNCHRONIZED);
    uint32_t slot_count = stack_start + (bytecode ? bytecode->max_stack : 0) + SPARE_SLOTS;
    if (method->flags & ACC_ABSTRACT) return throw_about_method(thread, "java/lang/AbstractMethodError", method);
    if (slot_count > UINT16_MAX) {
        AUTO_FREE char *description = method_describe(method);
        return throw_new(thread, "java/lang/LinkageError", "'%s' needs a frame of %u slots, and gari's limit is %u",
                         description, slot_count, UINT16_MAX);
    }
    // If threads race, all use the first one's code.
    Code *code = translate(method, stack_start, slot_count, method_is_traced(method)), *first = NULL;
    if (vm_compiler) vm_compiler->code_created(code);
    VM_EVENT(VM_CODE_CREATED, .code = code);
    return COMPARE_AND_SWAP(&method->code, &first, code) ? code : first;
}

Code *code_traced_copy(Code *code) {
    assert(code->method->bytecode && !code->is_traced_copy);
    if (code->traced_copy) return code->traced_copy;
    Code *copy = translate(code->method, code->stack_start, code->slot_count, true);
    copy->is_traced_copy = true;
    STORE_RELEASE(&code->traced_copy, copy);
    return copy;
}
