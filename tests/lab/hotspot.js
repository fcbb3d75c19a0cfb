// Fresh logs of the installed HotSpot. Its beans time a pause from other points than its log, so only counts agree.
"use strict";
const {assert, jdkTool, run, test} = require("./harness");
const {churn, isConcurrent} = require("./live");

const java = jdkTool("java");
const version = Number(run(java, ["-version"]).stderr.match(/version "(\d+)/)[1]);
const collectors = {Serial: "Serial", Parallel: "Parallel", G1: "G1", ZGC: "Z", Shenandoah: "Shenandoah"};

for (const [collector, flag] of Object.entries(collectors)) {
    const flags = [`-XX:+Use${flag}GC`];
    if (run(java, [...flags, "-version"]).status !== 0) continue; // Oracle's builds have no Shenandoah.
    test(`HotSpot ${version}'s ${collector}`, () => {
        const {summary, count, countOf} = churn(java, collector, flags);
        // No bean counts G1's remark and cleanup before JDK 20. A concurrent cycle can go on after the beans are read.
        const counted = summary.pauses - (version < 20 ? countOf(/Remark|Cleanup/) : 0);
        assert.ok(count > 0);
        const lateness = isConcurrent(collector) ? 8 : 0;
        assert.ok(counted >= count && counted <= count + lateness, `${counted} pauses, and ${count} in the beans`);
    });
}
