// node screenshot.js PAGE PICTURE [WIDTH [LAST-ELEMENT [dark]]] saves a picture of a page, down to that CSS selector.
// PAGE may end in a #fragment. BROWSER_NAME=Firefox chooses that one.
"use strict";
const {withBrowser} = require("./browser");

const [address, picture, width = "1280", last = "html", theme = "light"] = process.argv.slice(2);
const [file, fragment] = address.split(/(?=#[^/]*$)/);
withBrowser(async open => {
    const page = await open(file, {width: Number(width), dark: theme === "dark", fragment});
    await page.screenshot(picture, last);
    if (page.problems.length) throw new Error(page.problems.join("\n"));
}, process.env.BROWSER_NAME);
