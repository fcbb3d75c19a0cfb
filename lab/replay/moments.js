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
 *     census: ?Census, objectsEnd: string}} Changes
 * @typedef {Changes & {kind: string, time: number, gc: number, name: string, cause: string, duration: number,
 *     used: number, committed: number, note: string, threshold: number, usedBefore: number}} Moment
 *     `threshold` is the one that its moves followed, and `usedBefore` is from the start of what it ends.
 * @typedef {{collector: string, program: string, maxHeap: number, regionSize: number, ending: string,
 *     moments: Moment[]}} Run
 * @typedef {{moment: number, title: string, sentence: string, chapter: string}} Step
 *     A chapter starts where one is named.
 * @typedef {{steps: Step[], show: (index: number) => void}} View
 */

/** @returns {Changes} */
const noChanges = () =>
    ({parts: [], marks: [], unmarks: [], moves: [], frees: [], clears: [], census: null, objectsEnd: ""});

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
    /** @type {Map<string, number>} */
    const usedAtStart = new Map();
    let changes = noChanges(), census = emptyCensus(), threshold = 0, nextThreshold = 0;
    for (const record of records) {
        switch (record[0]) {
        case "part": changes.parts.push(named("index name start size extent used age", record)); break;
        case "holes": changes.parts.slice(-1).forEach(part => Object.assign(part, {holes: record[1]})); break;
        case "mark": changes.marks.push(record[1]); break;
        case "unmark": changes.unmarks.push(record[1]); break;
        case "move": changes.moves.push(named("id way address space age", record)); break;
        case "free": changes.frees.push(record[1]); break;
        case "clear": changes.clears.push(record[1]); break;
        case "object": census.objects.push(named("id className label size address space age state", record)); break;
        case "edge": census.edges.push(named("from to field strength", record)); break;
        case "root": census.roots.push(named("to kind owner name", record)); break;
        case "census": [changes.census, census] = [{...census, undrawn: record[1]}, emptyCensus()]; break;
        case "objects-end": changes.objectsEnd = record[1]; break;
        case "threshold": nextThreshold = record[1]; break;
        case "event": {
            const event = named("kind time gc name cause duration used committed note", record);
            const key = `${event.gc} ${event.name}`;
            moments.push({...changes, ...event, threshold, usedBefore: usedAtStart.get(key) || 0});
            usedAtStart.set(key, event.used);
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
