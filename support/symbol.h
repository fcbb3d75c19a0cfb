// A symbol is a C string that exists once, so two symbols are equal exactly when they are the same pointer.
// Names and descriptors are symbols. They are in modified UTF-8, which has no zero byte. Any thread may intern.
//
// Names would pile up in a program that generates and drops classes, so a symbol counts its holders and is freed with
// the last. Code that only uses a symbol for a while need not care: the SYMBOL_SCOPE around it is the holder. Code that
// stores one must keep it.
#pragma once

#include "support/map.h"

typedef const char *Symbol;

// The symbol lasts until the thread's innermost SYMBOL_SCOPE ends; for ever, if there is none.
Symbol symbol_intern(const char *bytes, size_t length) __attribute__((returns_nonnull));

// These make the caller a holder, until it calls symbol_release. The last two accept NULL.
Symbol symbol_intern_kept(const char *bytes, size_t length) __attribute__((returns_nonnull));
Symbol symbol_keep(Symbol symbol);
void symbol_release(Symbol symbol);

typedef struct SymbolScope {
    Map held;
    struct SymbolScope *outer;
} SymbolScope;

extern __thread SymbolScope *symbol_scope;

void symbol_scope_release(SymbolScope *scope);

static inline void symbol_scope_close(SymbolScope *scope) {
    symbol_scope = scope->outer;
    if (UNLIKELY(scope->held.count > 0)) symbol_scope_release(scope);
}

// Holds the symbols that this thread interns from here to the end of the block.
#define SYMBOL_SCOPE()                                                                                \
    SymbolScope symbol_scope_ __attribute__((cleanup(symbol_scope_close))) = {.outer = symbol_scope}; \
    symbol_scope = &symbol_scope_

static inline Symbol symbol_of(const char *text) { return symbol_intern(text, strlen(text)); }

// The symbol for a string literal, interned once for each place that names it, and kept.
#define SYMBOL(literal)                                                                                             \
    ({                                                                                                              \
        static Symbol cached_;                                                                                      \
        Symbol symbol_ = LOAD_ACQUIRE(&cached_);                                                                    \
        if (UNLIKELY(!symbol_)) STORE_RELEASE(&cached_, symbol_ = symbol_intern_kept("" literal, strlen(literal))); \
        symbol_;                                                                                                    \
    })
