// Drives headless Chromium over its DevTools pipe, for tests and screenshots of any page that gari-lab writes.
// CHROMIUM names the browser if it is not `chromium` on PATH.
"use strict";
const {spawn} = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const {pathToFileURL} = require("url");

const FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync", "--hide-scrollbars"];
const TIME_LIMIT = 120e3; // For each page.

class Connection {
    constructor(child) {
        Object.assign(this, {child, lastId: 0, waiting: new Map(), listeners: []});
        let unread = "";
        child.stdio[4].setEncoding("utf8").on("data", text => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            messages.forEach(message => this.receive(JSON.parse(message)));
        });
        const giveUp = reason => this.waiting.forEach(answer => answer({error: {message: `Chromium: ${reason}`}}));
        child.on("error", giveUp).on("exit", status => giveUp(`exit status ${status}`));
        child.stdio[3].on("error", giveUp);
    }

    receive(message) {
        if (message.id) this.waiting.get(message.id)(message);
        else this.listeners.forEach(listener => listener(message));
    }

    send(method, params, sessionId) {
        const id = ++this.lastId;
        this.child.stdio[3].write(`${JSON.stringify({id, method, params, sessionId})}\0`);
        return new Promise((resolve, reject) =>
            this.waiting.set(id, ({result, error}) => (error ? reject(new Error(error.message)) : resolve(result))));
    }
}

// Opens a file. The page's `problems` are its exceptions, console messages, and requests for anything else.
async function openPage(connection, file, options = {}) {
    const {width = 1280, height = 900, dark = false, touch = false, fragment = ""} = options;
    const {targetId} = await connection.send("Target.createTarget", {url: "about:blank"});
    const {sessionId} = await connection.send("Target.attachToTarget", {targetId, flatten: true});
    const send = (method, params) => connection.send(method, params, sessionId);
    const url = pathToFileURL(file).href;
    const problems = [];
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await send(`${domain}.enable`);
    const resize = to =>
        send("Emulation.setDeviceMetricsOverride", {width, height: to, deviceScaleFactor: 1, mobile: false});
    await resize(height);
    await send("Emulation.setTouchEmulationEnabled", {enabled: touch});
    const features = [{name: "prefers-color-scheme", value: dark ? "dark" : "light"}];
    await send("Emulation.setEmulatedMedia", {features});

    const loaded = new Promise((resolve, reject) => {
        connection.child.on("exit", () => reject(new Error("Chromium ended before the page had loaded")));
        connection.listeners.push(({method, params, sessionId: from}) => {
            if (from !== sessionId) return;
            if (method === "Page.loadEventFired") resolve();
            const isRequest = method === "Network.requestWillBeSent" && ![url, "data:,"].includes(params.request.url);
            const isMessage = /exceptionThrown|consoleAPICalled|entryAdded/.test(method);
            if (isRequest || isMessage) problems.push(JSON.stringify(params));
        });
    });
    await send("Page.navigate", {url: url + fragment});
    await loaded;

    // Runs a function in the page, once that has been painted, and returns its result.
    const evaluate = async (action, ...args) => {
        const expression = `new Promise(requestAnimationFrame).then(() => (${action})(...${JSON.stringify(args)}))`;
        const request = {expression, awaitPromise: true, returnByValue: true};
        const {result, exceptionDetails} = await send("Runtime.evaluate", request);
        if (exceptionDetails) throw new Error(result.description);
        return result.value;
    };
    // Saves the page down to the end of the element that the selector finds.
    const screenshot = async (output, selector = "html") => {
        const bottom = await evaluate(`last => document.querySelector(last).getBoundingClientRect().bottom`, selector);
        const clip = {x: 0, y: 0, width, height: Math.ceil(bottom) + 14, scale: 1};
        await resize(clip.height);
        fs.writeFileSync(output, (await send("Page.captureScreenshot", {clip})).data, "base64");
    };
    return {problems, evaluate, screenshot, send};
}

// Calls `action` with a function that opens pages, and closes the browser afterwards.
async function withBrowser(action) {
    const profile = fs.mkdtempSync(path.join(os.tmpdir(), "gari-chromium-"));
    // Chromium's sandbox cannot start as root or in most containers, and it opens only pages that gari-lab wrote.
    const flags = [...FLAGS, "--no-sandbox", `--user-data-dir=${profile}`];
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    const child = spawn(process.env.CHROMIUM || "chromium", flags, {stdio}).setMaxListeners(0);
    const closed = new Promise(resolve => child.on("close", resolve).on("error", resolve));
    const timer = setTimeout(() => child.kill("SIGKILL"), TIME_LIMIT);
    const connection = new Connection(child);
    try {
        return await action((file, options) => timer.refresh() && openPage(connection, file, options));
    } finally {
        connection.send("Browser.close").catch(() => {});
        await closed;
        clearTimeout(timer);
        fs.rmSync(profile, {recursive: true, force: true, maxRetries: 5});
    }
}

module.exports = {withBrowser};
