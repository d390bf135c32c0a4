// Strings become text nodes here, never markup, so users' names are safe to pass.

export const by_id = (id) => document.getElementById(id);

function fill_element(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes, ...children) =>
  fill_element(document.createElement(tag), attributes, children);

export const svg_element = (tag, attributes, ...children) =>
  fill_element(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export function table_element([heading, ...rows]) {
  const row_of = (tag, cells) => element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element('table', {}, row_of('th', heading), ...rows.map((cells) => row_of('td', cells)));
}

export const format_count = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;

export const format_length = (length, digits) => String(Number(length.toPrecision(digits)));
