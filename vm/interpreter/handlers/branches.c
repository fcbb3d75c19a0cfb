// A handler for each operation of branches.h, and the switches.
#include "vm/interpreter/handlers/branches.h"

HANDLER_OF(goto)

#define BRANCH_HANDLER(condition, test, comparison) static HANDLER_OF(comparison##_##condition)
#define BRANCH_HANDLERS(comparison) CONDITIONS(BRANCH_HANDLER, comparison)
COMPARISONS(BRANCH_HANDLERS)

#define BRANCH_CELL(condition, test, comparison) [IF_##condition] = op_##comparison##_##condition,
#define BRANCH_ROW(comparison) [comparison] = {CONDITIONS(BRANCH_CELL, comparison)},
Handler *const branch_handlers[COMPARISON_COUNT][CONDITION_COUNT] = {COMPARISONS(BRANCH_ROW)};

// The keys are consecutive, from y on.
HANDLER(op_table_switch) {
    const SwitchEntry *entries = ip->table;
    uint64_t index = (uint64_t)(slots[ip->b].i - ip->y);
    TAKE_BRANCH(entries[MIN(index, (uint64_t)ip->x)].target);
}

HANDLER(op_lookup_switch) {
    const SwitchEntry *entries = ip->table;
    int64_t key = slots[ip->b].i;
    for (int32_t low = 0, high = ip->x; low < high;) {
        int32_t middle = (low + high) / 2;
        if (entries[middle].key == key) TAKE_BRANCH(entries[middle].target);
        if (entries[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    TAKE_BRANCH(entries[ip->x].target);
}
