// Breaks the heap on purpose, and checks that the verifier names the fault.
#include <signal.h>

#include "tests/unit/gc/mock_host.h"

// Each starts with an old Node in roots[0] and a young byte[] in roots[1].

static void skip_the_barrier(void) { slot_write(slot_size() == 4, object_slot(roots[0], NODE_RIGHT), roots[1]); }

static Object *outdate(Object *object) {
    collect_young();
    return object;
}

static void keep_a_stale_root(void) { roots[2] = outdate(roots[1]); }
static void keep_a_stale_weak_root(void) { set_weak(outdate(roots[1])); }
static void point_into_an_object(void) { set_field(roots[0], NODE_LEFT, array_elements(roots[1])); }
static void overwrite_a_header(void) { roots[1]->header = 0x1234; }
static void leave_a_forwarding_bit(void) { roots[0]->header |= HEADER_FORWARDED; }
static void overwrite_a_length(void) { ((ArrayHeader *)roots[1])->length = INT32_MAX; }
static void free_a_class_in_use(void) { shape_free(object_shape(roots[0])); }

static const struct {
    void (*damage)(void);
    const char *message;
} faults[] = {
    {skip_the_barrier, "missed card: the field at offset 24 of the old Node 0x.* holds the young byte\\[\\] 0x"},
    {keep_a_stale_root, "stale root: the frame root at 0x.* is outside the used heap"},
    {keep_a_stale_weak_root, "stale root: the weak root"},
    {point_into_an_object, "bad reference: the field at offset 16 of Node 0x.* is not the start of an object"},
    {overwrite_a_header, "bad header 0x0000000000001234 in the object at 0x.* in eden.*names no class"},
    {leave_a_forwarding_bit, "bad header .* in the old generation.*marked as forwarded"},
    {overwrite_a_length, "bad header .*runs past the top"},
    {free_a_class_in_use, "bad header .*size is impossible"},
};

static void damage_and_collect(int index) {
    mock_start(mock_options_for("Serial", index % 2, 8 * MB));
    roots[0] = new_node(0);
    collect_full();
    roots[1] = new_bytes(64);
    faults[index / 2].damage();
    collect_young();
}

START_TEST(the_verifier_names_the_fault) {
    check_process(damage_and_collect, _i, 128 + SIGABRT, faults[_i / 2].message);
}
END_TEST

TCase *verifier_tests(void) {
    TCase *tests = tcase_create("verifier");
    tcase_add_loop_test(tests, the_verifier_names_the_fault, 0, 2 * COUNT_OF(faults));
    return tests;
}
