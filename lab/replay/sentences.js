// The words for figures, and for the collector's events.
/* exported sizeText, counted, listed, agree, collectorTitle, momentTitle, chapterName, eventSentence */
"use strict";

/** @param {number} value */
const threeDigits = value => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString("en");

/** @param {number} bytes */
function sizeText(bytes) {
    const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
    return `${threeDigits(bytes / 1024 ** power)} ${["bytes", "KB", "MB", "GB"][power]}`;
}

/** @param {number} micros */
const durationText = micros => (micros < 1e6 ? `${threeDigits(micros / 1e3)} ms` : `${threeDigits(micros / 1e6)} s`);

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} names */
function listed(names) {
    const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
    return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown[shown.length - 1]}`;
}

/**
 * @param {unknown[]} subjects
 * @param {string} singular
 * @param {string} plural
 */
const agree = (subjects, singular, plural) => (subjects.length === 1 ? singular : plural);

/** @param {Run} run */
function collectorTitle({collector}) {
    return new Map([["Z", "ZGC"], ["ConcMarkSweep", "CMS"]]).get(collector) || collector;
}

/** @param {Moment} moment */
function momentTitle({kind, gc, name, time}) {
    const what = kind === "stall" ? "Allocation stall" : name ? `GC(${gc}) ${name}` : "The program runs";
    return `${kind === "exit" ? "Exit" : what} · at ${durationText(time)}`;
}

/** @param {Moment} moment */
const chapterName = ({kind, gc, name}) =>
    (name ? `${gc} ${name.replace(/^Pause | Collection$| \(Normal\)/g, "")}` : kind === "exit" ? "Exit" : "Request");

/**
 * What pauses and phases do, by their names in the log. The first match counts.
 * @type {[RegExp, string][]}
 */
const PURPOSES = [
    [/Young \(Mixed/, "copy the live objects out of the young regions and out of some old ones with much garbage"],
    [/Young \(Concurrent Start/, "copy the live young objects, and to start marking the old ones"],
    [/Pause Young/, "copy the live objects out of the young generation"],
    [/Pause Full/, "collect the whole heap"],
    [/Pause Inspect/, "let the recorder look at the heap, which this collector does not need for itself"],
    [/^Garbage Collection$/, "mark the heap and empty its sparse regions, with no pause"],
    [/Concurrent Mark Start/, "has each thread hand in its variables, when it next comes to a safepoint"],
    [/Concurrent Relocate Start/, "changes the good colour, and has each thread correct its own variables"],
    [/Count \(Concurrent Start/, "bring the reference counts up to date, and to start marking"],
    [/Count \(Concurrent End/, "bring the reference counts up to date, and to finish the marking"],
    [/Concurrent Decrements/, "lowers the counts for the references that were overwritten, and frees what has none"],
    [/Pause Count/, "bring the reference counts up to date"],
    [/Degenerated/, "do the rest of the cycle, since memory has run out"],
    [/Pause (Initial Mark|Init Mark|Mark Start)/, "start marking from the roots"],
    [/Pause (Remark|Mark End|Final Mark)/, "finish the marking"],
    [/Pause Cleanup/, "decide whether mixed collections will follow"],
    [/Relocate Start/, "change the good colour, so that the next load of any reference looks for a move"],
    [/Init Update Refs/, "start updating references"],
    [/Final Update Refs/, "turn the load barrier off"],
    [/Minor Collection/, "collect the young generation"],
    [/Major Collection/, "collect both generations"],
    [/^Cycle$/, "mark the heap and empty its sparse regions"],
    [/Copy live/, "copies what the roots refer to, and then what those copies refer to"],
    [/Settle references/, "clears the weak references to objects that it has not reached"],
    [/Update counts/, "counts the references that were made or dropped since the last pause"],
    [/Release dead/, "releases each object whose count is zero, which lowers the counts of those that it refers to"],
    [/Sweep released/, "turns the memory of the released objects into holes for new ones"],
    [/Count live/, "counts the references to the survivors anew"],
    [/Mark Abort/, "gives up the marking"],
    [/Cleanup for Next Mark|Concurrent Reset$|Concurrent reset/, "clears its marks for the next cycle"],
    [/Scan Root Regions/, "finds the old objects that the survivors refer to"],
    [/Rebuild/, "notes which old regions refer to which, for the mixed collections"],
    [/Reset Metadata|Post Compact/, "resets its tables for the compacted heap"],
    [/Reset Relocation/, "drops the forwarding tables of the last cycle"],
    [/thread roots/, "makes the variables of each thread lead to the new copies"],
    [/class unloading/, "unloads the classes that it has not marked"],
    [/^y: Concurrent Mark/i, "follows references from the roots, and marks the young objects that it reaches"],
    [/^O: Concurrent Mark/, "follows references from the roots, and marks the old objects that it reaches"],
    [/mark/i, "follows references from the roots, and marks each object that it reaches"],
    [/Sweep/, "sweeps the heap, and turns the memory of dead objects into holes for new ones"],
    [/Summary/, "adds up the marked objects, to see which space each stretch of them will go to"],
    [/Compute new|Prepare compaction|Forward/, "works out where each marked object will lie once the gaps are closed"],
    [/Adjust Roots/, "changes each root to the address that its object is about to get"],
    [/Compaction Phase/, "slides the marked objects together, and changes their references to the new addresses"],
    [/Adjust/, "changes every reference to the address that its object is about to get"],
    [/Move objects|Compact/, "slides the marked objects together, over the garbage"],
    [/Select Relocation/, "picks the sparse regions to empty, frees the dead ones, and leaves the full ones in place"],
    [/Concurrent Relocate|Concurrent evacuation/, "copies the marked objects out of the regions that it has picked"],
    [/update references/, "makes every reference lead to the new copy"],
    [/Concurrent cleanup/, "frees the regions in which nothing is alive any more"],
    [/Non-Strong|weak references/, "clears the weak references to unmarked objects"],
];

/**
 * @param {string} name
 * @param {string} otherwise
 */
function purposeOf(name, otherwise) {
    const found = PURPOSES.find(([pattern]) => pattern.test(name));
    return found ? found[1] : otherwise;
}

const CAUSES = new Map([
    ["System.gc()", "The program asks for a collection"],
    ["Heap.collectYoung()", "The program asks for a young collection"],
    ["Allocation Failure", "A new object does not fit"],
    ["G1 Evacuation Pause", "Eden is full"],
    ["G1 Humongous Allocation", "A humongous object needs room"],
    ["G1 Compaction Pause", "Too few regions are free"],
    ["CMS Final Remark", "The remark is quicker with few young objects"],
    ["Allocation Rate", "At this rate of allocation the heap would soon be full"],
    ["Allocation Stall", "A thread is waiting for memory"],
    ["Warmup", "The heap is filling for the first time"],
    ["Proactive", "A major collection would now cost little"],
    ["Idle", "The program is idle, so the heap can shrink"],
    ["Timer", "No collection has run for -XX:ZCollectionInterval"],
    ["G1 Periodic Collection", "No pause has run for -XX:G1PeriodicGCInterval"],
    ["Stress", "A stress flag asks for a collection"],
]);

/**
 * @param {Moment} moment
 * @param {string} consequence
 */
function because({cause}, consequence) {
    if (!cause) return `${consequence[0].toUpperCase()}${consequence.slice(1)}.`;
    return `${CAUSES.get(cause) || `The cause is ${cause}`}, so ${consequence}.`;
}

/**
 * Why a collection that has freed memory can seem to have freed none, or to have taken more.
 * @param {Moment} moment
 */
function lackOfGain({kind, name, used, usedBefore, filled, filledBefore}) {
    const isCycle = kind === "collection-end", growth = used - usedBefore;
    if (growth < 0) return "";
    if (isCycle && growth > 0 && filled - filledBefore > growth / 2) {
        return " Meanwhile the program has allocated more than the cycle has freed.";
    }
    if (used > filled && (isCycle || /Degenerated|Full/.test(name))) {
        const [before, after] = [sizeText(filledBefore), sizeText(filled)];
        return " This collector counts a partly filled region as full: the objects " +
            `${before === after ? "" : `took ${before}, and now `}take ${after}.`;
    }
    return sizeText(used) === sizeText(usedBefore) ? "" : " Little was garbage, and gaps between copies count as used.";
}

/** @param {Moment} moment */
function outcome(moment) {
    const {used, usedBefore, note} = moment;
    const [before, after] = [sizeText(usedBefore), sizeText(used)];
    const change = before !== after ? `has gone from ${before} to ${after}`
        : used < usedBefore ? `has shrunk by ${sizeText(usedBefore - used)}` : `still holds ${after}`;
    return `the heap ${change}${note ? ` (${note})` : ""}.${lackOfGain(moment)}`;
}

/** @param {Moment} moment */
function eventSentence(moment) {
    const {name, used, committed, duration} = moment;
    const aim = purposeOf(name, "collect"), work = purposeOf(name, `runs its phase “${name}”`);
    switch (moment.kind) {
    case "start": return `The JVM starts with an empty heap of ${sizeText(committed)}.`;
    case "pause": return because(moment, `the collector stops the program to ${aim}`);
    case "brief-pause": return `The collector stops the program for a moment, to ${aim}.`;
    case "pause-end": return `The pause ends after ${durationText(duration)}, and ${outcome(moment)}`;
    case "collection": return because(moment, `a concurrent cycle starts, to ${aim}`);
    case "collection-end": return `The cycle ends after ${durationText(duration)}, and ${outcome(moment)}`;
    case "phase": return `The collector ${work}.`;
    case "concurrent":
    case "concurrent-end": return `While the program is free to run, the collector ${work}.`;
    case "aborted": return `The concurrent cycle is given up: ${name}.`;
    case "promotion-failed": return "The survivors do not fit the old generation, so a full collection must follow.";
    case "stall": return `The thread “${name}” has waited ${durationText(duration)} for free memory.`;
    case "ignored": return "The program asks for a collection, and this collector does nothing.";
    case "exit": return `The program ends, with ${sizeText(used)} in the heap.`;
    default: return `The program has filled ${sizeText(used)} of the heap.`;
    }
}
