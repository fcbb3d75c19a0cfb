// What a release of gari wrote must keep opening whole. tests/released has a folder for each release's commit.
"use strict";
const fs = require("fs");
const path = require("path");
const {assert, expect, lab, statsOfFiles, test} = require("./harness");

const root = path.join(__dirname, "../released");

for (const release of fs.readdirSync(root)) {
    const pathOf = name => path.join(root, release, name);
    const rows = fs.readFileSync(pathOf("expected.tsv"), "utf8").trimEnd().split("\n").slice(1);
    for (const [name, collector, ...figures] of rows.map(row => row.split("\t"))) {
        const [pauses, total_ms, max_ms] = figures.map(Number);
        test(`${release}'s ${name}`, () =>
            expect(statsOfFiles(pathOf(name))[0], {collector, pauses, total_ms, max_ms, warnings: []}));
    }
    for (const name of fs.readdirSync(pathOf(".")).filter(file => file.endsWith(".recording"))) {
        test(`${release}'s ${name}`, () => {
            const {status, stderr} = lab(["replay", pathOf(name), "-o", "released.html"]);
            assert.deepEqual([status, stderr], [0, "Wrote released.html\n"]);
            assert.match(fs.readFileSync("released.html", "utf8"), /Playlist\$Song/);
        });
    }
}
