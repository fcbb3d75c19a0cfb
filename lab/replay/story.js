// Tells what happens to the program's objects, as steps that each have a sentence and a whole picture.
//
// A scene lasts from one census to the next, and has one set of roots and references. An object keeps its slot in its
// space until it moves, so holes stay open until something fills them.
/* global PartCursor, agree, chapterName, counted, eventSentence, listed, momentTitle */
/* global cardsLeakedByCounting, tellCounts */
/* exported tellStory, idsOf, shortClassName, variableName */
"use strict";

/**
 * @typedef {HeapObject & {part: number, slot: number, isGarbage: boolean, isMarked: boolean, isFreed: boolean,
 *     isCleared?: boolean, count?: number}} Card
 * @typedef {{slots: number, role: string, isTarget: boolean}} Lane
 * @typedef {{roots: Root[], edges: Edge[], lanes: Map<number, Lane>, firstCards: Card[]}} Scene
 * @typedef {Step & {scene: Scene, cards: Card[], ghosts: Card[], lit: (number|Edge|Root)[],
 *     isUnderWay: boolean}} Picture
 *     `lit` has the ids, references and roots that the sentence is about.
 */

/** @param {string} name */
const shortClassName = name => name.replace(/\$\$Lambda.*/, " lambda").replace(/^.*\./, "").replace(/^.*\$(?=\D)/, "");

/** @param {Root} root */
const variableName = ({name}) => name.replace(/^local /, "");

/** @param {Root} root */
const rootName = root => (root.name === "an operand" ? root.name : `the root ${variableName(root)}`);

/** @param {string} space */
const isYoung = space => ["eden", "survivor", "young"].includes(space);

/** @param {{id: number}[]} objects */
const idsOf = objects => objects.map(({id}) => id);

class Storyteller {
    /** @param {Run} run */
    constructor(run) {
        this.run = run;
        this.cursor = new PartCursor(run);
        this.index = 0;
        /** @type {Picture[]} */
        this.steps = [];
        /** @type {Map<number, Card>} */
        this.cards = new Map();
        /** @type {Card[]} */
        this.ghosts = [];
        /** @type {Scene} */
        this.scene = {roots: [], edges: [], lanes: new Map(), firstCards: []};
        /** @type {Set<number>} Those that the collector has come to in this scene. */
        this.reached = new Set();
        /** @type {?Moment} The start of a concurrent collection, which is told after its census. */
        this.opening = null;
        this.chapter = "";
    }

    get moment() { return this.run.moments[this.index]; }

    /**
     * @param {string} sentence
     * @param {Picture["lit"]} lit
     * @param {boolean} isUnderWay
     */
    tell(sentence, lit = [], isUnderWay = false) {
        const {index: moment, scene, ghosts, chapter} = this, cards = [...this.cards.values()];
        const previous = this.run.moments[moment - 1];
        const isInPrevious = isUnderWay && previous && !this.moment.kind.endsWith("-end");
        const title = momentTitle(isInPrevious ? previous : this.moment);
        this.steps.push({moment, title, sentence, chapter, scene, cards, ghosts, lit, isUnderWay});
        this.chapter = "";
    }

    // ---- Cards ----

    /** @param {number[]} ids */
    cardsOf(ids) {
        return ids.flatMap(id => this.cards.get(id) || []);
    }

    /** @param {(card: Card) => boolean} test */
    cardsWhere(test) {
        return [...this.cards.values()].filter(test);
    }

    /**
     * @param {Card} card
     * @param {Partial<Card>} changes
     */
    change(card, changes) {
        this.cards.set(card.id, {...card, ...changes});
    }

    /** @param {Card} card It takes the first free slot behind its neighbour in memory. */
    place(card) {
        const parts = this.cursor.at(this.index);
        const part = Math.max(parts.filter(({start}) => start <= card.address).length - 1, 0);
        const others = this.cardsWhere(other => other.part === part && other.id !== card.id);
        let slot = 1 + Math.max(-1, ...others.filter(other => other.address < card.address).map(other => other.slot));
        while (others.some(other => other.slot === slot)) slot++;
        this.change(card, {part, slot});
        return {...card, part, slot};
    }

    /**
     * @param {Card} card
     * @param {boolean} isTarget
     */
    makeRoom({part, slot, space}, isTarget) {
        const lane = this.scene.lanes.get(part) || {slots: 0, role: space, isTarget};
        this.scene.lanes.set(part, {...lane, slots: Math.max(lane.slots, slot + 1)});
    }

    /** @param {Card} card */
    liesBelowTop({part, address}) {
        const {start, extent} = this.cursor.at(this.index)[part] || {start: 0, extent: 0};
        return address < start + extent;
    }

    /** @param {Card} card */
    nameOf({id, className, label}) {
        const isTelling = label.startsWith("\"") && this.cardsWhere(other => other.label === label).length === 1;
        return `${shortClassName(className)} ${isTelling ? `“${label.slice(1, -1)}”` : `#${id}`}`;
    }

    /** @param {Card[]} cards */
    namesOf(cards) {
        return listed(cards.map(card => this.nameOf(card)));
    }

    // ---- A census ----

    /** @param {Census} census */
    startScene(census) {
        const known = this.cards, ids = new Set(idsOf(census.objects));
        const unchanged = new Set(census.objects.filter(({state}) => state === "still-dead").map(({id}) => id));
        const edges = [...census.edges, ...this.scene.edges.filter(({from}) => unchanged.has(from))];
        this.scene = {roots: census.roots, edges, lanes: new Map(), firstCards: []};
        this.cards = new Map([...known].filter(([id]) => ids.has(id)));
        this.ghosts = [];
        this.reached.clear();
        for (const object of [...census.objects].sort((a, b) => a.address - b.address)) {
            const card = known.get(object.id), isGarbage = object.state === "still-dead";
            if (card) this.change(card, {...object, isGarbage});
            else this.place({...object, part: 0, slot: 0, isGarbage, isMarked: false, isFreed: false});
        }
        this.scene.firstCards = [...this.cards.values()];
        this.scene.firstCards.forEach(card => this.makeRoom(card, false));
        return this.cardsWhere(card => !known.has(card.id));
    }

    tellRoots() {
        const {roots} = this.scene;
        if (roots.length === 0) return this.tell("No variable of the program holds an object, so it has no roots.");
        const slots = roots.filter(({name}) => name.startsWith("slot "));
        const usable = roots.filter(root => !slots.includes(root));
        const names = usable.map(root => (root.kind === "static" ? `static ${root.name}` : variableName(root)));
        if (usable.length > 0) {
            this.tell(`${slots.length > 0 ? "Among the" : "The"} roots are the variables that the program can still ` +
                `use: ${listed(names)}.`, usable);
        }
        if (slots.length > 0) this.tellSlots(slots);
    }

    // A recording does not say why a slot has no name. If any variable has one, javac had its -g.
    /** @param {Root[]} slots */
    tellSlots(slots) {
        const hasNames = this.run.moments.some(({census}) => census && census.roots.some(r => /^local /.test(r.name)));
        const which = `${listed(slots.map(variableName)).replace("s", "S")} ${agree(slots, "is a root", "are roots")}`;
        this.tell(`${which} with no name${hasNames ? " here" : " (javac -g gives names)"}. The JVM knows no scopes: ` +
            "a variable that is out of scope, or a finished loop's iterator, stays a root until its slot is " +
            "overwritten or its method returns.", slots);
    }

    tellGarbage() {
        const dead = this.cardsWhere(card => card.state === "dead");
        if (dead.length === 0) return;
        dead.forEach(card => this.change(card, {isGarbage: true}));
        this.tell(`No root leads to ${this.namesOf(dead)}, so ${agree(dead, "it is", "they are")} garbage` +
            `${this.moment.kind === "exit" ? " now" : ", though the collector does not know that"}.`, idsOf(dead));
    }

    // The first objects behind references of a strength. The picture may lack the reference.
    /** @param {string} strength */
    tellHeldBy(strength) {
        const behind = this.cardsWhere(card => card.state === strength), inside = new Set(idsOf(behind));
        const edges = this.scene.edges.filter(edge => edge.strength === strength && inside.has(edge.to));
        const cards = behind.filter(({id}) => edges.some(({to}) => to === id) ||
            !this.scene.edges.some(({from, to}) => to === id && from !== id && inside.has(from)));
        if (cards.length === 0) return;
        const effect = strength === "soft" ? "keeps it only while memory lasts" : "does not keep it alive";
        const names = `${agree(cards, "", "each of ")}${this.namesOf(cards)}`;
        this.tell(`Nothing stronger than a ${strength} reference leads to ${names}, and that ${effect}.`,
            [...edges, ...idsOf(cards)]);
    }

    // Objects that are no garbage, and that no chain of strong references in the picture explains.
    tellHeldOtherwise() {
        ["soft", "weak", "phantom"].forEach(strength => this.tellHeldBy(strength));
        const leaked = cardsLeakedByCounting(this).filter(card => card.state === "final");
        const waiting = this.cardsWhere(card => card.state === "final" && !leaked.includes(card));
        if (waiting.length > 0) {
            this.tell(`Only a finalizer that has yet to run keeps ${this.namesOf(waiting)} alive.`, idsOf(waiting));
        }
        if (leaked.length > 0) {
            this.tell(`No root leads to ${this.namesOf(leaked)}, but a cycle keeps ` +
                `${agree(leaked, "its count", "their counts")} above zero, so counting starts no finalizer there.`,
            idsOf(leaked));
        }
        const shown = new Set(this.scene.roots.map(({to}) => to));
        const strong = this.scene.edges.filter(({strength}) => strength === "strong");
        for (const id of shown) strong.forEach(({from, to}) => from === id && shown.add(to));
        const hidden = this.cardsWhere(card => card.state === "strong" && !shown.has(card.id));
        if (hidden.length === 0) return;
        this.tell(`No variable of the program holds ${this.namesOf(hidden)} in this picture, but the JDK or the JVM ` +
            "does.", idsOf(hidden));
    }

    tellRemembered() {
        const crossing = this.scene.edges.filter(edge => {
            const [from, to] = this.cardsOf([edge.from, edge.to]);
            return to && !isYoung(from.space) && isYoung(to.space);
        });
        if (crossing.length === 0) return;
        const [from, to] = this.cardsOf([crossing[0].from, crossing[0].to]);
        this.tell(`The old ${this.nameOf(from)} refers to the young ${this.nameOf(to)}, and a young collection takes ` +
            "each such reference for a root: the write barrier is there to remember them.", crossing);
    }

    /** @param {Census} census */
    tellCensus(census) {
        const {moment, opening} = this, fresh = this.startScene(census);
        const starts = moment.kind.includes("pause") && !/Remark|Cleanup/.test(moment.name);
        if (opening || moment.kind !== "brief-pause") this.chapter = chapterName(opening || moment);
        this.opening = null;
        if (fresh.length > 0) {
            const more = census.undrawn ? "; of a loop's, only the first few and the kept ones are drawn" : "";
            this.tell(`The program has run, and has ${counted(fresh.length, "new object")}${more}.`, idsOf(fresh));
        }
        if (opening) this.tell(eventSentence(opening));
        this.tell(eventSentence(moment));
        if (starts) this.tellRoots();
        this.tellGarbage();
        if (starts) this.tellHeldOtherwise();
        if (/^y: |Pause Young/i.test(moment.name)) this.tellRemembered();
    }

    // ---- What the collector does ----

    /**
     * Something that refers to the object, and that the collector has come to already or takes for a root.
     * @param {Card} card
     * @returns {{lit: Picture["lit"], words: string}}
     */
    leadTo(card) {
        const root = this.scene.roots.find(({to}) => to === card.id);
        const holds = this.scene.edges
            .filter(({to, strength}) => to === card.id && ["strong", card.state].includes(strength))
            .sort((a, b) => Number(a.strength !== "strong") - Number(b.strength !== "strong"));
        const edge = holds.find(({from}) => this.reached.has(from)) ||
            holds.find(({from}) => isYoung(card.space) && this.cardsOf([from]).some(({space}) => !isYoung(space)));
        const holder = edge && this.cards.get(edge.from);
        this.reached.add(card.id);
        if (root) return {lit: [card.id, root], words: `, which ${rootName(root)} holds`};
        if (!edge || !holder) return {lit: [card.id], words: card.state === "final" ? " for a finalizer's sake" : ""};
        const isOverruled = edge.strength !== "strong" && /^y: /i.test(this.run.moments[this.index - 1].name);
        const remark = isOverruled ? ": to ZGC's young collections, every reference is strong" : "";
        return {lit: [card.id, edge], words: `, which ${this.nameOf(holder)} holds in ${edge.field}${remark}`};
    }

    // This comes before anything is kept for a finalizer, and is told once.
    tellClears() {
        const references = this.cardsOf(this.moment.clears).filter(card => !card.isCleared), ids = idsOf(references);
        if (references.length === 0) return;
        const targets = this.scene.edges.filter(({from, strength}) => strength !== "strong" && ids.includes(from));
        const referents = this.cardsOf([...new Set(targets.map(({to}) => to))]);
        const whose = referents.length > 0 ? `, so the program can no longer get at ${this.namesOf(referents)}` : "";
        references.forEach(card => this.change(card, {isCleared: true}));
        this.tell(`The collector clears ${this.namesOf(references)}${whose}.`, [...ids, ...idsOf(referents)], true);
    }

    /** @param {Card} card */
    tellMark(card) {
        if (card.state === "final") this.tellClears();
        const {lit, words} = this.leadTo(card);
        this.change(card, {isMarked: true});
        this.tell(`The collector marks ${this.nameOf(card)}${words}.`, lit, true);
    }

    /**
     * @param {Card} from
     * @param {Card} to
     * @param {string} way
     */
    moveSentence(from, to, way) {
        const name = this.nameOf(from), {threshold} = this.moment;
        const where = this.run.regionSize ? `region ${to.part}` : `“${to.space}”`;
        if (way === "slide") {
            if (from.space !== to.space) return `${name} slides out of “${from.space}” into “${to.space}”.`;
            if (from.part !== to.part) return `${name} slides down from region ${from.part} into region ${to.part}.`;
            return `${name} slides ${counted(from.address - to.address, "byte")} down, over what was garbage.`;
        }
        const subject = from.isGarbage ? `Although it is garbage, ${name}` : name;
        if (isYoung(from.space) && to.space === "old") {
            const reason = from.space === "young" ? "" : from.age >= threshold
                ? ` has reached the tenuring threshold of ${threshold}, so it` : " finds no room as a survivor, so it";
            return `${subject}${reason} is promoted: copied to the old generation.`;
        }
        if (to.age <= from.age) return `${subject} is copied to ${where}, and leaves its new address behind.`;
        const place = to.space === "survivor" ? `a survivor ${this.run.regionSize ? "region" : "space"}` : where;
        return `${subject} is copied to ${place}, and its age goes up to ${to.age}.`;
    }

    /** @param {Move} move */
    tellMove({id, way, address, space, age}) {
        for (const from of this.cardsOf([id])) {
            if (from.state === "final") this.tellClears();
            const {lit} = this.leadTo(from), to = this.place({...from, address, space, age, isMarked: false});
            this.makeRoom(to, true);
            if (way === "copy") this.ghosts = [...this.ghosts, from];
            this.tell(this.moveSentence(from, to, way), way === "copy" ? lit : [id], true);
        }
    }

    /** @param {Move[]} stays */
    tellStays(stays) {
        stays.forEach(({id, space, age}) => this.cardsOf([id]).forEach(card => this.change(card, {space, age})));
        for (const isAging of [true, false]) {
            const cards = this.cardsOf(stays.filter(({space}) => isYoung(space) === isAging).map(({id}) => id));
            if (cards.length === 0) continue;
            const fate = isAging ? "grows older" : `now counts as ${cards[0].space}`;
            this.tell(`${this.namesOf(cards)} ${agree(cards, "does", "do")} not move: the region itself ${fate}.`,
                idsOf(cards), true);
        }
    }

    /**
     * @param {Card[]} dead
     * @param {boolean} isCompacting
     */
    fateOf(dead, isCompacting) {
        const [are, were, their] = agree(dead, "is was its", "are were their").split(" ");
        const phase = this.run.moments[this.index - 1].name;
        if (isCompacting) return `${were} not marked, so live objects may take ${their} place`;
        if (/Scrub/.test(phase)) return `${were} not marked, and ${are} overwritten with a filler`;
        if (/Sweep/.test(phase) || (!this.run.regionSize && this.liesBelowTop(dead[0]))) {
            return `${are} swept, which leaves a hole`;
        }
        if (dead.every(({space}) => space === "humongous")) return `${are} not reached, so ${their} regions are freed`;
        return `${were} left behind, so ${their} memory is free again`;
    }

    /** @param {boolean} isCompacting */
    tellLosses(isCompacting) {
        this.tellClears();
        const dead = this.cardsOf(this.moment.frees), ids = idsOf(dead);
        if (dead.length === 0) return;
        const fate = this.fateOf(dead, isCompacting);
        dead.forEach(card => this.change(card, {isFreed: true, isGarbage: true, isMarked: false}));
        this.tell(`${this.namesOf(dead)} ${fate}.`, ids, true);
        ids.forEach(id => this.cards.delete(id));
    }

    tellChanges() {
        const {marks, unmarks, moves} = this.moment;
        const isCompacting = moves.some(({way}) => way === "slide") ||
            /Move objects|Compact/.test(this.run.moments[this.index - 1].name);
        tellCounts(this);
        this.cardsOf(marks).forEach(card => this.tellMark(card));
        if (isCompacting) this.tellLosses(true);
        moves.filter(({way}) => way !== "stay").forEach(move => this.tellMove(move));
        this.tellStays(moves.filter(({way}) => way === "stay"));
        if (!isCompacting) this.tellLosses(false);
        this.cardsOf(unmarks).forEach(card => this.change(card, {isMarked: false}));
        this.ghosts = this.ghosts.filter(ghost => this.liesBelowTop(ghost));
    }

    tellLeftovers() {
        const {name} = this.moment;
        cardsLeakedByCounting(this).forEach(card => this.change(card, {isGarbage: true}));
        const left = this.cardsWhere(card => card.isGarbage);
        if (left.length === 0 || /Initial Mark|Remark|Cleanup/.test(name)) return;
        const isLeftOld = /Young|Minor/.test(name) && left.every(card => !isYoung(card.space));
        const reason = isLeftOld ? "a young collection does not trace the old generation"
            : name === "Pause Count" ? "references from other garbage count too, which is how a cycle leaks"
                : "this collection has not freed that memory";
        const fate = agree(left, "is garbage and remains", "are garbage and remain");
        this.tell(`${this.namesOf(left)} ${fate}: ${reason}.`, idsOf(left));
    }

    // A concurrent phase gets a step only if it does something to these objects.
    tellEvent() {
        const {moment} = this, next = this.run.moments[this.index + 1];
        const hasEffect = next && [next.marks, next.moves, next.frees, next.clears].some(({length}) => length > 0);
        if (moment.kind === "concurrent" && !hasEffect && !/update references/.test(moment.name)) return;
        if (["concurrent-end", "sample", "stall", "collection"].includes(moment.kind)) return;
        if (moment.kind.endsWith("-end")) this.tellLeftovers();
        this.tell(eventSentence(moment));
    }
}

/** @param {Run} run */
function tellStory(run) {
    const teller = new Storyteller(run);
    for (const [index, moment] of run.moments.entries()) {
        const hasBegun = teller.steps.length > 0;
        teller.index = index;
        if (hasBegun) teller.tellChanges();
        if (moment.objectsEnd) break;
        if (moment.kind === "collection") teller.opening = moment;
        if (moment.census) teller.tellCensus(moment.census);
        else if (hasBegun) teller.tellEvent();
    }
    return teller.steps;
}
