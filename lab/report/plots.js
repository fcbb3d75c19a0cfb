// What the report's charts are made of: axes, datasets, and drawing them with Chart.js.
/* global Chart, byId, element, themeColor */
/* exported dots, drawPlot, line, logAxis, sizeText, timeText */
"use strict";

/**
 * @typedef {import("chart.js").ChartDataset<"scatter">} Dataset
 * @typedef {import("chart.js").Scale} Scale
 * @typedef {{x: number, y: number, label: string}} Point The label is its tooltip.
 * @typedef {object} Plot
 * @property {string} id Of its canvas.
 * @property {(log: Log) => Dataset[]} datasets
 * @property {(points: Point[]) => object} x
 * @property {(points: Point[]) => object} y
 * @property {(log: Log) => string} lack Why a log has no point in it.
 * @property {{text: string, holds: (log: Log) => boolean}} [caveat] What is to be said of some that it shows.
 */

/** @param {number} value */
function rounded(value) {
    return (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString("en", {
        maximumFractionDigits: 6,
    });
}

/** @param {number} time */
function timeText(time) {
    return time >= 1000 ? `${rounded(time / 1000)} s` : `${rounded(time)} ms`;
}

/** @param {number} size */
function sizeText(size) {
    return `${rounded(size)} MB`;
}

function isNarrow() {
    return innerWidth < 500;
}

// ---- Axes ----

/**
 * @param {string} title
 * @param {(value: number) => string} text
 * @param {object} options
 */
function axis(title, text, options) {
    const maxTicksLimit = isNarrow() && title ? 5 : 9;
    return {
        title: {display: title !== "", text: title},
        grid: {color: themeColor("line"), drawBorder: false, tickLength: 6},
        ticks: {callback: text, maxRotation: 0, maxTicksLimit, autoSkipPadding: 12, includeBounds: false},
        ...options,
    };
}

/**
 * A logarithmic axis with a line at each power of ten. Over less than three of those, it has lines at 2 and 5 too.
 *
 * @param {string} title
 * @param {(value: number) => string} text
 * @param {number[]} values
 * @param {number} margin The factor by which the axis goes beyond the values.
 */
function logAxis(title, text, values, margin) {
    const low = values.reduce((a, b) => Math.min(a, b)) / margin;
    const high = Math.max(values.reduce((a, b) => Math.max(a, b)) * margin, low * 5);
    const steps = high / low < 300 ? [1, 2, 5] : [1];
    /** @type {{value: number}[]} */
    const ticks = [];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
        ticks.push(...steps.map(step => ({value: step * 10 ** power})));
    }
    /** @param {Scale} scale */
    const afterBuildTicks = scale => {
        scale.ticks = ticks.filter(tick => tick.value >= low && tick.value <= high);
    };
    return axis(title, text, {type: "logarithmic", min: low, max: high, afterBuildTicks});
}

// ---- Datasets ----

/**
 * @param {Log} log
 * @param {Point[]} data
 * @param {Partial<Dataset>} [options]
 * @returns {Dataset}
 */
function dots(log, data, options) {
    const pointRadius = data.length > 1000 ? 1.5 : data.length > 150 ? 2.2 : 3;
    const backgroundColor = log.isPeer ? "transparent" : `${log.color}b0`;
    const borderColor = log.isPeer ? log.color : "transparent";
    return {label: log.label, data, pointRadius, pointHoverRadius: 6, backgroundColor, borderColor, ...options};
}

/**
 * @param {Log} log
 * @param {Point[]} data
 * @param {Partial<Dataset>} [options]
 */
function line(log, data, options) {
    return dots(log, data, {
        showLine: true,
        borderColor: log.color,
        borderWidth: 2,
        borderJoinStyle: "round",
        borderDash: log.isPeer ? [5, 3] : [],
        pointRadius: data.length === 1 ? 3 : 0,
        ...options,
    });
}

// ---- Drawing ----

/** @param {Dataset[]} datasets */
function pointsOf(datasets) {
    return /** @type {Point[]} */ (datasets.flatMap(dataset => dataset.data));
}

/**
 * Says which logs a chart cannot show, or shows in part.
 *
 * @param {Plot} plot
 * @param {Log[]} logs
 * @param {Log[]} absent
 */
function omissions(plot, logs, absent) {
    /** @param {Log[]} some */
    const names = some => some.map(log => log.label).join(", ");
    const {text, holds} = plot.caveat || {text: "", holds: () => false};
    return [
        ...[...new Set(absent.map(plot.lack))].map(lack =>
            `${lack} in: ${names(absent.filter(log => plot.lack(log) === lack))}.`),
        logs.some(holds) ? `${text} for: ${names(logs.filter(holds))}.` : "",
    ].join(" ").trim();
}

/**
 * @param {Plot} plot
 * @param {Log[]} logs
 */
function drawPlot(plot, logs) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId(plot.id));
    const frame = /** @type {HTMLElement} */ (canvas.parentElement);
    const figure = /** @type {HTMLElement} */ (frame.parentElement);
    const old = Chart.getChart(canvas);
    if (old) old.destroy();
    Chart.defaults.color = themeColor("muted");
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    figure.querySelectorAll(".omitted").forEach(note => note.remove());

    const byLog = logs.map(plot.datasets);
    const datasets = byLog.flat();
    const points = pointsOf(datasets);
    const note = omissions(plot, logs, logs.filter((_, index) => pointsOf(byLog[index]).length === 0));
    canvas.hidden = points.length === 0;
    frame.classList.toggle("empty", canvas.hidden);
    if (canvas.hidden) {
        frame.append(element("p", "omitted", logs.length ? note : "No log is chosen."));
        return;
    }
    if (note) figure.append(element("p", "muted omitted", note));
    new Chart(canvas, {
        type: "scatter",
        data: {datasets},
        options: {
            animation: false,
            maintainAspectRatio: false,
            interaction: {mode: "nearest", intersect: false},
            scales: {x: plot.x(points), y: plot.y(points)},
            plugins: {
                legend: {display: false},
                tooltip: {
                    displayColors: false,
                    filter: (_, index) => index === 0,
                    callbacks: {
                        title: items => items.map(item => item.dataset.label || ""),
                        label: item => /** @type {Point} */ (item.raw).label,
                    },
                },
            },
        },
    });
}
