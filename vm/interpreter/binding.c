#include "vm/interpreter/binding.h"

#include "support/races.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/interpreter/intrinsic.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"

pthread_mutex_t binding_lock = PTHREAD_MUTEX_INITIALIZER;
Handler *operation_handlers[OPERATION_COUNT][VARIANT_COUNT];

static void set_handler(Operation operation, Handler *handler) {
    operation_handlers[operation.kind][operation.variant] = handler;
}

static void set_handlers_of_type(char type) {
    const StorageHandlers *memory = &memory_handlers()->of[storage_of(type)];
    set_handler(operation_by_type(DO_CONSTANT, type), op_constant);
    set_handler(operation_by_type(DO_RETURN, type), return_handler(type));
    set_handler(operation_by_type(DO_GET_FIELD, type), memory->get_field);
    set_handler(operation_by_type(DO_PUT_FIELD, type), memory->put_field);
    set_handler(operation_by_type(DO_PUT_VOLATILE_FIELD, type), memory->put_volatile_field);
    set_handler(operation_by_type(DO_GET_STATIC, type), memory->get_static);
    set_handler(operation_by_type(DO_PUT_STATIC, type), memory->put_static);
    set_handler(operation_by_type(DO_PUT_VOLATILE_STATIC, type), memory->put_volatile_static);
    set_handler(operation_by_type(DO_CACHED_GETTER, type), memory->cached_getter);
    set_handler(operation_by_type(DO_LOAD_ELEMENT, type), memory->load_element);
    set_handler(operation_by_type(DO_STORE_ELEMENT, type), memory->store_element);
}

void binding_initialize(void) {
#define X(kind, handler) set_handler(DO(kind), handler);
    SIMPLE_HANDLERS(X)
#undef X
    set_handler(DO(GET_REFERENT), memory_handlers()->get_referent);
    set_handler(DO(PUT_FIELDS), memory_handlers()->put_fields);
    set_handler(DO(LOAD_CONSTANT), memory_handlers()->load_constant);
    set_handler(DO(LOAD_MIRROR), memory_handlers()->load_mirror);
    set_handler(DO(LOAD_APPENDIX), memory_handlers()->load_appendix);
    for (const char *type = TYPE_LETTERS; *type; type++) set_handlers_of_type(*type);
    for (Opcode opcode = OP_IADD; opcode <= OP_DCMPG; opcode++) {
        const Arithmetic *row = &arithmetic[opcode];
        set_handler(operation_by_opcode(row->on_constant ? DO_BINARY : DO_UNARY, opcode), row->on_slots);
        set_handler(operation_by_opcode(DO_BINARY_CONSTANT, opcode), row->on_constant);
    }
    for (Comparison comparison = 0; comparison < COMPARISON_COUNT; comparison++) {
        for (Condition condition = 0; condition < CONDITION_COUNT; condition++)
            set_handler(operation_by_test(comparison, condition), branch_handlers[comparison][condition]);
    }
    if (options.optimize_bytecode) pairs_initialize();
}

// A pair would pass by the second instruction's interceptor.
static Handler *pair_at(const Code *code, size_t number) {
    const InstructionInfo *first = &code->info[number], *second = first + 1;
    if (number + 1 == code->instruction_count || second->is_intercepted) return NULL;
    return pair_handler(first->operation, second->operation);
}

static void bind(Code *code, size_t number) {
    Instruction *ip = &code->instructions[number];
    if (code->info[number].is_intercepted) return;
    Handler *handler = pair_at(code, number);
    if (code->info[number].operation.kind == DO_CALL_INTRINSIC) handler = ip->callee->intrinsic->handler;
    STORE_RELEASE(&ip->handler, handler ? handler : own_handler(code, ip));
}

void bind_all(Code *code) {
    for (size_t i = 0; i < code->instruction_count; i++) bind(code, i);
}

static void bind_with_previous(Code *code, size_t number) {
    bind(code, number);
    if (number > 0) bind(code, number - 1);
}

// Another thread may be about to run the instruction, so what it needs to find the new operands is written last.
void bind_operation(Code *code, Instruction *ip, Operation operation) {
    assert(lock_is_held(&binding_lock));
    size_t number = instruction_number(code, ip);
    RACES_RELEASE(op_link);
    __atomic_store(&code->info[number].operation, &operation, __ATOMIC_RELEASE);
    bind_with_previous(code, number);
}

static void intercept(Code *code, Instruction *ip, Handler *interceptor) {
    assert(lock_is_held(&binding_lock));
    size_t number = instruction_number(code, ip);
    code->info[number].is_intercepted = interceptor != NULL;
    if (interceptor) STORE_RELEASE(&ip->handler, interceptor);
    bind_with_previous(code, number);
}

void bind_interceptor(Code *code, Instruction *ip, Handler *interceptor) {
    if (!code->is_watched) intercept(code, ip, interceptor);
}

uint32_t code_revision;

void bind_unlink(Code *code, Instruction *ip) {
    assert(world_is_stopped());
    pthread_mutex_lock(&binding_lock);
    bind_operation(code, ip, DO(LINK));
    if (code->provisional_links) code->provisional_links[instruction_number(code, ip)].initializing = NULL;
    method_revise(code->method);
    pthread_mutex_unlock(&binding_lock);
}

void bind_watcher(Code *code, ChooseInterceptor *choose) {
    pthread_mutex_lock(&binding_lock);
    for (Instruction *ip = code->instructions; ip < code->instructions + code->instruction_count; ip++)
        intercept(code, ip, choose ? choose(code, ip) : NULL);
    if (choose && !code->is_watched && world_is_stopped()) method_revise(code->method);
    code->is_watched = choose != NULL;
    pthread_mutex_unlock(&binding_lock);
}

bool is_bound_in_pair(const Code *code, const Instruction *ip) {
    return pair_at(code, instruction_number(code, ip)) != NULL;
}
