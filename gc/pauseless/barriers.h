// The colours of the pauseless collector's references, and the slow path of its load barrier.
//
//      63                              8 7     4 3      2 1       0
//     +---------------------------------+-------+--------+---------+
//     |             address             |   0   | unseen | remapped|
//     +---------------------------------+-------+--------+---------+
//
//   remapped  One bit is good and the other bad, as in ZGC. They swap when a relocation starts, and bad means that the
//             object may have moved.
//   unseen    A store sets both. While a marking starts, one of them is bad: a load then logs the object, and clears
//             that bit in the slot. This is the "not marked through" bit of Azul's collector. Cycles take the two in
//             turn, so the marking in between can set each again.
//
// ZGC changes what loads accept and what stores write in the same pause. With no pause these are separate steps, and a
// round of handshakes lies between them.
#pragma once

#include "gc/trace/relocation.h"

// Fills in the slow paths for loads.
void colours_initialize(const RelocationSet *relocation);

// They bracket the start of a marking, during which every reference that the program loads is logged.
void colours_start_logging_loads(void);
void colours_stop_logging_loads(void);

// The two steps of a swap. In between, stores write a bad colour: the address may be one that no barrier has seen.
void colours_swap_for_loads(void);
void colours_swap_for_stores(void);

// A load that brings all of the slot's colours up to date, as a marking must.
Object *colours_refresh(HeapSlot *slot);

// Where the object that a slot refers to is now. It changes nothing.
Object *colours_resolve(bool narrow, const HeapSlot *slot);
