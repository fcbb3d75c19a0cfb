// Fills the page of a heap dump from its data.
/* global byId, element, pageData, tableElement */
"use strict";

/**
 * @typedef {{kind: string, name: string, thread: ?string}} HeapRoot
 * @typedef {{via: ?string, object: string, repeats: number, skipped: number}} HeapStep
 * @typedef {{root: HeapRoot, path: HeapStep[]}} HeapPath
 * @typedef {{class: string, objects: number, bytes: number}} HeapTally
 * @typedef {HeapPath & {object: string, objects: number, retained_bytes: number, contents: HeapTally[]}} Suspect
 * @typedef {HeapPath & {class: string, loaders: number, repeated_class: string, copies: number}} LoaderLeak
 * @typedef {object} Analysis As lab/heap/json.c writes it.
 * @property {{objects: number, bytes: number}} reachable
 * @property {Suspect[]} suspects
 * @property {?LoaderLeak} loader_leak
 * @property {HeapTally[]} histogram
 * @typedef {object} BranchFigures As lab/heap/tree.c writes them.
 * @property {?number} parent Its index. The whole heap has none, and no path either.
 * @property {string} name
 * @property {number} objects
 * @property {number} bytes What they retain.
 * @property {boolean} isGroup Its objects are small ones of one class, and otherwise the links of one list or tree.
 * @typedef {HeapPath & BranchFigures} Branch
 * @typedef {{earlier: string, summary: string, tables: Table[]}} Growth
 * @typedef {{subject: string, analysis: Analysis, tree: Branch[], growth?: Growth}} HeapPage
 */

/** @param {number} count */
function countText(count) {
    return count.toLocaleString("en");
}

/** @param {number} bytes */
function bytesText(bytes) {
    const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
    return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${"KMG"[power - 1]}B`;
}

/**
 * @param {number} bytes
 * @param {number} total
 */
function retainedText(bytes, total) {
    return `${bytesText(bytes)} (${(100 * bytes / total).toFixed(1)}%)`;
}

/** @param {HeapPath} way */
function pathElement({root, path}) {
    const name = `${root.kind === "static" ? "static " : ""}${root.name}`;
    const steps = path.map(({via, object, repeats, skipped}) => {
        const gap = skipped ? `… ${countText(skipped)} more steps … ` : "";
        const times = repeats > 1 ? ` (${countText(repeats)} times)` : "";
        return element("li", "", element("code", "via muted", gap + (via || "") + times),
            element("span", "object", object));
    });
    const start = element("span", "object root", root.thread === null ? name : `${name}, in thread "${root.thread}"`);
    return element("ol", "path", element("li", "", start), ...steps);
}

/** @param {Analysis} analysis */
function showSuspects({reachable, suspects, loader_leak: loaders}) {
    byId("totals").append(
        `Strongly reachable: ${bytesText(reachable.bytes)} in ${countText(reachable.objects)} objects.`,
        suspects.length ? "" : " No object or class retains a tenth of the heap.");
    /** @type {(title: string, note: string, way: HeapPath) => void} */
    const show = (title, note, way) => byId("suspects").append(
        element("div", "", element("h3", "", title), element("p", "muted", note), pathElement(way)));
    if (loaders) {
        show(`${countText(loaders.loaders)} class loaders of ${loaders.class} are alive`,
            `${loaders.repeated_class} is loaded ${countText(loaders.copies)} times.`, loaders);
    }
    for (const suspect of suspects) {
        const who = suspect.objects > 1 ? `${countText(suspect.objects)} ${suspect.object} objects retain` :
            `One ${suspect.object} retains`;
        const contents = suspect.contents.map(row =>
            `${bytesText(row.bytes)} in ${countText(row.objects)} ${row.class}`);
        show(`${who} ${retainedText(suspect.retained_bytes, reachable.bytes)}`, `${contents.join(", ")}.`, suspect);
    }
}

/** @param {Branch} branch */
function branchTitle({name, objects, isGroup}) {
    return objects === 1 ? name : `${countText(objects)} ${isGroup ? "" : "linked "}${name}`;
}

/**
 * Draws the chosen branch at full width, under those that dominate it, and over all that it dominates.
 *
 * @param {Branch[]} tree
 * @param {number} chosen
 */
function drawTree(tree, chosen) {
    const total = tree[0].bytes;
    /** @type {HTMLElement[]} */
    const boxes = [];
    let rows = 0;
    /** @type {(index: number, row: number, left: number, width: number) => HTMLElement} */
    const addBox = (index, row, left, width) => {
        const branch = tree[index];
        const title = `${branchTitle(branch)}: ${retainedText(branch.bytes, total)}`;
        // A narrow box has room only for the class's own name.
        const box = element("button", "", width < 0.02 ? "" : title.replace(/(\w+\.)+(?=[A-Za-z_$])/, ""));
        box.title = title;
        box.setAttribute("aria-label", title);
        Object.assign(box.style, {top: `${row * 29}px`, left: `${left * 100}%`, width: `${width * 100}%`});
        const hash = Array.from(branch.name).reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
        box.style.setProperty("--hue", String(hash));
        box.addEventListener("click", () => drawTree(tree, index).focus({preventScroll: true}));
        boxes.push(box);
        rows = Math.max(rows, row + 1);
        return box;
    };
    /** @type {(index: number, row: number, left: number) => void} */
    const addChildren = (index, row, left) => {
        const children = [...tree.keys()].filter(child => tree[child].parent === index);
        for (const child of children.sort((a, b) => tree[b].bytes - tree[a].bytes)) {
            const width = tree[child].bytes / tree[chosen].bytes;
            addBox(child, row, left, width);
            addChildren(child, row + 1, left);
            left += width;
        }
    };
    const above = [];
    for (let index = tree[chosen].parent; index !== null; index = tree[index].parent) above.unshift(index);
    above.forEach((index, row) => addBox(index, row, 0, 1).classList.add("above"));
    const current = addBox(chosen, above.length, 0, 1);
    current.setAttribute("aria-current", "true");
    addChildren(chosen, above.length + 1, 0);
    byId("tree").textContent = "";
    byId("tree").append(...boxes);
    byId("tree").style.setProperty("--rows", String(rows));

    const branch = tree[chosen];
    const which = branch.objects === 1 ? "it" : branch.isGroup ? "the largest" : "the first";
    byId("chosen").textContent = "";
    if (branch.parent !== null) {
        byId("chosen").append(element("h3", "", `${branchTitle(branch)}: ${retainedText(branch.bytes, total)}`),
            element("p", "muted", `The path from a root to ${which}:`), pathElement(branch));
    }
    return current;
}

/** @param {HeapTally[]} histogram */
function classTable(histogram) {
    return tableElement({
        columns: ["Class", "Own size", "Objects"].map((title, index) => ({title, isText: !index, hasBar: index === 1})),
        rows: histogram.map(row => [{text: row.class, value: null}, {text: bytesText(row.bytes), value: row.bytes},
            {text: countText(row.objects), value: row.objects}]),
    });
}

/** @param {HeapPage} page */
function showHeap({subject, analysis, tree, growth}) {
    byId("subject").append(subject);
    if (growth) {
        byId("growth").hidden = false;
        byId("growth").append(element("p", "muted", `Since ${growth.earlier}. ${growth.summary}`));
        for (const table of growth.tables.filter(({rows}) => rows.length)) {
            byId("growth").append(element("h3", "", `By ${table.columns[0].title.toLowerCase()}`),
                element("div", "scrolls stacks", tableElement(table)));
        }
    }
    showSuspects(analysis);
    drawTree(tree, 0);
    byId("classes").append(classTable(analysis.histogram));
}

showHeap(/** @type {HeapPage} */ (pageData()));
