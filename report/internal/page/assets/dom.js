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

// Children may be nested in arrays, and those that are false, 0 or empty are left out.
const present = (children) => children.flat(3).filter(Boolean);
const fill = (id, ...children) => $(id).replaceChildren(...present(children));
const span = (className, ...children) => el("span", { className }, ...children);
const press = (button, pressed) => button.setAttribute("aria-pressed", pressed);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

// Makes a row of buttons one stop for Tab, within which the left and right arrows move.
function rove(row) {
  row.addEventListener("keydown", (event) => {
    const { previousElementSibling, nextElementSibling } = event.target;
    const neighbours = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling };
    if (!Object.hasOwn(neighbours, event.key)) return;
    event.stopPropagation();
    neighbours[event.key]?.focus();
  });
}
