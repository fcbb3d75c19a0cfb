// A region can be collected on its own only if the references into it are known. Its remembered set lists the cards,
// elsewhere in old memory, that may hold one. Keeping that costs time, so it is only kept where it will be needed:
//
//   - Young regions share one: the dirty cards. A card stays dirty for as long as it refers to a young object.
//   - The old regions that a marking has chosen for mixed collections are put in groups, to be collected together.
//     Each card has a word, with a bit for each group that it refers to.
//   - A humongous object has a short list of cards. If that overflows, only a marking can free the object.
//
// The write barrier only dirties a card. The next pause reads it, and enters what it finds in the other sets.
#pragma once

#include "gc/g1/g1_heap.h"

enum { MOST_GROUPS = 32 };

// A bit for each group.
typedef uint32_t GroupSet;

void remembered_sets_initialize(void);

// As Evacuator.remember. Any worker may call it.
void remembered_sets_add(HeapSlot *slot, Object *target);

bool remembered_sets_contain(HeapSlot *slot, Object *target);

// How many cards a group's set has.
size_t remembered_sets_group_size(int group);

// These dirty the cards of sets, so that the pause reads them, and empty the sets.
void remembered_sets_merge_groups(GroupSet groups);
void remembered_sets_merge_humongous(Region *region);

static inline bool remembered_set_is_kept(const Region *region) {
    return areas_get(&g1_heap.areas, region->space.start) & AREA_REMEMBERED;
}

// Empties the groups' sets.
void remembered_sets_clear_groups(void);
