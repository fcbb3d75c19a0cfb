// The site that `make lessons` has written.
/* eslint-env browser */
"use strict";
const fs = require("fs");
const path = require("path");
const {BROWSERS, withBrowser} = require("./browser");
const {assert, bin, test} = require("./harness");

const site = path.resolve(bin, "../lessons");
const index = path.join(site, "index.html");
const read = file => fs.readFileSync(file, "utf8");
const lesson = name => path.join(site, "docs/lessons", `${name}.html`);
const lessons = fs.readdirSync(path.join(__dirname, "../../docs/lessons"))
    .filter(name => /^\d.*\.md$/.test(name))
    .map(name => lesson(path.basename(name, ".md")));

test("each link of the site leads to a page of it, and to a heading there", () => {
    const pages = new Set([index]);
    for (const page of pages) {
        for (const [, link, anchor] of read(page).matchAll(/ (?:href|src)="([^":#]*)(?:#([^"]*))?"/g)) {
            const target = link ? path.resolve(path.dirname(page), link) : page;
            assert.ok(target.startsWith(site) && fs.existsSync(target), `${page}: ${link}`);
            if (!target.endsWith(".html") || target.includes("/replays/")) continue;
            assert.ok(!anchor || read(target).includes(` id="${anchor}"`), `${page}: ${link}#${anchor}`);
            pages.add(target);
        }
    }
    assert.deepEqual(lessons.filter(page => !pages.has(page)), []);
    assert.match(read(path.join(site, "examples/Cycles.java.html")), /WeakReference&lt;Node&gt;/);
});

test("Next leads through every lesson once", () => {
    const next = page => (/rel="next" href="(.*?)\.html"/.exec(read(page)) || [])[1];
    const course = [lessons.find(page => !read(page).includes('rel="prev"'))];
    for (const page of course) if (next(page) && course.length <= lessons.length) course.push(lesson(next(page)));
    assert.deepEqual(course.sort(), lessons);
});

test("the replays have their sources, and anybody can read them", () => {
    const replays = fs.readdirSync(path.join(site, "replays"));
    assert.ok(replays.includes("generations.html"));
    assert.match(read(path.join(site, "replays/sum.html")), /sum \+= values/);
    for (const name of replays) assert.ok(fs.statSync(path.join(site, "replays", name)).mode & fs.constants.S_IROTH);
});

async function enter(page, text) {
    const isThere = start => document.activeElement.matches("a, summary") &&
        document.activeElement.textContent.startsWith(start);
    for (let tabs = 0; !await page.evaluate(isThere, text); tabs++) {
        assert.ok(tabs < 50, `Tab does not reach ${text}`);
        await page.press("Tab");
    }
    await page.press("Enter");
}

// A question is lost if its page goes away meanwhile.
async function arrive(page, name) {
    const isThere = end => location.pathname.endsWith(end) && document.readyState === "complete";
    for (let tries = 0; !await page.evaluate(isThere, name).catch(() => false); tries++) {
        assert.ok(tries < 1000, `${name} is not opened`);
        await new Promise(resolve => setTimeout(resolve, 20));
    }
}

// These run in the page.
const unfolded = () => Array.from(document.querySelectorAll("details"), details => details.open);

function overflow() {
    document.querySelectorAll("details").forEach(details => (details.open = true));
    return document.documentElement.scrollWidth - document.documentElement.clientWidth;
}

// The least contrast of a text with what lies behind it, as WCAG 2 defines that; and whether the page is dark.
function colours() {
    const channels = colour => colour.match(/[\d.]+/g).map(Number);
    const luminance = colour => channels(colour).slice(0, 3).map(value => value / 255)
        .map(value => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
        .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = element => {
        const colour = getComputedStyle(element).backgroundColor;
        return channels(colour)[3] === 0 ? behind(element.parentElement) : luminance(colour);
    };
    const ratios = Array.from(document.querySelectorAll("body *"),
        element => luminance(getComputedStyle(element).color) / behind(element));
    const contrast = Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio)));
    return {contrast, isDark: behind(document.body) < 0.2};
}

async function assertReadable(page, dark) {
    assert.equal(await page.evaluate(overflow), 0, await page.evaluate(() => document.title));
    const {contrast, isDark} = await page.evaluate(colours);
    assert.ok(contrast >= 4.5 && isDark === dark, `contrast ${contrast}, dark ${isDark}`);
    assert.deepEqual(page.problems, []);
}

for (const browser of BROWSERS) {
    test(`a lesson is followed by keyboard on a projector, in ${browser}`, () => withBrowser(async open => {
        const page = await open(index, {width: 1024, height: 768});
        await assertReadable(page, false);
        await enter(page, "3. Generations");
        await arrive(page, "03-generations.html");
        assert.deepEqual(await page.evaluate(unfolded), [false, false]);
        await enter(page, "Hint");
        assert.deepEqual(await page.evaluate(unfolded), [true, false]);
        await enter(page, "Answer");
        assert.deepEqual(await page.evaluate(unfolded), [true, true]);
        await assertReadable(page, false);
        await enter(page, "Next");
        await arrive(page, "04-barriers.html");

        await page.go(lesson("03-generations"));
        await enter(page, "Open the replay: generations");
        await arrive(page, "replays/generations.html");
        await page.press("ArrowRight");
        assert.match(await page.evaluate(() => location.hash), /^#objects-\d+$/);
        assert.deepEqual(page.problems, []);
    }, browser));

    test(`every lesson fits a phone in dark mode, in ${browser}`, () => withBrowser(async open => {
        const page = await open(lesson("02-cycles"), {width: 360, height: 740, dark: true, touch: true});
        await page.evaluate(() => document.querySelector("summary").scrollIntoView());
        await page.click("summary");
        assert.deepEqual(await page.evaluate(unfolded), [true, false]);
        for (const file of [index, ...lessons]) {
            await page.go(file);
            await assertReadable(page, true);
        }
    }, browser));
}
