// Turns the lines of a recording into moments: each an event of the collector, with all that had changed by then.
/* exported readRun, PartCursor */
"use strict";

/**
 * @typedef {{index: number, name: string, start: number, size: number, extent: number, used: number, age: number,
 *     holes?: string}} Part
 * @typedef {{id: number, className: string, label: string, size: number, address: number, space: string, age: number,
 *     state: string}} HeapObject
 * @typedef {{from: number, to: number, field: string, strength: string}} Edge
 * @typedef {{to: number, kind: string, owner: string, name: string}} Root
 * @typedef {{objects: HeapObject[], edges: Edge[], roots: Root[], undrawn: number}} Census
 * @typedef {{id: number, way: string, address: number, space: string, age: number}} Move
 * @typedef {{parts: Part[], marks: number[], unmarks: number[], moves: Move[], frees: number[], clears: number[],
 *     counts: {id: number, count: number}[], census: ?Census, objectsEnd: string}} Changes
 * @typedef {Changes & {kind: string, time: number, gc: number, name: string, cause: string, duration: number,
 *     used: number, committed: number, note: string, threshold: number, filled: number, usedBefore: number,
 *     filledBefore: number}} Moment
 *     `threshold` is the one that its moves followed. `used` is the collector's own figure, and `filled` the bytes of
 *     the objects in all parts. Those "before" are from the start of what it ends.
 * @typedef {{collector: string, program: string, maxHeap: number, regionSize: number, ending: string,
 *     moments: Moment[]}} Run
 * @typedef {{moment: number, title: string, sentence: string, chapter: string, isUnderWay?: boolean}} Step
 *     A chapter starts where one is named. A step under way lies before its moment.
 * @typedef {{steps: Step[], show: (index: number) => void}} View
 */

/** @returns {Changes} */
const noChanges = () =>
    ({parts: [], marks: [], unmarks: [], moves: [], frees: [], clears: [], counts: [], census: null, objectsEnd: ""});

/** @returns {Census} */
const emptyCensus = () => ({objects: [], edges: [], roots: [], undrawn: 0});

/**
 * @param {string} names
 * @param {unknown[]} record
 * @returns {any} The record's fields under those names.
 */
function named(names, record) {
    return Object.fromEntries(names.split(" ").map((name, index) => [name, record[index + 1]]));
}

/**
 * @param {{ending: string, records: any[][]}} data
 * @returns {Run}
 */
function readRun({ending, records}) {
    /** @type {Moment[]} */
    const moments = [];
    /** @type {Map<string, Moment>} */
    const starts = new Map();
    /** @type {number[]} */
    const filledByPart = [];
    let changes = noChanges(), census = emptyCensus(), threshold = 0, nextThreshold = 0, filled = 0;
    for (const record of records) {
        switch (record[0]) {
        case "part": changes.parts.push(named("index name start size extent used age", record)); break;
        case "holes": changes.parts.slice(-1).forEach(part => Object.assign(part, {holes: record[1]})); break;
        case "mark": changes.marks.push(record[1]); break;
        case "unmark": changes.unmarks.push(record[1]); break;
        case "move": changes.moves.push(named("id way address space age", record)); break;
        case "free": changes.frees.push(record[1]); break;
        case "clear": changes.clears.push(record[1]); break;
        case "count": changes.counts.push(named("id count", record)); break;
        case "object": census.objects.push(named("id className label size address space age state", record)); break;
        case "edge": census.edges.push(named("from to field strength", record)); break;
        case "root": census.roots.push(named("to kind owner name", record)); break;
        case "census": [changes.census, census] = [{...census, undrawn: record[1]}, emptyCensus()]; break;
        case "objects-end": changes.objectsEnd = record[1]; break;
        case "threshold": nextThreshold = record[1]; break;
        case "event": {
            const event = named("kind time gc name cause duration used committed note", record);
            for (const {index, used} of changes.parts) {
                filled += used - (filledByPart[index] || 0);
                filledByPart[index] = used;
            }
            const key = `${event.gc} ${event.name}`, start = starts.get(key) || {used: 0, filled: 0};
            moments.push({...changes, ...event, threshold, filled, usedBefore: start.used, filledBefore: start.filled});
            starts.set(key, moments[moments.length - 1]);
            changes = noChanges();
            threshold = nextThreshold;
        }
        }
    }
    return {...named("collector program maxHeap regionSize", records[0]), ending, moments};
}

// The spaces or regions at any moment. A moment lists only those that changed, so going back starts again.
class PartCursor {
    /** @param {Run} run */
    constructor(run) {
        this.moments = run.moments;
        this.applied = 0;
        /** @type {Part[]} */
        this.parts = [];
    }

    /** @param {number} moment The result is good until the next call. */
    at(moment) {
        if (moment + 1 < this.applied) [this.applied, this.parts] = [0, []];
        for (; this.applied <= moment; this.applied++) {
            for (const part of this.moments[this.applied].parts) this.parts[part.index] = part;
        }
        return this.parts;
    }
}
