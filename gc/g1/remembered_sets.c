#include "gc/g1/remembered_sets.h"

#include "gc/heap/memory.h"

static GroupSet *groups_of_card;
static size_t group_sizes[MOST_GROUPS];
static pthread_mutex_t humongous_lock = PTHREAD_MUTEX_INITIALIZER;

static GroupSet *groups_at(const void *address) {
    return &groups_of_card[(size_t)((const char *)address - regions->base) >> CARD_SHIFT];
}

static char *card_start(const HeapSlot *slot) { return (char *)align_down((uintptr_t)slot, CARD_SIZE); }

void remembered_sets_initialize(void) {
    groups_of_card = memory_reserve_side_table((regions->max_count << regions->shift >> CARD_SHIFT) * sizeof(GroupSet));
}

static bool lists_card(const Region *humongous, const char *card) {
    for (unsigned i = 0; i < g1_region(humongous)->card_count; i++)
        if (g1_region(humongous)->cards[i] == card) return true;
    return false;
}

static void add_for_humongous(Region *region, const char *card) {
    pthread_mutex_lock(&humongous_lock);
    if (g1_region(region)->card_count == MOST_HUMONGOUS_CARDS)
        region_set_flags(region, 0);
    else if (!lists_card(region, card))
        g1_region(region)->cards[g1_region(region)->card_count++] = (char *)card;
    pthread_mutex_unlock(&humongous_lock);
}

void remembered_sets_add(HeapSlot *slot, Object *target) {
    Region *region = region_of(regions, target);
    if (region->kind == REGION_HUMONGOUS) {
        STORE_RELAXED(&g1_region(region)->referenced, true);
        if (slot) add_for_humongous(region, card_start(slot));
        return;
    }
    // A holder in the same group is copied, and so read, in the same pause as its target.
    if (!slot || g1_region(region_of(regions, slot))->group == g1_region(region)->group) return;
    assert(g1_region(region)->group != NO_GROUP);
    GroupSet bit = (GroupSet)1 << g1_region(region)->group;
    if (!(LOAD_RELAXED(groups_at(slot)) & bit) && !(__atomic_fetch_or(groups_at(slot), bit, __ATOMIC_RELAXED) & bit))
        __atomic_add_fetch(&group_sizes[g1_region(region)->group], 1, __ATOMIC_RELAXED);
}

// A group's set is complete only once the cycle has rebuilt it.
bool remembered_sets_contain(HeapSlot *slot, Object *target) {
    const Region *region = region_of(regions, target), *holder = region_of(regions, slot);
    if (region->kind == REGION_HUMONGOUS) return lists_card(region, card_start(slot));
    return (char *)slot < g1_region(holder)->rebuild_end || g1_region(holder)->group == g1_region(region)->group ||
           *groups_at(slot) >> g1_region(region)->group & 1;
}

size_t remembered_sets_group_size(int group) { return group_sizes[group]; }

// A set may name a card whose region has been freed since. Only old memory's cards are read, so the others are dropped.
static void merge_card(char *card) {
    const Region *region = region_of(regions, card);
    if (region->kind >= REGION_OLD && card < region->space.top) *card_of(card) = CARD_DIRTY;
}

static void merge_groups_in_region(size_t index, void *context) {
    GroupSet groups = *(GroupSet *)context;
    const Space *space = &regions->all[index].space;
    for (char *card = space->start; card < space->end; card += CARD_SIZE) {
        if (LIKELY(!(*groups_at(card) & groups))) continue;
        *groups_at(card) &= ~groups;
        merge_card(card);
    }
}

void remembered_sets_merge_groups(GroupSet groups) {
    assert(gc_is_paused());
    if (!groups) return;
    g1_for_each_region(merge_groups_in_region, &groups);
    for (int group = 0; group < MOST_GROUPS; group++)
        if (groups >> group & 1) group_sizes[group] = 0;
}

void remembered_sets_merge_humongous(Region *region) {
    assert(gc_is_paused() && region->kind == REGION_HUMONGOUS);
    while (g1_region(region)->card_count > 0) merge_card(g1_region(region)->cards[--g1_region(region)->card_count]);
    g1_region(region)->referenced = false;
}

void remembered_sets_clear_groups(void) {
    memory_release((char *)groups_of_card, (char *)groups_at(regions_touched(regions).end));
    memset(group_sizes, 0, sizeof group_sizes);
}
