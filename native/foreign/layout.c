#include "native/foreign/layout.h"

#include "vm/objects/objects.h"

// The values of VMStorage.type. A placeholder's index counts from WORD_FUNCTION.
enum { STORAGE_INTEGER, STORAGE_VECTOR, STORAGE_STACK = 3, STORAGE_PLACEHOLDER };

// One integer register carries no parameter. It tells a variadic function how many vector registers do, and c_call sets
// it by itself.
static unsigned word_of(CSignature *signature, Handle storage) {
    unsigned index = (unsigned)field_get_int(storage, "indexOrOffset");
    int64_t type = field_get_int(storage, "type");
    if (type == STORAGE_PLACEHOLDER) return WORD_FUNCTION + index;
    if (type == STORAGE_STACK) return c_signature_add_stack(signature, index);
    unsigned word = c_signature_add_register(signature, type == STORAGE_VECTOR, index);
    return word == C_MOST_WORDS ? WORD_UNUSED : word;
}

// The offset behind a heap segment's array has no storage of its own.
static void read_parameters(Thread *thread, Layout *layout, Symbol descriptor, Handle storages) {
    int32_t position = 0;
    uint16_t slot = 0;
    FOR_EACH_PARAMETER(at, descriptor) {
        Handle storage = array_get(thread, storages, position++);
        if (storage) {
            uint16_t word = (uint16_t)word_of(&layout->signature, storage);
            layout->parameters[layout->parameter_count++] = (NativeParameter){slot, word, descriptor_type(at)};
        }
        slot += type_slots(*at);
    }
}

// In the buffer, each register takes its full size.
static void read_results(Thread *thread, Layout *layout, Handle storages) {
    enum { VECTOR_REGISTER_SIZE = 16 };
    int32_t count = array_length(handle_get(storages));
    bool is_vector[2] = {false, false};
    assert(count <= 2);
    for (int32_t i = 0; i < count; i++)
        is_vector[i] = field_get_int(array_get(thread, storages, i), "type") == STORAGE_VECTOR;
    bool are_alike = count == 2 && is_vector[0] == is_vector[1];
    if (are_alike) layout->signature.result_registers = is_vector[0] ? C_TWO_VECTORS : C_TWO_INTEGERS;
    layout->result.has_buffer = count == 2;
    for (int32_t i = 0; i < count; i++)
        layout->result.registers[i].word = (uint8_t)(are_alike ? (unsigned)i : c_result_word(is_vector[i]));
    layout->result.registers[1].offset = is_vector[0] ? VECTOR_REGISTER_SIZE : sizeof(CWord);
}

void layout_read(Thread *thread, Layout *layout, Symbol descriptor, Handle parameters, Handle results) {
    HANDLE_SCOPE(thread);
    *layout = (Layout){.result.type = descriptor_type(descriptor_result(descriptor))};
    read_parameters(thread, layout, descriptor, parameters);
    read_results(thread, layout, results);
    c_signature_finish(&layout->signature, layout->types);
}
