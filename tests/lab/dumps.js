// Heap dumps of the installed HotSpot in each layout of objects, and as users pass them on.
"use strict";
const fs = require("fs");
const path = require("path");
const zlib = require("zlib");
const {assert, bin, compilePrograms, jdkTool, lab, refused, run, succeeded, test, write} = require("./harness");

const java = jdkTool("java");
const analysisOf = file => JSON.parse(succeeded(lab(["heap", "--json", "--top", "5000", file])));

const layouts = [
    "-XX:+UseG1GC",
    "-XX:+UseZGC",
    "-XX:-UseCompressedOops",
    "-XX:-UseCompressedClassPointers",
    "-XX:-UseCompressedClassPointers -XX:-UseCompressedOops",
    "-XX:+UseCompactObjectHeaders",
    "-XX:+UseCompactObjectHeaders -XX:+UseZGC",
    "-XX:ObjectAlignmentInBytes=16",
    "-XX:ObjectAlignmentInBytes=128 -XX:-UseCompressedOops",
];
layouts.forEach((layout, index) => {
    const flags = ["-Xmx64m", "-XX:TieredStopAtLevel=1", ...layout.split(" ")];
    if (layout.includes("Compact") && run(java, [...flags, "-version"]).status !== 0) return; // They came in JDK 25.
    test(`sizes are those of HotSpot's histogram with ${layout}`, () => {
        compilePrograms();
        const rows = succeeded(run(java, [...flags, "Hoard", `${index}.hprof`, "histogram"]))
            .split("\n").map(row => row.trim().split(/ +/));
        const {histogram} = analysisOf(`${index}.hprof`);
        for (const [name, shown] of [["Hoard"], ["Hoard$Coin"], ["[LHoard;", "Hoard[]"]]) {
            const [, objects, bytes] = rows.find(row => row[3] === name).map(Number);
            const expected = {class: shown || name, objects, bytes};
            assert.deepEqual(histogram.find(row => row.class === expected.class), expected);
        }
    });
});

function dumpOf(program, name) {
    compilePrograms();
    if (!fs.existsSync(name)) succeeded(run(program, ["-Xmx64m", "-XX:+UseG1GC", "-cp", ".", "Hoard", name]));
    return fs.readFileSync(name);
}

test("a dump may be compressed, or packed with other files", () => {
    const dump = dumpOf(java, "hotspot.hprof"), whole = analysisOf("hotspot.hprof");
    // HotSpot compresses each megabyte by itself.
    const packed = Buffer.concat([dump.subarray(0, 1 << 20), dump.subarray(1 << 20)].map(part => zlib.gzipSync(part)));
    assert.deepEqual(analysisOf(write("dump.gz", packed)), whole);
    succeeded(run(jdkTool("jar"), ["cfM", "dump.zip", "Hoard.class", "hotspot.hprof"]));
    assert.deepEqual(analysisOf("dump.zip"), whole);

    succeeded(run("tar", ["cf", "dumps.tar", "dump.gz", "hotspot.hprof"]));
    refused(lab(["heap", "dumps.tar"]), /several heap dumps/);
    refused(lab(["heap", write("cut.gz", packed.subarray(0, -5000))]), /cannot be unpacked/);
    refused(lab(["heap", write("text.gz", zlib.gzipSync("text"))]), /not an HPROF heap dump, and holds none/);
    refused(run("env", ["TMPDIR=absent", path.join(bin, "gari-lab"), "heap", "dump.gz"]), /into absent: No such file/);
    refused(lab(["heap", "/dev/zero"]), /not a regular file/);
});

for (const [vm, program] of [["hotspot", java], ["gari", path.join(bin, "gari")]]) {
    test(`${vm}'s dump is whole without its end record, but not without a segment`, () => {
        const dump = dumpOf(program, `${vm}.hprof`), whole = analysisOf(`${vm}.hprof`);
        for (const lost of [4, 9]) assert.deepEqual(analysisOf(write("open.hprof", dump.subarray(0, -lost))), whole);
        const [SEGMENT, FILE_HEADER, RECORD_HEADER] = [0x1c, 31, 9];
        for (let at = FILE_HEADER; at < dump.length; at += RECORD_HEADER + dump.readUInt32BE(at + 5)) {
            if (dump[at] === SEGMENT) refused(lab(["heap", write("cut.hprof", dump.subarray(0, at))]), /is cut short/);
        }
    });
}

for (const [vm, program] of [["hotspot", java], ["gari", path.join(bin, "gari")]]) {
    test(`what grew between two dumps of ${vm} is named by class and by holder`, () => {
        compilePrograms();
        const [before, after] = [`${vm}-1.hprof`, `${vm}-2.hprof`];
        succeeded(run(program, ["-Xmx64m", "Growing", before, after]));
        const {growth, holders, classes} = JSON.parse(succeeded(lab(["heap", "--json", before, after])));
        assert.deepEqual(holders.slice(0, 2).map(({holder, objects}) => [holder, objects]),
            [["static Growing.SHOP.orders.table", 4 * 4000], ["static Growing.SHOP.notes", 2 * 4000]]);
        assert.ok(!holders.some(({holder}) => holder.includes("stock")));
        const orders = classes.find(row => row.class === "Growing$Order");
        assert.deepEqual([orders.before.objects, orders.after.objects, orders.objects], [1000, 5000, 4000]);
        assert.equal(growth.bytes, analysisOf(after).reachable.bytes - analysisOf(before).reachable.bytes);

        assert.match(succeeded(lab(["heap", before, after])), /^static Growing.SHOP.notes +\+[\d.]+ KB +\+8,000 /m);
        assert.match(succeeded(lab(["heap", after, after])), /No holder grew\.\n\nNo class grew\./);
        assert.match(succeeded(lab(["heap", after, before])), /The heap shrank/);
        refused(lab(["heap", before, after, after]), /one heap dump, or two/);
        refused(lab(["heap", before, "-o", after]), /is not replaced/);
    });
}
