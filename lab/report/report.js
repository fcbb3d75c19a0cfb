// Fills the report's page from its data.
/* global byId, drawCharts, element, onThemeChange, pageData, tableElement */
"use strict";

/**
 * @typedef {object} Log As lab/report/report.c and series.c write it.
 * @property {string} label
 * @property {number} row Its row of the table.
 * @property {number} hue Logs that have the same get the same colour.
 * @property {boolean} isPeer It is HotSpot's, and is drawn hollow or dashed beside gari's of that colour.
 * @property {string} color Set here.
 * @property {{topic: string, text: string, isTrouble: boolean}[]} findings
 * @property {Table} kindTable
 * @property {string[]} kinds
 * @property {?number} span Without one, the times below are ordinal numbers.
 * @property {?number} origin The JVM's uptime at time 0, if the log tells it.
 * @property {boolean} logsPauses If not, it may have had pauses all the same.
 * @property {boolean} isMixed It has the lines of several JVMs that ran at the same time.
 * @property {number} pauseCount
 * @property {[start: number, length: number, kind: number, isFull: boolean][]} pauses
 * @property {[start: number, length: number, kind: string][]} stalls
 * @property {[time: number, before: number, after: number][]} heap
 * @property {[rarity: number, length: number][]} percentiles
 * @property {[length: number, share: number][]} utilisation
 * @typedef {{heading: string, subject: string, method: string, table: Table, logs: Log[]}} Report
 */

// These can be seen on light and on dark.
const COLORS = [
    "#2f7ed8", "#e8890c", "#0f9f78", "#d6457f", "#8a63d2", "#2ab7ca", "#a0722e", "#8aa815", "#d9412b", "#7d8798",
];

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

/** @param {Report} report */
function showTable(report) {
    const table = tableElement(report.table);
    Array.from(table.tBodies[0].rows).forEach((row, index) => {
        const log = report.logs.find(candidate => candidate.row === index);
        row.cells[0].prepend(swatch(log));
        if (log) inColor(log, row);
    });
    byId("table").append(table);
    byId("method").append(report.method);
}

/** @param {Log} log */
function showFindings(log) {
    const items = log.findings.map(({topic, text, isTrouble}) =>
        element("li", isTrouble ? "" : "muted", element("b", isTrouble ? "trouble" : "", `${topic}.`), ` ${text}`));
    const name = element("h3", "", swatch(log), log.label);
    byId("findings").append(inColor(log, element("div", "", name, element("ul", "", ...items))));
}

/** @param {Log} log */
function showKinds(log) {
    const name = element("h3", "", swatch(log), log.label);
    const table = element("div", "scrolls", tableElement(log.kindTable));
    byId("kinds").append(inColor(log, element("div", "", name, table)));
}

/** @param {Log} log */
function originText({label, span, origin}) {
    if (span === null || origin === 0) return "";
    const when = origin === null ? "and not the JVM's start" : `${(origin / 1000).toFixed(3)} s after the JVM's start`;
    return `In ${label}, time 0 is the log's first record, ${when}. `;
}

/** @param {Log[]} logs */
function showCharts(logs) {
    const shown = new Set(logs);
    const redraw = () => drawCharts(logs.filter(log => shown.has(log)));
    for (const log of logs) {
        const button = inColor(log, element("button", "", swatch(log), log.label));
        button.setAttribute("aria-pressed", "true");
        button.addEventListener("click", () => {
            if (!shown.delete(log)) shown.add(log);
            button.setAttribute("aria-pressed", String(shown.has(log)));
            redraw();
        });
        byId("legend").append(button);
    }
    byId("legend").append(element("span", "muted", "Click one to hide it."));
    byId("legend").hidden = logs.length < 2;
    onThemeChange(redraw);
    redraw();
}

/** @param {Report} report */
function showReport(report) {
    for (const log of report.logs) log.color = COLORS[log.hue % COLORS.length];
    byId("heading").append(report.heading);
    byId("subject").append(report.subject);
    showTable(report);
    report.logs.forEach(showFindings);
    report.logs.forEach(showKinds);
    byId("origins").append(...report.logs.map(originText));
    showCharts(report.logs);
}

showReport(/** @type {Report} */ (pageData()));
