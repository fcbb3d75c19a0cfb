// Fills the page of a flight recording from its data.
/* global byId, element, fitTables, pageData, tableElement */
"use strict";

/**
 * @typedef {object} FlightProfile As FlightSummary.java writes it.
 * @property {number} total
 * @property {[number, string, number, number][]} calls Depth, name, line and weight; each caller before its callees.
 * @property {[string, number][]} lines A tab divides the columns of the text.
 * @typedef {object} FlightPage
 * @property {string} subject
 * @property {string} program
 * @property {number} seconds
 * @property {FlightProfile} time
 * @property {FlightProfile} allocation
 * @property {[string, number][]} waits
 * @property {number} pauseCount
 * @property {number} pausedNanos
 * @property {[number, number, string][]} pauses Start, nanoseconds and name; the longest first.
 * @typedef {{name: string, weight: number, caller: ?Flame, callees: Map<string, Flame>}} Flame
 * @typedef {(weight: number) => string} Unit
 */

/** @type {Unit} */
const inSamples = count => `${count.toLocaleString("en")} sample${count === 1 ? "" : "s"}`;

/** @type {Unit} */
const inBytes = bytes => {
    const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
    return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}B`;
};

/** @type {Unit} */
const inTime = nanos => nanos >= 1e9 ? `${(nanos / 1e9).toFixed(2)} s` : `${Number((nanos / 1e6).toPrecision(3))} ms`;

/**
 * @param {FlightProfile} profile
 * @param {boolean} byLine Without it, all lines of a method become one box.
 */
function flameTree(profile, byLine) {
    /** @type {Flame[]} */
    const path = [{name: "All", weight: profile.total, caller: null, callees: new Map()}];
    for (const [depth, method, line, weight] of profile.calls) {
        const name = byLine && line > 0 ? `${method}:${line}` : method, caller = path[depth];
        const flame = caller.callees.get(name) || {name, weight: 0, caller, callees: new Map()};
        flame.weight += weight;
        caller.callees.set(name, flame);
        path[depth + 1] = flame;
    }
    return path[0];
}

/**
 * Draws one box across the whole width, with its callers above it and its callees below.
 * @param {HTMLElement} graph
 * @param {Flame} chosen
 * @param {(flame: Flame) => string} describe
 */
function drawFlames(graph, chosen, describe) {
    const narrowest = 0.002;
    const caption = /** @type {Element} */ (graph.nextElementSibling);
    /** @type {HTMLButtonElement[]} */
    const boxes = [];
    let rows = 0;
    /** @type {(flame: Flame, row: number, left: number, width: number) => void} */
    const addBox = (flame, row, left, width) => {
        const isLibrary = !flame.caller || /^((java|jdk|sun)\.|\()/.test(flame.name);
        const box = element("button", isLibrary ? "library" : "", flame.name.replace(/\b([a-z]\w*\.)+(?=[A-Z])/, ""));
        const hash = [...flame.name.split(":")[0]].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 997, 0);
        box.style.cssText = `top: ${row * 21}px; left: ${left * 100}%; width: ${width * 100}%`;
        box.style.setProperty("--hue", String(flame.name.startsWith("new ") ? 150 : 10 + hash % 40));
        box.title = describe(flame);
        box.onmouseenter = box.onfocus = () => caption.replaceChildren(box.title);
        box.onclick = () => drawFlames(graph, flame, describe);
        boxes.push(box);
        rows = Math.max(rows, row + 1);
    };
    /** @type {(flame: Flame, row: number, left: number) => void} */
    const addBranch = (flame, row, left) => {
        addBox(flame, row, left, flame.weight / chosen.weight);
        for (const callee of [...flame.callees.values()].sort((a, b) => b.weight - a.weight)) {
            if (callee.weight >= narrowest * chosen.weight) addBranch(callee, row + 1, left);
            left += callee.weight / chosen.weight;
        }
    };
    const callers = [];
    for (let caller = chosen.caller; caller; caller = caller.caller) callers.unshift(caller);
    callers.forEach((caller, row) => addBox(caller, row, 0, 1));
    addBranch(chosen, callers.length, 0);
    const hadFocus = graph.contains(document.activeElement);
    graph.replaceChildren(...boxes);
    graph.style.setProperty("--rows", String(rows));
    if (hadFocus) boxes[callers.length].focus({preventScroll: true});
    graph.scrollTop = (callers.length - 3) * 21;
}

/**
 * @param {string[]} titles
 * @param {[string, number][]} lines
 * @param {Unit} unit
 */
function weightTable(titles, lines, unit) {
    const last = titles.length - 1;
    const columns = titles.map((title, index) => ({title, isText: index < last, hasBar: index === last}));
    const rows = lines.map(([texts, weight]) =>
        [...texts.split("\t").slice(0, last).map(text => ({text, value: null})), {text: unit(weight), value: weight}]);
    return element("div", "scrolls stacks", tableElement({columns, rows}));
}

/**
 * @param {string} id
 * @param {FlightProfile} profile
 * @param {Unit} unit
 * @param {string} explanation
 * @param {string[]} titles
 */
function showProfile(id, profile, unit, explanation, titles) {
    if (profile.total === 0) return byId(id).append(element("p", "muted", "The recording has no samples of this."));
    const graph = element("div", "icicle flame"), byLine = /** @type {HTMLInputElement} */ (byId("by-line"));
    /** @type {Unit} */
    const withShare = weight => `${unit(weight)} (${(100 * weight / profile.total).toFixed(1)}%)`;
    byId(id).append(element("p", "muted", `${unit(profile.total)} ${explanation} Click a box to widen it.`), graph,
        element("p", "muted"), weightTable(titles, profile.lines, withShare));
    const draw = () =>
        drawFlames(graph, flameTree(profile, byLine.checked), flame => `${flame.name}: ${withShare(flame.weight)}`);
    byLine.addEventListener("change", draw);
    draw();
}

/** @param {FlightPage} page */
function showPauses({pauses, pauseCount, pausedNanos, seconds}) {
    byId("pauses").hidden = pauseCount === 0;
    if (pauseCount === 0) return byId("paused").append("The recording has no pause of a collector.");
    const longest = pauses[0][1], span = Math.max(seconds, 1e-3);
    byId("paused").append(`${pauseCount.toLocaleString("en")} in ${inTime(span * 1e9)}, which together took ` +
        `${inTime(pausedNanos)}. The longest, the height of this chart, took ${inTime(longest)}.`);
    // Where several fall on one place, the longest stands for them.
    const taken = new Set();
    for (const [start, nanos, name] of pauses) {
        const place = Math.round(1000 * start / span);
        if (taken.has(place)) continue;
        taken.add(place);
        const bar = byId("pauses").appendChild(element("div", ""));
        bar.style.cssText = `left: min(${100 * start / span}%, 100% - 2px); width: ${nanos / span / 1e7}%; ` +
            `height: ${100 * nanos / Math.max(longest, 1)}%`;
        bar.title = `${name}: ${inTime(nanos)} at ${start.toFixed(3)} s`;
    }
    byId("axis").append(...[0, 1, 2, 3, 4].map(part => element("span", "", `${(span * part / 4).toFixed(2)} s`)));
}

function showFlight() {
    const page = /** @type {FlightPage} */ (pageData());
    byId("subject").append(page.program ? `${page.subject}: ${page.program}` : page.subject);
    showProfile("time", page.time, inSamples,
        "of running threads. A box is as wide as its share of them, and its callees stand under it.",
        ["Line", "Running"]);
    showProfile("allocation", page.allocation, inBytes,
        "in all, estimated from samples. The green boxes are the classes.",
        ["Line", "Class", "Allocated"]);
    showPauses(page);
    const waits = page.waits.length > 0;
    byId("waits").append(element("p", "muted", waits ? "The sums over all threads. A recording leaves short waits out."
        : "No thread waited long enough to be recorded."));
    if (waits) byId("waits").append(weightTable(["Line", "How", "Waited"], page.waits, inTime));
    fitTables();
}

showFlight();
