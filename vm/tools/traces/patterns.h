// How a flag chooses methods or classes: by a list of patterns, such as "Main.sum,java.util.ArrayList.*".
#pragma once

#include "vm/objects/class.h"

// The best that a pattern has met.
typedef enum { MET_NOTHING, MET_NO_BYTECODE, MET_UNTRANSLATED, MET_SHOWN } Outcome;

typedef struct {
    const char *text, *glob;
    Outcome outcome;
} Pattern;

typedef VECTOR(Pattern) Patterns;

// `list` may be NULL.
void patterns_split(const char *list, bool names_methods, Patterns *patterns);

bool pattern_matches(const Pattern *pattern, const Method *method);

// `member` is a dot and a method's name, or empty.
bool pattern_matches_in(const Pattern *pattern, const Class *class, const char *member);
