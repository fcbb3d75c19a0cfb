// node run.js BUILD SUITE... tests gari-lab's commands from outside. A suite is a file beside this one.
"use strict";
const {tests, inScratchFolder} = require("./harness");

const suites = process.argv.slice(3);
inScratchFolder(async () => {
    suites.forEach(suite => require(`./${suite}`));
    let failed = 0;
    for (const {name, body} of tests) {
        try {
            await body();
        } catch (error) {
            failed++;
            console.log(`FAIL ${name}\n${error.stack}`);
        }
    }
    console.log(`gari-lab (${suites.join(", ")}): ${tests.length - failed} passed, ${failed} failed`);
    process.exitCode = failed ? 1 : 0;
});
