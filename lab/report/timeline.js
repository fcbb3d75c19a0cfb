// The time axis that the charts of a run share, and zooming in on it. Times are in milliseconds.
/* global Chart, axis, byId, element, isNarrow, rounded */
/* exported timeline, onZoom, showZoom */
"use strict";

/**
 * @typedef {[from: number, to: number]} Stretch Of the axis.
 * @typedef {ReturnType<timeline>} Timeline
 */

const [MINUTE, HOUR, DAY] = [60e3, 3600e3, 86400e3];

/**
 * Logs share the wall clock if all have it, and they are of much the same time. Otherwise most of the axis would be
 * empty, and they are drawn from a common start.
 *
 * @param {Log[]} logs Those with time stamps.
 * @returns {?{midnight: number, zone: ?number}} The start of the first day, and what local time is ahead of UTC.
 */
function sharedClock(logs) {
    const clocks = logs.flatMap(({clock, span}) => (clock ? [{...clock, span: span || 0}] : []));
    if (clocks.length === 0 || clocks.length < logs.length) return null;
    const first = clocks.reduce((a, b) => (b.date < a.date ? b : a));
    const extent = Math.max(...clocks.map(({date, span}) => date + span)) - first.date;
    const agree = clocks.every(({zone}) => (zone === null) === (first.zone === null));
    if (!agree || extent > 1.5 * clocks.reduce((sum, {span}) => sum + span, 0)) return null;
    const ahead = first.zone || 0;
    return {midnight: Math.floor((first.date + ahead) / DAY) * DAY - ahead, zone: first.zone};
}

/**
 * "2025-03-11 09:00:06.597"
 *
 * @param {number} date
 * @param {?number} zone
 */
function dateText(date, zone) {
    return new Date(date + (zone || 0)).toISOString().replace("T", " ").slice(0, -1);
}

/**
 * An axis whose ticks are round times of day. Its values count from midnight.
 *
 * @param {{midnight: number, zone: ?number}} clock
 * @param {Stretch} stretch
 * @param {number} unit
 */
function clockAxis({midnight, zone}, [from, to], unit) {
    const steps = [1, 1e3, MINUTE].flatMap(base => [1, 2, 5, 10, ...base > 1 ? [15, 30] : [20, 50, 100, 200, 500]]
        .map(count => count * base)).concat([1, 2, 3, 6, 12, 24, 48, 168].map(count => count * HOUR));
    const most = isNarrow() ? 3 : 6;
    const step = steps.find(size => (to - from) / size <= most) || Math.ceil((to - from) / most / DAY) * DAY;
    const [start, end] = [to - from > DAY ? 5 : 11, step < 1e3 ? 23 : step < MINUTE ? 19 : step < DAY ? 16 : 10];
    /** @param {Scale} scale */
    const afterBuildTicks = scale => {
        scale.ticks = [];
        for (let at = Math.ceil(from / step) * step; at <= to; at += step) scale.ticks.push({value: at / unit});
    };
    const offset = zone ? (zone < 0 ? "-" : "+") + dateText(Math.abs(zone), 0).slice(11, 16) : "";
    const zoneName = zone === null ? "local time" : `UTC${offset}`;
    const title = `from ${dateText(midnight + from, zone).slice(0, 19)}, ${zoneName}`;
    return axis(title, value => dateText(midnight + Math.round(value * unit), zone).slice(start, end),
        {min: from / unit, max: to / unit, afterBuildTicks});
}

/** @param {Log} log */
function originText({label, origin, clock}) {
    const date = clock ? `, at ${clock.text}` : "";
    if (origin === 0) return clock ? `In ${label}, time 0 is the JVM's start${date}. ` : "";
    const when = origin === null ? "and not the JVM's start" : `${(origin / 1000).toFixed(3)} s after the JVM's start`;
    return `In ${label}, time 0 is the log's first record, ${when}${date}. `;
}

/**
 * It counts the pauses if no log has time stamps.
 *
 * @param {Log[]} logs
 * @param {?Stretch} zoom
 */
function timeline(logs, zoom) {
    const timed = logs.filter(log => log.span !== null);
    const clock = sharedClock(timed);
    const isUptime = !clock && timed.every(log => log.origin !== null && log.origin === timed[0].origin);
    /** @type {(log: Log) => number} Where its time 0 lies. */
    const start = log => (clock && log.clock ? log.clock.date - clock.midnight : isUptime ? log.origin || 0 : 0);
    /** @type {Stretch} */
    const whole = [Math.min(...timed.map(start)), Math.max(...timed.map(log => start(log) + (log.span || 0)))];
    const [from, to] = zoom || [whole[0], whole[1] + Math.max(whole[1] - whole[0], 1) / 100];
    const length = whole[1] - whole[0];
    const [unit, name] =
        length > 3 * HOUR ? [HOUR, "hours"] : length > 10 * MINUTE ? [MINUTE, "minutes"] : [1e3, "seconds"];
    /** @param {number} value */
    const tickText = value => value.toLocaleString("en", {maximumFractionDigits: 6});
    return {
        isTimed: timed.length > 0,
        whole,
        zoom,
        unit,
        origins: clock ? "" : timed.filter(log => !isUptime || log.origin === 0).map(originText).join(""),
        /** @param {Log} log */
        shows: log => timed.length === 0 || log.span !== null,
        /** @type {(log: Log) => Stretch} The part of it that is shown, in its own time. */
        stretch: log => (zoom ? [from - start(log), to - start(log)] : [-Infinity, Infinity]),
        /** @type {(log: Log, time: number) => number} */
        x: (log, time) => (timed.length ? (start(log) + time) / unit : time),
        /** @type {(log: Log, time: number) => string} */
        text: (log, time) =>
            !timed.length ? `number ${time}` :
                log.clock ? `at ${dateText(log.clock.date + time, log.clock.zone)}` :
                    log.origin === null ? `${(time / 1000).toFixed(3)} s into the log` :
                        `at uptime ${((log.origin + time) / 1000).toFixed(3)} s`,
        axis: () =>
            !timed.length ? axis("collections in order, for the log has no time stamps", rounded, {min: 0}) :
                clock ? clockAxis(clock, [from, to], unit) :
                    axis(`${name} since ${isUptime ? "the JVM's start" : "the start of each log"}`, tickText,
                        {min: from / unit, max: to / unit}),
    };
}

// ---- Zooming ----

/** @returns {HTMLInputElement[]} */
function sliders() {
    return ["from", "to"].map(id => /** @type {HTMLInputElement} */ (byId(id)));
}

/** @param {Timeline} time */
function showZoom({isTimed, whole, zoom}) {
    byId("zoom").hidden = !isTimed;
    /** @type {HTMLButtonElement} */ (byId("unzoom")).disabled = !zoom;
    sliders().forEach((slider, end) => {
        slider.valueAsNumber = zoom ? (zoom[end] - whole[0]) / (whole[1] - whole[0]) * 100 : end * 100;
    });
}

/**
 * Lets a drag across a chart choose a stretch of it.
 *
 * @param {HTMLElement} canvas
 * @param {(from: number, to: number) => void} choose It gets values of the x axis.
 */
function onDrag(canvas, choose) {
    const band = element("div", "band");
    let start = NaN;
    canvas.addEventListener("pointerdown", event => {
        start = event.button === 0 ? event.offsetX : NaN;
        canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({offsetX}) => {
        if (isNaN(start)) return;
        Object.assign(band.style, {left: `${Math.min(start, offsetX)}px`, width: `${Math.abs(offsetX - start)}px`});
        canvas.after(band);
    });
    /** @param {PointerEvent} event */
    const finish = ({type, offsetX}) => {
        const chart = Chart.getChart(canvas.id);
        const ends = [start, offsetX].sort((a, b) => a - b);
        start = NaN;
        band.remove();
        if (type === "pointercancel" || !chart || !(ends[1] - ends[0] > 5)) return;
        const {x} = chart.scales;
        const [from, to] = ends.map(pixel => Math.min(Math.max(x.getValueForPixel(pixel) || 0, x.min), x.max));
        choose(from, to);
    };
    canvas.addEventListener("pointerup", finish);
    canvas.addEventListener("pointercancel", finish);
}

/**
 * @param {() => Timeline} current
 * @param {(zoom: ?Stretch) => void} change
 */
function onZoom(current, change) {
    /** @type {(from: number, to: number) => void} */
    const choose = (from, to) => change(current().isTimed && to - from >= 1 ? [from, to] : current().zoom);
    for (const id of ["pauses", "heap"]) {
        onDrag(byId(id), (from, to) => choose(from * current().unit, to * current().unit));
    }
    for (const slider of sliders()) {
        slider.addEventListener("change", () => {
            const [start, end] = current().whole;
            const [from, to] = sliders().map(({valueAsNumber}) => start + (end - start) * valueAsNumber / 100);
            choose(from, to);
        });
    }
    byId("unzoom").addEventListener("click", () => change(null));
}
