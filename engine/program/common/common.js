/* What the pages share. All that comes from a netlist is put in as text, never as markup. */
/* exported pageData, byId, addTo, addRow, floatsOf, showText, showOmitted, keepHeights */
"use strict";

/** @param {string} id @returns {any} */
function byId(id) {
  return document.getElementById(id);
}

/** The data that the program put into the page. It also sets the title.
 * @returns {any} */
function pageData() {
  const data = JSON.parse(byId("data").textContent);
  byId("title").textContent = document.title = data.title;
  return data;
}

/** @param {Element} parent @param {string} tag @returns {HTMLElement} */
function addTo(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

/** @param {Element} table @param {string[][]} cells each its text and its class */
function addRow(table, cells) {
  const row = addTo(table, "tr");
  cells.forEach(([text, className]) => addTo(row, "td", text, className));
  return row;
}

/** @param {string} base64 */
function floatsOf(base64) {
  return new Float32Array(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer);
}

/** Fills an element with sentences, in which backticks mark code.
 * @param {Element} element @param {string} text */
function setProse(element, text) {
  element.replaceChildren();
  text.split(/`([^`]+)`/).forEach((piece, index) => index % 2 ? addTo(element, "code", piece) : element.append(piece));
}

/** Shows a text in an element, or hides the element if the text is empty.
 * @param {string} id @param {string} text */
function showText(id, text) {
  const element = byId(id);
  if (element.dataset.text !== text) setProse(element, text);
  element.dataset.text = text;
  element.hidden = !text;
}

/** Says what the plots leave out.
 * @param {string[]} sentences */
function showOmitted(sentences) {
  new Set(sentences).forEach((sentence) => setProse(addTo(byId("omitted"), "p"), sentence));
}

/** Text that wraps as its values change would shake all that lies under it, so these elements never shrink again.
 * @param {HTMLElement[]} elements */
function keepHeights(elements) {
  elements.map((element) => element.getBoundingClientRect().height).forEach((height, nth) => { elements[nth].style.minHeight = `${height}px`; });
}
