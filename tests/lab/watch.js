// gari-lab watch, on files that the tests write and rotate, and on real JVMs.
"use strict";
const fs = require("fs");
const path = require("path");
const zlib = require("zlib");
const {assert, bin, compilePrograms, jdkTool, lab, refused, run, start, statsOfFiles, succeeded, test, write} =
    require("./harness");
const {logOf, openj9Log} = require("./samples");

// Line N has the pause of 100 + N ms.
const lines = logOf(Array.from({length: 30}, (_, index) => 101 + index)).match(/.*\n/g);
const some = (from, to) => lines.slice(from, to + 1).join("");
const seen = (watch, number) => watch.until(new RegExp(` ${100 + number} ms  `));
const printed = watch => Array.from(watch.stdout.matchAll(/ (\d+) ms {2}[A-Z]/g), match => match[1] - 100);
const upTo = (last, first = 1) => Array.from({length: last - first + 1}, (_, index) => first + index);

async function finish(watch, count) {
    watch.child.kill("SIGINT");
    assert.equal(await watch.ended, 0, watch.stderr);
    assert.match(watch.stdout, new RegExp(`^All +${count} `, "m"));
}

test("it follows a log that is written in pieces, renamed, and truncated", async () => {
    const watch = start(["watch", write("live.log", some(0, 12) + lines[13].slice(0, -5))]);
    await seen(watch, 12);
    fs.appendFileSync("live.log", lines[13].slice(-5));
    await seen(watch, 13);
    // It is stopped, so that it misses two rotations.
    watch.child.kill("SIGSTOP");
    for (const [part, from] of [14, 16].entries()) {
        fs.appendFileSync("live.log", some(from, from + 1));
        fs.renameSync("live.log", `live.log.${part}`);
    }
    write("live.log", some(18, 20));
    watch.child.kill("SIGCONT");
    await seen(watch, 20);
    write("live.log", some(21, 21));
    await seen(watch, 21);
    await finish(watch, 21);
    assert.match(watch.stdout, /^\.\.\. 2 earlier\nuptime 0\.503 s +103 ms {2}Young \(Allocation Failure\), 20.0 MB/);
    assert.deepEqual(printed(watch), upTo(21, 3));
    assert.doesNotMatch(watch.stderr, /Warning/);
});

test("it waits for a log, and follows the numbered parts of JDK 8 and OpenJ9", async () => {
    const legacy = start(["watch", "old.log"]);
    await legacy.until(/Waiting for old.log/);
    write("old.log.0.current", "1.000: [GC 20K->10K(90K), 0.101 secs]\n");
    await seen(legacy, 1);
    fs.renameSync("old.log.0.current", "old.log.0");
    write("old.log.1.current", "2.000: [GC 20K->10K(90K), 0.102 secs]\n");
    await seen(legacy, 2);
    await finish(legacy, 2);

    const text = openj9Log([[101, "scavenge"], [102, "global"]]), cut = text.lastIndexOf("<exclusive-start");
    const openj9 = start(["watch", write("j9.xml.001", `${text.slice(0, cut)}</verbosegc>\n`)]);
    await seen(openj9, 1);
    write("j9.xml.002", text.slice(cut));
    await openj9.until(/^2025-03-11 09:00:02.000 +102 ms {2}Global \(System.gc\(\)\)/m);
    await finish(openj9, 2);
});

test("it follows a pipe to its end, with stalls and slow safepoints", () => {
    const text = `${some(0, 1)}[1.000s][info][gc] Allocation Stall (main) 4.000ms\n[2.000s][info][safepoint] ` +
        'Safepoint "ThreadDump", Time since last: 9 ns, Reaching safepoint: 30000000 ns, Total: 31000000 ns\n';
    const output = succeeded(lab(["watch", "-"], text));
    assert.match(output, /4.00 ms {2}Allocation stall of one thread\n.* 31.0 ms {2}Safepoint ThreadDump, 30.0 ms to/);
});

test("what cannot be followed is refused", () => {
    refused(lab(["watch"]), /name one GC log/);
    refused(lab(["watch", "."]), /is a folder/);
    refused(lab(["watch", "no/gc.log"]), /cannot be read: No such file/);
    refused(lab(["watch", write("old.gz", zlib.gzipSync(some(0, 1)))]), /is compressed/);
    assert.match(lab(["watch", "-"], "prose\n").stderr, /Error: standard input holds no GC records/);
});

for (const [vm, java] of [["gari", path.join(bin, "gari")], ["HotSpot", jdkTool("java")]]) {
    test(`it misses no pause of ${vm}'s rotating log`, async () => {
        compilePrograms();
        const folder = fs.mkdtempSync(vm);
        const watch = start(["watch", write(`${folder}/gc.log`, "")]);
        await watch.until(/Watching/);
        const logging = `-Xlog:gc*:file=${folder}/gc.log::filecount=99,filesize=4k`;
        succeeded(run(java, ["-Xmx64m", "-XX:+UseSerialGC", logging, "Churn", "300"]));
        await watch.until(/Full \(System.gc\(\)\)/);
        const parts = fs.readdirSync(folder).map(name => `${folder}/${name}`)
            .filter(name => fs.statSync(name).size);
        await finish(watch, statsOfFiles(...parts)[0].pauses);
        assert.ok(parts.length > 2);
    });
}
