// The four charts of the report's logs. Times in the data are milliseconds, and sizes are megabytes.
/* global axis, byId, dots, drawPlot, isNarrow, line, logAxis, sizeText, timeText */
/* exported drawCharts */
"use strict";

// A logarithmic axis has no zero, and logs round to microseconds.
const SHORTEST = 0.001;

/** @param {Log} log */
function lackOfPauses(log) {
    if (!log.logsPauses) return "Pauses are not logged";
    return log.pauseCount > 0 && log.span === null ? "No time stamps" : "No pauses";
}

/** @param {Log} log */
function isThinned(log) {
    return log.pauseCount > log.pauses.length;
}

/** @type {<Item extends [number, number, ...unknown[]]>(items: Item[], stretch: Stretch) => Item[]} */
const within = (items, [from, to]) => items.filter(([start, length]) => start <= to && start + length >= from);

// The curves of a whole log come with the page, which may hold only a sample of its pauses. Those of a part are worked
// out here, in the way that series.c explains.

/**
 * @param {Log} log
 * @param {Timeline} time
 */
function isCut(log, time) {
    return time.zoom !== null && log.span !== null && !isThinned(log);
}

/** @param {Timeline} time */
function curveCaveat(time) {
    /** @param {Log} log */
    const holds = log => time.zoom !== null && !isCut(log, time);
    return {text: "The curve is that of the whole log, and only --from and --to can narrow it,", holds};
}

/** @type {(log: Log, time: Timeline) => Log["percentiles"]} */
function percentilesOf(log, time) {
    if (!isCut(log, time)) return log.percentiles;
    const sorted = within(log.pauses, time.stretch(log)).map(([, length]) => length).sort((a, b) => a - b);
    return sorted.map((length, index) => [sorted.length / (sorted.length - index), length]);
}

/** @type {(log: Log, time: Timeline) => Log["utilisation"]} */
function utilisationOf(log, time) {
    if (!isCut(log, time) || log.utilisation.length === 0) return log.utilisation;
    const [from, to] = time.stretch(log).map(end => Math.min(Math.max(end, 0), log.span || 0));
    if (from >= to) return [];
    const pauses = within(log.pauses, [from, to])
        .map(([at, length]) => [Math.max(at, from), Math.min(at + length, to)]);
    /** @param {number} window */
    const mostPaused = window => {
        let [most, sum, next] = [0, 0, 0];
        for (const [start, end] of pauses) {
            for (; next < pauses.length && pauses[next][0] < start + window; next++) {
                sum += pauses[next][1] - pauses[next][0];
            }
            most = Math.max(most, sum - Math.max(pauses[next - 1][1] - start - window, 0));
            sum -= end - start;
        }
        return most;
    };
    const longest = Math.max(SHORTEST, ...pauses.map(([start, end]) => end - start));
    const windows = [SHORTEST, longest];
    for (let window = longest * 1.26; window < to - from; window *= 1.26) windows.push(window);
    return [...windows, to - from].map(window => [window, Math.max(1 - mostPaused(window) / window, 0)]);
}

/** @param {Point[]} points */
function pauseAxis(points) {
    return logAxis("", timeText, points.map(point => point.y), 1.5);
}

/**
 * @param {Timeline} time
 * @returns {Plot}
 */
function pausePlot(time) {
    /** @type {(log: Log, start: number, length: number, kind: string) => Point} */
    const point = (log, start, length, kind) => ({
        x: time.x(log, Math.max(start, time.stretch(log)[0])),
        y: Math.max(length, SHORTEST),
        label: `${kind}, ${timeText(length)}, ${time.text(log, start)}`,
    });
    /** @type {(log: Log, full: boolean) => Point[]} */
    const pauses = (log, full) =>
        within(log.pauses, time.stretch(log)).filter(pause => pause[3] === full)
            .map(([at, length, kind]) => point(log, at, length, log.kinds[kind]));
    /** @param {Log} log */
    const datasets = log => [
        dots(log, pauses(log, false)),
        dots(log, pauses(log, true), {pointStyle: "rectRot", pointRadius: 4.5, borderColor: log.color}),
        dots(log, within(log.stalls, time.stretch(log)).map(stall => point(log, ...stall)), {
            pointStyle: log.isPeer ? "cross" : "crossRot",
            pointRadius: 4,
            borderWidth: 1.5,
            order: -1,
            borderColor: log.color,
        }),
    ];
    return {
        id: "pauses",
        datasets: log => (time.shows(log) ? datasets(log) : []),
        x: time.axis,
        y: pauseAxis,
        lack: lackOfPauses,
        caveat: {text: "Only the longest pauses and a sample are drawn", holds: isThinned},
    };
}

/**
 * Heaps go up and down over the same sizes, and one would hide another. So each log has a lane. All have one scale,
 * unless that would flatten some.
 *
 * @param {Timeline} time
 * @param {Log[]} logs
 * @returns {Plot}
 */
function heapPlot(time, logs) {
    const lanes = logs.filter(log => time.shows(log) && log.heap.length > 0).reverse();
    const peaks = lanes.map(log => Math.max(1, ...log.heap.flatMap(sample => sample.slice(1))));
    const largest = Math.max(1, ...peaks);
    const isOneScale = peaks.every(peak => peak * 10 >= largest);
    const laneHeight = largest * 1.15;
    /** @param {Log} log */
    const gainOf = log => (isOneScale ? 1 : largest / peaks[lanes.indexOf(log)]);
    /** @type {(log: Log, column: 1|2) => Point[]} */
    const points = (log, column) =>
        log.heap.map(sample => ({
            x: time.x(log, sample[0]),
            y: lanes.indexOf(log) * laneHeight + sample[column] * gainOf(log),
            label: `${sizeText(sample[1])} before, ${sizeText(sample[2])} after, ${time.text(log, sample[0])}`,
        }));
    /** @type {(log: Log, column: 1|2, opacity: string, options: Partial<Dataset>) => Dataset} */
    const area = (log, column, opacity, options) =>
        line(log, points(log, column), {
            borderDash: [],
            backgroundColor: log.color + opacity,
            fill: {value: lanes.indexOf(log) * laneHeight},
            ...options,
        });
    /** @param {Log} log */
    const datasets = log => [
        area(log, 2, "60", {borderWidth: 1.25}),
        area(log, 1, "28", {borderWidth: 1, borderColor: `${log.color}50`}),
    ];
    /** @param {number} floor */
    const name = floor => {
        const log = lanes[Math.round(floor / laneHeight)];
        const label = log.point ? log.point.curve : log.label;
        const most = isNarrow() ? 11 : 18;
        return label.length > most ? `${label.slice(0, most / 2)}…${label.slice(1 - most / 2)}` : label;
    };
    /** @param {Scale} scale */
    const afterBuildTicks = scale => {
        scale.ticks = lanes.map((_, lane) => ({value: lane * laneHeight}));
    };
    const ticks = {callback: name, autoSkip: false, align: "end"};
    const stacked = {min: 0, max: lanes.length * laneHeight, afterBuildTicks, ticks};
    const title = `each 0 to ${isOneScale ? sizeText(largest) : "its own peak"}`;
    const y = () => (lanes.length === 1 ? axis("", sizeText, {min: 0}) : axis(title, name, stacked));
    return {
        id: "heap",
        datasets: log => (lanes.includes(log) ? datasets(log) : []),
        x: time.axis,
        y,
        lack: log => (log.heap.length > 0 ? "No time stamps" : "No heap sizes are logged"),
    };
}

/**
 * Its x is one in how many pauses is longer, which spreads out the tail: 90% is 10, and 99% is 100.
 *
 * @param {Timeline} time
 * @returns {Plot}
 */
function percentilePlot(time) {
    /** @param {number} rarity */
    const percent = rarity => `${Number((100 - 100 / rarity).toFixed(Math.floor(Math.log10(rarity))))}%`;
    /** @param {Log} log */
    const datasets = log => {
        const data = percentilesOf(log, time).map(([rarity, length], index, all) => ({
            x: rarity,
            y: Math.max(length, SHORTEST),
            label: `${index === all.length - 1 ? "longest" : percent(rarity)}: ${timeText(length)}`,
        }));
        return [line(log, data, {pointRadius: data.map((_, index) => (index === data.length - 1 ? 3.5 : 0))})];
    };
    /** @param {Point[]} points */
    const x = points =>
        logAxis("percentile; the dot is the longest pause", percent, [1, ...points.map(point => point.x * 1.1)], 1);
    return {id: "percentiles", datasets, x, y: pauseAxis, lack: lackOfPauses, caveat: curveCaveat(time)};
}

/**
 * @param {Timeline} time
 * @returns {Plot}
 */
function utilisationPlot(time) {
    /** @param {Log} log */
    const points = log =>
        utilisationOf(log, time).map(([length, share]) => ({
            x: length,
            y: share * 100,
            label: `at least ${(Math.floor(share * 1e4) / 100).toFixed(2)}% of any ${timeText(length)}`,
        }));
    /** @param {Point[]} all The axis starts a little before the first curve leaves zero. */
    const x = all => {
        const lengths = all.map(point => point.x);
        const rise = Math.min(Math.max(...lengths), ...all.filter(point => point.y > 0).map(point => point.x));
        const start = Math.max(rise / 4, Math.min(...lengths));
        return logAxis("length of the window", timeText, [start, Math.max(...lengths)], 1);
    };
    return {
        id: "utilisation",
        datasets: log => [line(log, points(log), {clip: {left: 0, top: 4, right: 4, bottom: 4}})],
        x,
        y: () => axis("", value => `${value}%`, {min: 0, max: 100}),
        lack: log => (log.isMixed ? "Several JVMs are mixed" : lackOfPauses(log)),
        caveat: curveCaveat(time),
    };
}

/**
 * @param {Log[]} logs Those to show. The axes fit them, so hiding one log gives a closer look at the others.
 * @param {Timeline} time
 */
function drawCharts(logs, time) {
    byId("charts").style.setProperty("--lanes", String(logs.length));
    for (const plot of [pausePlot(time), heapPlot(time, logs), percentilePlot(time), utilisationPlot(time)]) {
        drawPlot(plot, logs);
    }
}
