// What the scripts of every page of gari-lab share. Text from the data reaches the page only as text nodes.
/* exported pageData, byId, element, themeColor, onThemeChange, tableElement, fitTables */
"use strict";

/**
 * @typedef {{title: string, isText: boolean, hasBar: boolean}} Column
 * @typedef {{text: string, value: ?number}} Cell
 * @typedef {{columns: Column[], rows: Cell[][]}} Table As lab/table.c writes it.
 */

/** @param {string} id */
function byId(id) {
    const found = document.getElementById(id);
    if (!found) throw new Error(`The page has no element ${id}.`);
    return found;
}

/** @returns {unknown} */
function pageData() {
    return JSON.parse(byId("data").textContent || "");
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node|string)} children
 */
function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
}

/** @param {string} name Of a variable in the style sheet, without its dashes. */
function themeColor(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {() => void} redraw A canvas does not follow the style sheet from light to dark by itself. */
function onThemeChange(redraw) {
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

/**
 * @param {Table} table
 * @param {Cell[]} row
 * @param {number} index
 */
function cellElement(table, row, index) {
    const {text, value} = row[index];
    const column = table.columns[index];
    const takesRest = index === row.length - 1 && row.length < table.columns.length;
    const cell = element(index === 0 ? "th" : "td", takesRest ? "text rest" : column.isText ? "text" : "", text);
    if (index === 0) cell.scope = "row";
    if (takesRest) cell.colSpan = table.columns.length - index;
    else cell.dataset.title = column.title;
    if (value === null && !column.isText && !takesRest) cell.classList.add("absent");
    if (/[a-z]{3} /.test(text)) cell.classList.add("wraps");
    if (column.hasBar && !takesRest) cell.classList.add("bar");
    if (column.hasBar && value !== null) {
        const largest = Math.max(...table.rows.map(other => (other[index] && other[index].value) || 0));
        cell.style.setProperty("--share", String(largest ? value / largest : 0));
    }
    return cell;
}

/** @param {Table} table */
function tableElement(table) {
    const titles = table.columns.map(column =>
        element("th", column.isText ? "text" : column.hasBar ? "bar" : "", column.title));
    const rows = table.rows.map(row => element("tr", "", ...row.map((_, index) => cellElement(table, row, index))));
    return element("table", "", element("thead", "", element("tr", "", ...titles)), element("tbody", "", ...rows));
}

/** Sets each table more tightly that would otherwise scroll sideways. */
function fitTables() {
    const fit = () => document.querySelectorAll(".scrolls").forEach(box => {
        box.classList.remove("tight");
        box.classList.toggle("tight", box.scrollWidth > box.clientWidth);
    });
    addEventListener("resize", fit);
    fit();
}
