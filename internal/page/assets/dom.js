"use strict";

const $ = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const present = (children) => children.flat(2).filter(Boolean);
const fill = (id, ...children) => $(id).replaceChildren(...present(children));
const span = (className, ...children) => el("span", { className }, ...children);
const press = (button, pressed) => button.setAttribute("aria-pressed", pressed);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const short = (x, digits = 3) => String(Number(x.toPrecision(digits)));
// The fewest digits that name a code or a float32.
const shortest = (x) => [5, 6, 7, 8, 9].map((digits) => short(x, digits)).find((text) => Object.is(Math.fround(text), Math.fround(x))) ?? String(x);
const times = (margin) => margin.toFixed(margin < 10 ? 2 : margin < 100 ? 1 : 0) + "×";
