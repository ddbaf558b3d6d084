// Draws the coverage report from its data. Text enters the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const measures = ["lines", "branches"];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("history").namespaceURI, tag), attributes, children);

const grouped = (number) => number.toLocaleString("en");
const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
// Rounded down, so that 100.0% means all.
const percent = (share) => Math.floor((1000 * share.reached) / share.total) / 10;
const percentage = (share) => `${percent(share).toFixed(1)}%`;
const describe = (share) => (share.total ? `${share.reached}/${share.total}\u2002${percentage(share)}` : "-");

function drawTotals() {
  const { inputs } = data.history.at(-1);
  byId("scope").append(`Of the zv runtime, by ${grouped(inputs)} inputs. Targets: ${data.targets.join(", ")}.`);
  for (const measure of measures) {
    const share = data.tally[measure];
    const count = `${grouped(share.reached)} of ${grouped(share.total)} ${measure}`;
    byId("totals").append(html("div", {}, html("b", {}, percentage(share)), count));
  }
}

// Time is on a logarithmic scale, with the seeds to the left of it.
function drawHistory() {
  const [left, right, top, bottom] = [50, 900, 15, 255];
  const start = 0.1;
  const end = Math.max(1, data.history.at(-1).seconds);
  const x = (seconds) =>
    seconds ? left + 70 + ((right - left - 70) * Math.log(seconds / start)) / Math.log(end / start) : left;
  const lowest = Math.min(90, ...measures.map((measure) => percent(data.history[0].tally[measure])));
  const floor = 10 * Math.floor(lowest / 10);
  const y = (value) => bottom - ((bottom - top) * (value - floor)) / (100 - floor);

  const chart = byId("history");
  for (let value = floor; value <= 100; value += 10) {
    chart.append(svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }));
    chart.append(svg("text", { x: left - 10, y: y(value) + 4, "text-anchor": "end" }, `${value}%`));
  }
  const ticks = { seeds: 0, "0.1 s": 0.1, "1 s": 1, "10 s": 10, "1 min": 60, "10 min": 600, "1 h": 3600, "10 h": 36000 };
  for (const [label, seconds] of Object.entries(ticks).filter(([, seconds]) => seconds <= end)) {
    chart.append(svg("line", { x1: x(seconds), x2: x(seconds), y1: top, y2: bottom + 5 }));
    chart.append(svg("text", { x: x(seconds), y: bottom + 22, "text-anchor": "middle" }, label));
  }
  let labelTop = 0;
  for (const measure of measures) {
    const points = data.history.map((it) => [x(it.seconds), y(percent(it.tally[measure]))]);
    const dots = data.history.map((it, index) => {
      const tip = `${describe(it.tally[measure])} after ${it.seconds.toFixed(1)} s and ${grouped(it.inputs)} inputs`;
      return svg("circle", { cx: points[index][0], cy: points[index][1], r: 4 }, svg("title", {}, tip));
    });
    labelTop = Math.max(labelTop + 16, points.at(-1)[1] + 4);
    const label = svg("text", { x: right + 12, y: labelTop }, measure);
    chart.append(svg("g", { class: measure }, svg("polyline", { points: points.join(" ") }), ...dots, label));
  }
}

function heatCell(count, most, title) {
  if (!count) return html("td", { class: "never", title }, "0");
  const strength = Math.round(6 + (54 * Math.log(count)) / Math.log(most + 1));
  const style = `background: color-mix(in srgb, var(--blue) ${strength}%, transparent)`;
  return html("td", { style, title }, compact(count));
}

function drawCensus() {
  const { columns, rows } = data.census;
  const reachesTable = (row) => row.counts.some(Boolean);
  const most = Math.max(...rows.flatMap((row) => row.counts));
  const groups = [...new Set(columns.map((column) => column.group))].map((group) =>
    html("th", { colspan: columns.filter((column) => column.group === group).length }, group));
  const names = columns.map((column) => html("th", { scope: "col" }, column.name));
  byId("heat").append(html("tr", {}, html("td", {}), ...groups), html("tr", {}, html("td", {}), ...names));
  for (const row of rows.filter(reachesTable)) {
    const cells = row.counts.map((count, index) =>
      heatCell(count, most, `${row.name}, ${columns[index].group} ${columns[index].name}: ${grouped(count)}`));
    byId("heat").append(html("tr", {}, html("th", { scope: "row" }, row.name), ...cells));
  }
  const rest = rows.filter((row) => !reachesTable(row)).map((row) => `${row.name} (${grouped(row.runs)})`);
  byId("tableless").append(`Not seen on a table, with how often each ran: ${rest.join(", ")}.`);
}

function sourceRow(line, index) {
  const branches = line.branches ?? [];
  const taken = branches.filter(Boolean).length;
  const state = line.trap ? "" : line.runs === 0 ? "missed" : taken < branches.length ? "partial" : "";
  const cells = [
    String(index + 1),
    line.runs === undefined ? "" : compact(line.runs),
    branches.length ? `${taken}/${branches.length}` : "",
    line.text,
  ];
  const title = branches.length ? `Times each branch was taken: ${branches.map(grouped).join(" | ")}` : "";
  return html("tr", { class: state, title }, ...cells.map((text) => html("td", {}, text)));
}

function drawFiles() {
  for (const file of data.files) {
    const cells = [file.path, ...measures.map((measure) => describe(file.tally[measure]))];
    const heading = html("tr", {}, ...["line", "runs", "branches", ""].map((text) => html("td", {}, text)));
    const source = html("table", { class: "source" }, heading, ...file.lines.map(sourceRow));
    const summary = html("summary", {}, ...cells.map((text) => html("span", {}, text)));
    byId("files").append(html("details", {}, summary, html("div", { class: "scroll" }, source)));
  }
}

drawTotals();
drawHistory();
drawCensus();
drawFiles();
