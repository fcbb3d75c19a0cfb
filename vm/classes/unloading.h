// Freeing the classes and loaders that nothing reaches (JLS 12.7).
//
// A class lives as long as its mirror, and a loader as long as its object. So the collector needs no second kind of
// graph: whatever must outlive something else is made reachable from it by an ordinary reference in the heap.
//
//     instance  -> mirror of its class   the marker's one extra rule: see Shape.keeper
//     frame     -> mirror of its class   a root
//     throwable -> loaders of its trace  vm/stack/backtrace.c
//     mirror    -> loader, array class, component, and `constants`, which has the hidden classes that its code calls
//     loader    -> modules, and the classes that it has defined or been handed, except for weak hidden ones
//
// Every name in a class is resolved through its loader, so the last line covers supertypes and resolved constants.
// A few tables point at classes without keeping them. They are purged before the memory is freed.
#pragma once

#include "gc/host.h"

// `is_live` has the verdict of a complete trace.
void classes_unload(LivenessTest *is_live, void *context);
