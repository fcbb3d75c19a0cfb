#include "lab/gate.h"

#include <math.h>
#include <stdio.h>

#include "support/printable.h"
#include "support/spelling.h"

// A sign stands before those that start it.
static const struct Relation {
    const char *sign;
    bool if_less, if_equal, if_greater;
} relations[] = {{">=", false, true, true}, {"<=", true, true, false}, {"==", false, true, false},
                 {"!=", true, false, true}, {">", false, false, true}, {"<", true, false, false},
                 {"=", false, true, false}};

static const char *skip_blanks(const char *at) { return at + strspn(at, " \t"); }

static char *known_key(const char *start, size_t length, json_t *figures) {
    AUTO_FREE char *typed = text_format("%.*s", (int)length, start);
    Spelling spelling = {.typed = typed};
    const char *longer = NULL; // The first key that starts with what was typed.
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at)) {
        const char *key = json_object_iter_key(at);
        spelling_offer(&spelling, key);
        if (!longer && text_starts_with(key, typed)) longer = key;
    }
    if (spelling.distance > 0)
        fail("--fail-if: %s is no numeric key of --json. The nearest is %s", printable_text(typed),
             longer ? longer : spelling.nearest);
    return text_format("%s", spelling.nearest);
}

void gate_add(Gate *gate, const char *text, json_t *figures) {
    Condition condition = {.text = printable_text(text)};
    const char *key = skip_blanks(text);
    size_t length = strcspn(key, "<>=! \t");
    const char *at = skip_blanks(key + length);
    for (size_t i = 0; i < COUNT_OF(relations) && !condition.relation; i++) {
        if (text_starts_with(at, relations[i].sign)) condition.relation = &relations[i];
    }
    if (length == 0 || !condition.relation)
        fail("--fail-if needs a test such as 'max_ms>50', in quotes for the shell, not %s", condition.text);
    at += strlen(condition.relation->sign);
    char *end;
    condition.limit = strtod(at, &end);
    if (end == at || *skip_blanks(end) || !isfinite(condition.limit))
        fail("--fail-if: %s must end in a number such as 50 or 0.5, with no comma or unit", condition.text);
    condition.key = known_key(key, length, figures);
    VECTOR_PUSH(gate, condition);
}

static bool holds(const Condition *condition, double value) {
    const struct Relation *relation = condition->relation;
    return value < condition->limit   ? relation->if_less
           : value > condition->limit ? relation->if_greater
                                      : relation->if_equal;
}

bool gate_passes(const Gate *gate, const char *name, const json_t *row) {
    bool passes = true;
    for (size_t i = 0; i < gate->count; i++) {
        const Condition *condition = &gate->items[i];
        const json_t *figure = json_object_get(row, condition->key);
        double value = json_is_true(figure) ? 1 : json_number_value(figure);
        if (!figure || json_is_null(figure))
            fprintf(stderr, "Failed: %s: %s is not known, so %s cannot be ruled out\n", name, condition->key,
                    condition->text);
        else if (holds(condition, value))
            fprintf(stderr, "Failed: %s: %s is %.15g, so %s holds\n", name, condition->key, value, condition->text);
        else
            continue;
        passes = false;
    }
    return passes;
}
