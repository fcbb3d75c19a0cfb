// The part of the story that only reference counting has: the counts, and what they free, keep and leak.
/* global agree, idsOf */
/* exported tellCounts, cardsLeakedByCounting */
"use strict";

/**
 * What a counting pause cannot free, although only weak references or a finalizer's lead to it: the objects that lie on
 * a cycle or behind one.
 * @param {Storyteller} teller
 */
function cardsLeakedByCounting(teller) {
    if (teller.moment.name !== "Pause Count") return [];
    const edges = teller.scene.edges.filter(({strength}) => strength === "strong");
    // Release what nothing refers to, as the collector does, until only the cycles are left.
    const held = new Set(idsOf(teller.cardsWhere(({state}) => state !== "strong" && state !== "soft")));
    for (let size = Infinity; held.size < size;) {
        size = held.size;
        for (const id of held) {
            if (!edges.some(({from, to}) => to === id && held.has(from))) held.delete(id);
        }
    }
    // A finalizer that does run may still use all that its object leads to.
    const needed = new Set(idsOf(teller.cardsWhere(({id, state}) => state === "final" && !held.has(id))));
    for (const id of needed) edges.forEach(({from, to}) => from === id && needed.add(to));
    return teller.cardsWhere(({id}) => held.has(id) && !needed.has(id));
}

/**
 * Releasing has ended. Each object whose count is zero is now dead, or is kept for a reason that no count shows.
 * @param {Storyteller} teller
 * @param {Card[]} lowered With their new counts, which each gets in the step that is about it.
 */
function tellReleases(teller, lowered) {
    const end = teller.run.moments.slice(teller.index).find(({kind}) => kind === "pause-end");
    if (!end) return;
    const isDead = (/** @type {Card} */ {id}) => end.frees.includes(id);
    /** @type {(cards: Card[], singular: string, plural: string) => void} */
    const tell = (cards, singular, plural) => {
        if (cards.length === 0) return;
        cards.forEach(card => teller.change(card, {}));
        teller.tell(`${teller.namesOf(cards)} ${agree(cards, singular, plural)}.`, idsOf(cards), true);
    };
    tell(teller.cardsWhere(card => card.count === 0 && isDead(card)),
        "has the count 0 and no root, so it is released", "have the count 0 and no root, so they are released");
    tell(lowered.filter(isDead),
        "then falls to the count 0, and is released too", "then fall to the count 0, and are released too");
    tell(lowered.filter(card => !isDead(card)),
        "loses what released objects added to its count", "lose what released objects added to their counts");
    for (const [state, keeper] of [["strong", "a root"], ["soft", "a soft reference"], ["final", "a finalizer"]]) {
        tell(teller.cardsWhere(card => card.count === 0 && card.state === state && !isDead(card)),
            `has the count 0, but ${keeper} keeps it`, `have the count 0, but ${keeper} keeps each`);
    }
}

/** @param {Storyteller} teller */
function tellCounts(teller) {
    const {counts} = teller.moment, phase = teller.run.moments[teller.index - 1].name;
    if (counts.length === 0) return;
    const changes = counts.flatMap(({id, count}) =>
        teller.cardsOf([id]).filter(card => card.count !== count).map(card => ({...card, count})));
    if (/Release/.test(phase)) return tellReleases(teller, changes);
    if (changes.length === 0) return;
    changes.forEach(card => teller.change(card, {}));
    teller.tell(`${teller.namesOf(changes)} ${agree(changes, "has a new count", "have new counts")}. A count is the ` +
        "number of fields and array elements that refer to an object; local variables are left out.",
    idsOf(changes), true);
}
