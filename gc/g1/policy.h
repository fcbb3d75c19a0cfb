// G1's decisions: how large eden may get, when to mark, and which old regions to collect.
//
// A pause costs a fixed time, plus so much for each card read and each byte copied. The policy measures those costs and
// the survival rate in every pause, and gives eden as many regions as the predicted pause allows.
#pragma once

#include "gc/g1/remembered_sets.h"

typedef enum { YOUNG_NORMAL, YOUNG_CONCURRENT_START, YOUNG_PREPARE_MIXED, YOUNG_MIXED } YoungKind;

// What a young pause did. Times are in nanoseconds.
typedef struct {
    int64_t start, card_time, copy_time;
    size_t young_bytes, eden_regions; // Of the collection set.
    size_t group_cards;               // The cards that came from remembered sets.
    const Evacuator *work;
} PauseRecord;

void policy_initialize(const GcOptions *options);

size_t policy_eden_target(void);
size_t policy_survivor_limit(void);

// How many regions the survivors of the young ones may come to fill.
size_t policy_regions_for_copies(void);

// Whether old memory, with this many regions more, calls for a marking cycle, and one can start.
bool policy_wants_marking(size_t more_regions);
void policy_count_humongous(size_t count);

// `marking_requested` asks for a cycle whatever the occupancy.
YoungKind policy_choose_young_kind(bool marking_requested);

// The groups for a mixed pause to collect.
GroupSet policy_take_groups(void);

void policy_record_young(YoungKind kind, const PauseRecord *record);

// At the remark, once each old region's live bytes are known: puts those with most garbage in groups.
// Returns whether there are any.
bool policy_choose_candidates(void);

void policy_record_cleanup(GcCause cause);
void policy_record_full(GcCause cause);

// The earliest time for the next pause, by GCPauseIntervalMillis.
int64_t policy_next_pause_time(void);
