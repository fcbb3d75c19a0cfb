// A symbol is a C string that exists once, so two symbols are equal exactly when they are the same pointer.
// Names and descriptors are symbols. They are in modified UTF-8, which has no zero byte. Any thread may intern.
#pragma once

#include "support/base.h"

typedef const char *Symbol;

Symbol symbol_intern(const char *bytes, size_t length) __attribute__((returns_nonnull));

static inline Symbol symbol_of(const char *text) { return symbol_intern(text, strlen(text)); }

// The symbol for a string literal, interned once for each place that names it.
#define SYMBOL(literal)                                                                   \
    ({                                                                                    \
        static Symbol cached_;                                                            \
        Symbol symbol_ = LOAD_ACQUIRE(&cached_);                                          \
        if (UNLIKELY(!symbol_)) STORE_RELEASE(&cached_, symbol_ = symbol_of("" literal)); \
        symbol_;                                                                          \
    })
