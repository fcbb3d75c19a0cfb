// Fills the report's page from its data.
/* global byId, drawCharts, drawSweep, element, fitTables, onThemeChange, onZoom, pageData, showZoom */
/* global tableElement, timeline */
"use strict";

/**
 * @typedef {{topic: string, text: string, isTrouble: boolean}} Finding
 * @typedef {object} Log As lab/report/report.c and series.c write it.
 * @property {string} label
 * @property {number} row Its row of the table.
 * @property {number} hue Logs that have the same get the same colour.
 * @property {boolean} isPeer It is the second JVM's, and is drawn hollow or dashed beside the first's of that colour.
 * @property {?SweepPoint} point Its place on the curves against the heap's size.
 * @property {string} color Set here.
 * @property {Finding[]} findings
 * @property {Table} kindTable
 * @property {Table} causeTable
 * @property {Table} stopTable
 * @property {string} memory Its rates and Metaspace, in words.
 * @property {string[]} kinds
 * @property {?number} span Without one, the times below are ordinal numbers.
 * @property {?number} origin The JVM's uptime at time 0, if the log tells it.
 * @property {?{date: number, zone: ?number, text: string}} clock The wall clock at time 0. Without a zone, it is local.
 * @property {boolean} logsPauses If not, it may have had pauses all the same.
 * @property {boolean} isMixed It has the lines of several JVMs that ran at the same time.
 * @property {number} pauseCount
 * @property {[start: number, length: number, kind: number, isFull: boolean][]} pauses
 * @property {[start: number, length: number, kind: string][]} stalls
 * @property {[time: number, before: number, after: number][]} heap
 * @property {[rarity: number, length: number][]} percentiles
 * @property {[length: number, share: number][]} utilisation
 * @typedef {object} Report
 * @property {string} heading
 * @property {string} subject
 * @property {Table} table
 * @property {Table} costs In a comparison, it has a row for each log.
 * @property {string} method
 * @property {Finding[]} verdict
 * @property {Log[]} logs
 */

// These can be seen on light and on dark.
const COLORS = [
    "#2f7ed8", "#e8890c", "#0f9f78", "#d6457f", "#8a63d2", "#2ab7ca", "#a0722e", "#8aa815", "#d9412b", "#7d8798",
];

/**
 * Beyond the list, each colour lies a golden angle on from the one before, so none comes twice.
 *
 * @param {number} hue
 */
function colorOf(hue) {
    if (hue < COLORS.length) return COLORS[hue];
    const [angle, lightness] = [hue * 137.508, [0.68, 0.38][hue % 2]];
    const channels = [0, 120, 240].map(peak => lightness + 0.26 * Math.cos((angle - peak) * Math.PI / 180));
    return `#${channels.map(share => Math.round(share * 255).toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @template {HTMLElement} Target
 * @param {Log} log
 * @param {Target} target
 */
function inColor(log, target) {
    target.style.setProperty("--color", log.color);
    return target;
}

/** @param {Log} [log] */
function swatch(log) {
    return element("span", log && log.isPeer ? "swatch hollow" : "swatch");
}

/**
 * @param {Table} table
 * @param {(row: number) => Log|undefined} logOf
 */
function tableOfLogs(table, logOf) {
    const made = tableElement(table);
    Array.from(made.tBodies[0].rows).forEach((row, index) => {
        const log = logOf(index);
        row.cells[0].prepend(swatch(log));
        if (log) inColor(log, row);
    });
    return made;
}

/** @param {string} text A line must not break after the dash of a flag in it, or the flag would be copied without. */
function withWholeFlags(text) {
    return text.split(/(?<= )(-X\S+)/).map((part, index) => (index % 2 ? element("span", "flag", part) : part));
}

/** @param {Finding[]} findings */
function findingItems(findings) {
    return findings.map(({topic, text, isTrouble}) =>
        element("li", isTrouble || topic.startsWith("Best ") ? "" : "muted",
            element("b", isTrouble ? "trouble" : "", `${topic}.`), ...withWholeFlags(` ${text}`)));
}

/** @param {Report} report */
function showTables({table, costs, method, verdict, logs}) {
    byId("table").append(tableOfLogs(table, row => logs.find(log => log.row === row)));
    byId("costs").append(tableOfLogs(costs, row => logs[row]));
    byId("method").append(method);
    byId("verdict").append(...findingItems(verdict));
    byId("cost-card").hidden = costs.rows.length === 0;
    byId("verdict-card").hidden = verdict.length === 0;
}

/** @param {Log} log */
function showFindings(log) {
    const name = element("h3", "", swatch(log), log.label);
    byId("findings").append(inColor(log, element("div", "", name, element("ul", "", ...findingItems(log.findings)))));
}

/**
 * @param {Log} log
 * @param {boolean} isOpen
 */
function showStops(log, isOpen) {
    const tables = [log.stopTable, log.causeTable].filter(table => table.rows.length);
    const details = element("details", "", element("summary", "", swatch(log), log.label),
        element("p", "muted", log.memory),
        ...tables.map(table => element("div", "scrolls stacks", tableElement(table))));
    details.open = isOpen;
    byId("stops").append(inColor(log, details));
}

/** @param {Log} log */
function showKinds(log) {
    const name = element("h3", "", swatch(log), log.label);
    const table = element("div", "scrolls", tableElement(log.kindTable));
    byId("kinds").append(inColor(log, element("div", "", name, table)));
}

/**
 * @param {(Node|string)[]} content
 * @param {() => boolean} isPressed
 * @param {() => void} press
 */
function toggle(content, isPressed, press) {
    const button = element("button", "", ...content);
    button.addEventListener("click", press);
    return {button, update: () => button.setAttribute("aria-pressed", String(isPressed()))};
}

/**
 * In a sweep, a button of the legend stands for a curve, and the charts of the runs show one size of heap at a time.
 *
 * @param {Log[]} logs
 */
function showCharts(logs) {
    /** @param {Log} log */
    const keyOf = log => `${log.hue} ${log.isPeer}`;
    const entries = logs.filter((log, index) => logs.findIndex(other => keyOf(other) === keyOf(log)) === index);
    const heaps = [...new Set(logs.flatMap(({point}) => (point ? [point.heap] : [])))].sort((a, b) => a - b);
    const hidden = new Set();
    let heap = heaps[heaps.length - 1];
    let time = timeline([], null);

    /** @param {?Stretch} zoom */
    const redraw = zoom => {
        const chosen = logs.filter(log => !hidden.has(keyOf(log)));
        const runs = chosen.filter(({point}) => !point || point.heap === heap);
        time = timeline(runs, zoom);
        [...legend, ...sizes].forEach(({update}) => update());
        byId("origins").textContent = time.origins;
        showZoom(time);
        drawCharts(runs, time);
        if (heaps.length > 1) drawSweep(chosen);
    };
    const legend = entries.map(log => {
        const name = log.point ? log.point.curve : log.label;
        const made = toggle([swatch(log), name], () => !hidden.has(keyOf(log)), () => {
            if (!hidden.delete(keyOf(log))) hidden.add(keyOf(log));
            redraw(null);
        });
        inColor(log, made.button);
        return made;
    });
    const sizes = heaps.map(size => toggle([`${size.toLocaleString("en")} MB`], () => heap === size, () => {
        heap = size;
        redraw(null);
    }));
    const all = element("button", "", "All or none");
    all.addEventListener("click", () => {
        if (hidden.size) hidden.clear();
        else entries.forEach(log => hidden.add(keyOf(log)));
        redraw(null);
    });
    byId("legend").append(...legend.map(({button}) => button), all, element("span", "muted", "Click one to hide it."));
    byId("legend").hidden = entries.length < 2;
    byId("sizes").append(...sizes.map(({button}) => button));
    byId("sizes").hidden = byId("sweep").hidden = heaps.length < 2;
    onZoom(() => time, redraw);
    onThemeChange(() => redraw(time.zoom));
    redraw(null);
}

/** @param {Report} report */
function showReport(report) {
    for (const log of report.logs) log.color = colorOf(log.hue);
    byId("heading").append(report.heading);
    byId("subject").append(report.subject);
    showTables(report);
    report.logs.forEach(showFindings);
    // The findings of many logs would push the charts out of sight.
    if (report.logs.length <= 6) byId("charts").before(byId("findings-card"));
    report.logs.forEach(log => showStops(log, report.logs.length <= 2));
    report.logs.forEach(showKinds);
    fitTables();
    showCharts(report.logs);
}

showReport(/** @type {Report} */ (pageData()));
