// Turns the lines of a step recording, which docs/stepper.md describes, into the state at each step.
// A value is a text: a number, null, or "#3" for the object with that number.
/* exported readExecution */
"use strict";

/**
 * @typedef {{bci: number, line: number, pops: number, text: string}} Bytecode
 * @typedef {{method: ?JavaMethod, bci: number}} Place
 * @typedef {{text: string, places: Place[]}} Row Its places are its bytecode, and the calls that this is inlined in.
 * @typedef {{title: string, rows: Row[]}} Listing
 * @typedef {{method: JavaMethod, id: number, isForLoop: boolean, size: number, listings: Listing[]}} Compilation
 * @typedef {{title: string, name: string, description: string, file: string, stackStart: number,
 *     bytecodes: Map<number, Bytecode>, forms: Listing[], compilations: Compilation[]}} JavaMethod
 * @typedef {{slot: number, name: string, value: string}} Local
 * @typedef {{value: string, type: string, label: string, labelledAt: number, fields: string[][]}} Thing
 *
 * @typedef {object} FrameState A frame just before one bytecode.
 * @property {JavaMethod} method
 * @property {Bytecode} bytecode
 * @property {Local[]} locals
 * @property {string[]} stack
 * @property {number} index Of its step.
 * @property {number} depth Among the recorded frames, from 1.
 * @property {string[]} unrecorded The names of the frames between it and the recorded one below.
 * @property {FrameState} [caller]
 * @property {FrameState} [before] The same frame, one bytecode earlier.
 * @property {FrameState} [after] The same frame, once the bytecode has completed without an exception.
 * @property {string} [thrown] The exception that the bytecode ends with instead.
 *
 * @typedef {object} ExecutionStep
 * @property {"step"|"catch"|"unwind"} kind
 * @property {FrameState} frame
 * @property {Thing[]} things Those that are drawn.
 * @property {string} [exception]
 *
 * @typedef {{ending: string, records: any[][], sources: Record<string, ?string[]>}} ExecutionData
 * @typedef {ReturnType<readExecution>} Execution
 */

/**
 * @param {any[]} fields
 * @param {number} size
 */
function groupsOf(fields, size) {
    return Array.from({length: fields.length / size}, (_, index) => fields.slice(index * size, (index + 1) * size));
}

/** @param {ExecutionData} data */
function readExecution({ending, records, sources}) {
    const [, program, hasCompiler] = records[0];
    /** @type {Map<number, JavaMethod>} */
    const methods = new Map();
    /** @type {Map<string, Thing>} */
    const things = new Map();
    /** @type {ExecutionStep[]} */
    const steps = [];
    /** @type {FrameState[]} The latest state of each frame that there is, the oldest first. */
    const frames = [];
    /** @type {Map<number, Bytecode>} */
    let bytecodes = new Map();
    let listings = /** @type {Listing[]} */ ([]), rows = /** @type {Row[]} */ ([]);
    let locals = /** @type {Local[]} */ ([]), stack = /** @type {string[]} */ ([]);
    let shown = /** @type {string[]} */ ([]), call = /** @type {?string[]} */ (null);
    let hasCaught = false, stop = "";

    const shownThings = () => shown.flatMap(value => things.get(value) || []);
    /** @param {"catch"|"unwind"} kind */
    const exception = kind => (/** @type {number} */ depth, /** @type {number} */ number) => {
        const frame = frames[depth - 1];
        // A frame that fails before its first bytecode has no state to show.
        if (frame && !call) {
            frame.thrown = `#${number}`;
            steps.push({kind, frame, things: shownThings(), exception: frame.thrown});
        }
        call = null;
        hasCaught = kind === "catch";
    };
    /** @type {Record<string, (...fields: any[]) => void>} */
    const readers = {
        method(id, className, name, description, folder, file, stackStart) {
            bytecodes = new Map();
            methods.set(id, {title: `${className.replace(/.*\./, "")}.${name}`, name, description, stackStart,
                file: folder && file ? `${folder}/${file}` : file, bytecodes, forms: [], compilations: []});
        },
        bytecode: (bci, line, pops, text) => bytecodes.set(bci, {bci, line, pops, text}),
        call: (depth, ...unrecorded) => (call = unrecorded),
        object: (number, type, label) =>
            things.set(`#${number}`, {value: `#${number}`, type, label, labelledAt: steps.length, fields: []}),
        fields(number, ...fields) {
            const thing = things.get(`#${number}`);
            if (thing) things.set(thing.value, {...thing, fields: groupsOf(fields, 2)});
        },
        shown: (...numbers) => (shown = numbers.map(number => `#${number}`)),
        locals: (...fields) => (locals = groupsOf(fields, 3).map(([slot, name, value]) => ({slot, name, value}))),
        stack: (...values) => (stack = values),
        step(id, bci, depth) {
            const method = methods.get(id), bytecode = method && method.bytecodes.get(bci);
            if (!method || !bytecode || depth < 1 || depth > frames.length + 1) return;
            const before = call ? undefined : frames[depth - 1], unrecorded = before ? before.unrecorded : call || [];
            const frame = {method, bytecode, locals, stack, index: steps.length, depth, unrecorded, before,
                caller: frames[depth - 2]};
            if (before && !hasCaught) before.after = frame;
            frames.splice(depth - 1, Infinity, frame);
            steps.push({kind: "step", frame, things: shownThings()});
            call = null;
            hasCaught = false;
        },
        catch: exception("catch"),
        unwind: exception("unwind"),
        stop: why => (stop = why),
        translated: id => (listings = (methods.get(id) || {forms: []}).forms),
        compiled(id, number, kind, size) {
            const method = methods.get(id);
            listings = [];
            if (method) method.compilations.push({method, id: number, isForLoop: kind === "loop", size, listings});
        },
        listing: title => listings.push({title, rows: rows = []}),
        row(text, ...places) {
            const pairs = places.map(place => place.split(":").map(Number));
            rows.push({text, places: pairs.map(([id, bci]) => ({method: methods.get(id) || null, bci}))});
        },
    };
    for (const [keyword, ...fields] of records.slice(1)) readers[keyword](...fields);
    return {program, hasCompiler: Boolean(hasCompiler), ending, stop, steps, things,
        sources: new Map(Object.entries(sources))};
}
