// Runs Churn on a real JVM, and checks gari-lab's figures against the totals of the management beans.
"use strict";
const fs = require("fs");
const {assert, compilePrograms, expect, run, statsOfFiles, succeeded} = require("./harness");

const MEGABYTES = 200;
const DECORATORS = ["none", "time,tags", "uptimemillis,pid,tid", "timenanos,level", "t,utc,u,tm,um,tn,un,hn,p,ti,l,tg"];
const isConcurrent = collector => !["Serial", "Parallel", "Epsilon"].includes(collector);

// Returns the summary of the -Xlog:gc* log and the beans' totals, having checked that all other logs of the run agree.
function churn(java, collector, flags) {
    compilePrograms();
    const folder = fs.mkdtempSync(collector);
    const outputs = [["gc*", "uptime,level,tags"], ["gc*=debug", "uptime"], ...DECORATORS.map(set => ["gc*", set])];
    if (collector !== "ZGC") outputs.push(["gc", "uptime"]);
    const logging = outputs.map(([tags, decorators], index) => `-Xlog:${tags}:${folder}/${index}.log:${decorators}`);
    logging.push(`-Xlog:gc*:file=${folder}/rotated::filecount=900,filesize=8k`);
    const output = succeeded(run(java, ["-Xmx64m", ...flags, ...logging, "Churn", String(MEGABYTES)]));

    const summaries = statsOfFiles(...fs.readdirSync(folder).sort().map(name => `${folder}/${name}`));
    assert.equal(summaries.length, outputs.length + 1);
    const {pauses, total_ms, max_ms, stalls} = summaries[0];
    for (const summary of summaries) {
        expect(summary, {collector, stalls, warnings: []});
        // gari can end while a concurrent thread has written its pause to only some of the files.
        if (java.endsWith("gari") && isConcurrent(collector) && Math.abs(summary.pauses - pauses) === 1) continue;
        expect(summary, {pauses, total_ms, max_ms});
    }
    const [count, millis] = output.match(/^beans (\d+) (\d+)$/m).slice(1).map(Number);
    const countOf = pattern =>
        summaries[0].kinds.filter(({kind}) => pattern.test(kind)).reduce((sum, kind) => sum + kind.pauses, 0);
    return {summary: summaries[0], count, millis, countOf};
}

module.exports = {churn, isConcurrent};
