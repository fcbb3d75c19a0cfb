// node bench.js BUILD measures how fast gari-lab reads each form of log, and how soon a million pauses' page opens.
"use strict";
const fs = require("fs");
const path = require("path");
const {withBrowser} = require("./browser");
const {bin, inScratchFolder, run, succeeded, write} = require("./harness");
const {samples, logOf} = require("./samples");

const SIZE = 100e6;
const ROUNDS = 3;

// The least CPU time, user and system, that gari-lab takes. Other processes hardly change it.
function cpuSeconds(...args) {
    const script = 'TIMEFORMAT="%U %S"; LC_ALL=C; time "$@" >/dev/null 2>&1';
    return Math.min(...Array.from({length: ROUNDS}, () => {
        const result = run("bash", ["-c", script, "bash", path.join(bin, "gari-lab"), ...args]);
        succeeded(result);
        return result.stderr.split(" ").reduce((sum, seconds) => sum + Number(seconds), 0);
    }));
}

function measureStats(name, text) {
    const rate = text.length / 1e6 / cpuSeconds("stats", write("gc.log", text));
    console.log(`${rate.toFixed(0).padStart(5)} MB/s  ${name}`);
}

inScratchFolder(async () => {
    console.log(`stats, on ${SIZE / 1e6} MB of each form, by CPU time:`);
    for (const [form, {text}] of Object.entries(samples)) measureStats(form, text.repeat(SIZE / text.length));
    measureStats("a million pauses", logOf(Array.from({length: 1e6}, () => 1 / Math.sqrt(Math.random() + 1e-5))));

    const writing = cpuSeconds("report", "gc.log", "-o", "page.html");
    const opening = await withBrowser(async open => (await open("page.html")).evaluate(() => performance.now()));
    console.log(`report, on the million pauses: ${writing.toFixed(2)} s of CPU time for a page of ` +
        `${(fs.statSync("page.html").size / 1e3).toFixed(0)} KB, which is drawn after ${(opening / 1e3).toFixed(2)} s`);
});
