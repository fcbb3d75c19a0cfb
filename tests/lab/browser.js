// Opens pages in Chromium or Firefox, for tests and screenshots, and uses them as a person does.
"use strict";
const fs = require("fs");
const {pathToFileURL} = require("url");
const {BROWSERS, Session} = require("./bidi");

// WebDriver's codes for the keys that are no characters.
const KEYS = {
    Tab: "\uE004", Enter: "\uE006", Shift: "\uE008", Escape: "\uE00C", PageUp: "\uE00E", PageDown: "\uE00F",
    End: "\uE010", Home: "\uE011", ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015",
};

// BiDi has no commands for these yet, so they go through Chromium's own protocol.
async function emulateInChromium(session, context, {dark, touch}) {
    const {session: target} = await session.send("goog:cdp.getSession", {context});
    const send = (method, params) => session.send("goog:cdp.sendCommand", {method, params, session: target});
    await send("Emulation.setTouchEmulationEnabled", {enabled: touch});
    const features = [{name: "prefers-color-scheme", value: dark ? "dark" : "light"}];
    await send("Emulation.setEmulatedMedia", {features});
}

// The page's `problems` are its exceptions, its console messages, and its requests for anything that is no file.
async function openPage(session, file, {width = 1280, height = 900, dark, touch, fragment = ""}) {
    const {context} = await session.send("browsingContext.create", {type: "tab"});
    const send = (method, params) => session.bringToFront(context).then(() => session.send(method, params));
    const problems = [];
    session.listeners.push(({method, params}) => {
        if ((params.source || params).context !== context) return;
        if (method === "log.entryAdded") problems.push(params.text);
        else if (!/^(file|data|about):/.test(params.request.url)) problems.push(params.request.url);
    });
    const resize = to => send("browsingContext.setViewport", {context, viewport: {width, height: to}});
    await resize(height);
    if (session.browser === "Chromium") await emulateInChromium(session, context, {dark, touch});
    await send("session.subscribe", {events: ["log.entryAdded", "network.beforeRequestSent"], contexts: [context]});

    // Runs a function in the page, once that has been painted, and returns its result as JSON carries it.
    const evaluate = async (action, ...args) => {
        const call = `(${action})(...${JSON.stringify(args)})`;
        const expression = `new Promise(requestAnimationFrame).then(() => ${call}).then(JSON.stringify)`;
        const {result, exceptionDetails} =
            await send("script.evaluate", {expression, target: {context}, awaitPromise: true});
        if (exceptionDetails) throw new Error(`${session.browser}: ${exceptionDetails.text}`);
        return result.value && JSON.parse(result.value);
    };
    const box = selector => evaluate("name => document.querySelector(name).getBoundingClientRect()", selector);
    const perform = source => send("input.performActions", {context, actions: [source]});

    // Holds the keys down in order, as in press("Shift", "ArrowRight").
    const press = (...keys) => {
        const actions = type => keys.map(key => ({type, value: KEYS[key] || key}));
        return perform({type: "key", id: "keys", actions: [...actions("keyDown"), ...actions("keyUp").reverse()]});
    };
    // Moves the pressed mouse, or a finger on a `touch` page, through points [x, y] of the window.
    const drag = (...points) => {
        const [first, ...rest] = points.map(([x, y]) => ({type: "pointerMove", x: Math.round(x), y: Math.round(y)}));
        const actions = [first, {type: "pointerDown", button: 0}, ...rest, {type: "pointerUp", button: 0}];
        const pointerType = touch ? "touch" : "mouse";
        return perform({type: "pointer", id: pointerType, parameters: {pointerType}, actions});
    };
    // Clicks or taps an element that is in sight. Shares [across, down] of its box say where, and several make a drag.
    const click = async (selector, ...shares) => {
        const {x, y, width: wide, height: high} = await box(selector);
        await drag(...(shares.length ? shares : [[0.5, 0.5]]).map(([a, b]) => [x + wide * a, y + high * b]));
    };
    // Saves the page down to the end of the element that the selector finds, or else what the window shows.
    const screenshot = async (output, selector) => {
        if (selector) await resize(Math.ceil((await box(selector)).bottom) + 14);
        await evaluate(() => {});
        fs.writeFileSync(output, (await send("browsingContext.captureScreenshot", {context})).data, "base64");
    };
    const go = (to, hash = "") =>
        send("browsingContext.navigate", {context, url: pathToFileURL(to).href + hash, wait: "complete"});
    await go(file, fragment);
    return {problems, evaluate, box, press, drag, click, screenshot, go};
}

// Calls `action` with a function open(file, {width, height, dark, touch, fragment}), and ends the browser afterwards.
// Firefox is started once for each pair of `dark` and `touch`.
async function withBrowser(action, browser = "Chromium") {
    const sessions = new Map();
    const open = async (file, {dark = false, touch = false, ...rest} = {}) => {
        const key = browser === "Firefox" ? `${dark} ${touch}` : "";
        if (!sessions.has(key)) await sessions.set(key, new Session(browser, {dark, touch})).get(key).connect();
        return openPage(sessions.get(key), file, {dark, touch, ...rest});
    };
    try {
        return await action(open);
    } finally {
        for (const session of sessions.values()) await session.close();
    }
}

module.exports = {BROWSERS, withBrowser};
