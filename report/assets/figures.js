// Turns the figures that figure_data.cc writes into Vega specifications.
const ink = "#1d2733", muted = "#5b6775", rule = "#c5ccd4", grid = "#e9edf1";
const font = "system-ui, 'Segoe UI', Roboto, 'Helvetica Neue', 'DejaVu Sans', sans-serif";
// The first six stay apart for colour-blind readers.
const palette = ["#1668b0", "#d9600f", "#0f8f6c", "#b8508f", "#d4a017", "#56aee0",
                 "#6a4bb5", "#8a5a3c", "#4a5563", "#8aa61e", "#c2303a", "#17a5b5"];
const symbols = ["circle", "square", "triangle-up", "triangle-down", "triangle-right", "triangle-left"];
const saltire = "M-1,-.65L-.65,-1L0,-.35L.65,-1L1,-.65L.35,0L1,.65L.65,1L0,.35L-.65,1L-1,.65L-.35,0Z";
const fills = {
  metal: ["#d5dbe2", "#9aa5b1"], magnetic_metal: ["#b4c0cf", "#8493a6"], insulator: ["#f7f1dc", "#d3c9a3"],
  driven_coil: ["#e39a5b", "#9c5418"], pick_up: ["#f3d2a4", "#b07d35"], sensor: ["#5cc0a0", "#0f6f54"],
  cavity: ["#ffffff", "#c2303a"], inclusion: ["#bfa3dc", "#6a4bb5"],
  air: ["#ffffff", "#9aa5b1"], fitting: ["#8493a6", "#4a5563"], band: ["#fbe39a", "#e6c766"],
  core: ["#5b616b", "#2c3036"], shield: ["#d9c45a", "#8a7a1e"],
};
const theme = {
  background: "white",
  axis: { labelFont: font, titleFont: font, labelFontSize: 11, titleFontSize: 12, titleFontWeight: 500,
          labelColor: muted, titleColor: ink, domainColor: rule, tickColor: rule, gridColor: grid,
          titlePadding: 8, labelPadding: 4, labelOverlap: true, labelSeparation: 6 },
  legend: { labelFont: font, titleFont: font, labelFontSize: 12, titleFontSize: 12, titleFontWeight: 500,
            labelColor: ink, titleColor: ink, columnPadding: 16, rowPadding: 3, clipHeight: 16, offset: 10 },
  text: { font, fontSize: 11, fill: ink },
};
const axisMargin = 66;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const field = (name, scale) => ({ field: name, scale });
const fields = (...names) => Object.fromEntries(names.map((name) => [name, field(name)]));
const position = { x: field("x", "x"), y: field("y", "y") };
const mark = (type, data, enter) => ({ type, from: { data }, encode: { enter } });
const shown = (value) => String(Number(value.toPrecision(5)));

// One path for each `part` of the data.
function paths(type, data, enter) {
  const facet = { name: "part", data, groupby: "part" };
  return { type: "group", from: { facet }, marks: [mark(type, "part", { ...enter, defined: field("defined") })] };
}

function domainOf(axis, values) {
  if (axis.limits) return axis.limits;
  const forward = axis.logarithmic ? Math.log10 : (value) => value;
  const known = values.filter((value) => value !== null).map(forward);
  if (axis.from_zero && !axis.logarithmic) known.push(0);
  if (!known.length) known.push(0);
  const low = Math.min(...known), high = Math.max(...known);
  const margin = high > low ? 0.05 * (high - low) : 0.1 * Math.abs(high) || 1;
  const domain = [axis.from_zero && low === 0 ? 0 : low - margin, high + margin];
  return axis.logarithmic ? domain.map((value) => 10 ** value) : domain;
}

function logarithmicTicks([low, high]) {
  const decades = Math.log10(high / low);
  if (decades < 1) return undefined;
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; ++power)
    for (const digit of decades < 2.5 ? [1, 2, 5] : [1]) ticks.push(Number(`${digit}e${power}`));
  return ticks.filter((tick) => tick >= low && tick <= high);
}

function frame(figure, { x, y, width, height }, gridded) {
  const scale = (name, domain, range) => ({
    name, domain, range, type: figure[name].logarithmic ? "log" : "linear", zero: false,
    reverse: figure[name].reversed,
  });
  const axis = (name, orient, domain, ticks) => {
    const logarithmic = figure[name].logarithmic;
    const format = logarithmic ? "datum.value >= 1e3 ? '.3~s' : datum.value < 1e-3 ? '~e' : '~g'" : "'.8~g'";
    return {
      scale: name, orient, title: figure[name].title, grid: gridded, tickCount: Math.max(4, Math.round(ticks)),
      values: logarithmic ? logarithmicTicks(domain) : undefined,
      encode: { labels: { update: { text: { signal: `format(datum.value, ${format})` } } } },
    };
  };
  return {
    width, height, padding: 4,
    scales: [scale("x", x, "width"), scale("y", y, "height")],
    axes: [axis("x", "bottom", x, width / 70), axis("y", "left", y, height / 45)],
  };
}

// The largest area within the given one on which a unit is as long on both axes.
function shrunkToScale(area) {
  const spanX = area.x[1] - area.x[0], spanY = area.y[1] - area.y[0];
  const unit = Math.min(area.width / spanX, area.height / spanY);
  return { ...area, width: unit * spanX, height: unit * spanY };
}

// The same area with its domains widened until a unit is as long on both axes.
function widenedToScale(area) {
  const unit = Math.min(area.width / (area.x[1] - area.x[0]), area.height / (area.y[1] - area.y[0]));
  const about = ([low, high], pixels) => [-1, 1].map((side) => (low + high + (side * pixels) / unit) / 2);
  return { ...area, x: about(area.x, area.width), y: about(area.y, area.height) };
}

function plotArea(plot, boxWidth) {
  const parts = [...plot.series, ...plot.regions];
  const width = boxWidth - axisMargin;
  const area = {
    x: domainOf(plot.x, parts.flatMap((part) => part.x)),
    y: domainOf(plot.y, parts.flatMap((part) => [...part.y, ...(part.low ?? []), ...(part.high ?? [])])),
    width, height: clamp(0.62 * width, 190, 320),
  };
  if (!plot.equal_scales) return area;
  if (plot.regions.length) return shrunkToScale({ ...area, height: 420 });
  return widenedToScale({ ...area, height: clamp(0.8 * width, 220, 380) });
}

function lookOf(series, group, manyGroups) {
  const colour = palette[group % palette.length];
  const pointSize = clamp(2400 / series.x.length, 12, 36);
  const line = { line: true, stroke: colour, fill: colour, strokeWidth: 1.8, strokeDash: [1, 0], shape: "stroke", size: 240 };
  const point = { point: true, stroke: "white", fill: colour, strokeWidth: 0.5, strokeDash: [1, 0], size: pointSize,
                  shape: manyGroups ? symbols[group % symbols.length] : "circle" };
  return {
    line,
    dashed: { ...line, strokeDash: [5, 3] },
    guide: { ...line, stroke: "#66788c", fill: "#66788c", strokeWidth: 0.8 },
    points: point,
    line_and_points: { ...point, line: true, stroke: colour, strokeWidth: 1.5, size: 0.6 * pointSize },
    marked: { ...point, shape: "diamond", size: 170, stroke: ink, strokeWidth: 1.4 },
    crosses: { ...point, shape: saltire, size: 150, strokeWidth: 0.8 },
  }[series.style];
}

function addSeries(tables, series, part, look) {
  series.x.forEach((x, i) => {
    const y = series.y[i], defined = x !== null && y !== null;
    const low = series.low[i] ?? null, high = series.high[i] ?? null;
    const bounded = x !== null && low !== null && high !== null;
    const row = { ...look, part, x, y, defined };
    if (look.line) tables.lines.push(row);
    if (series.low.length && !look.point) tables.bands.push({ ...row, low, high, defined: bounded });
    if (!defined) return;
    const tooltip = `${series.labels[i] || series.name} (${shown(x)}, ${shown(y)})`;
    if (look.point || series.x.length === 1) tables.points.push({ ...row, tooltip, ...(look.point ? {} : { shape: "circle", size: 20 }) });
    if (look.point && bounded) tables.bars.push({ ...row, low, high });
    if (series.labels[i]) tables.labels.push({ x, y, text: series.labels[i] });
  });
}

function addLegend(specification, entries, boxWidth) {
  if (!entries.size) return;
  const names = [...entries.keys()].slice(0, 24);
  const legend = { orient: "bottom", direction: "horizontal", labelLimit: boxWidth - axisMargin - 30 };
  const longest = Math.max(...names.map((name) => name.length));
  legend.columns = Math.max(1, Math.floor((boxWidth - axisMargin + 16) / (7 * longest + 38)));
  for (const property of ["fill", "stroke", "shape", "size", "strokeDash", "strokeWidth"]) {
    legend[property] = `legend_${property}`;
    const range = names.map((name) => entries.get(name)[property]);
    specification.scales.push({ name: legend[property], type: "ordinal", domain: names, range });
  }
  specification.legends = [legend];
}

function plotSpecification(plot, boxWidth) {
  const tables = { regions: [], defects: [], bands: [], lines: [], bars: [], points: [], labels: [] };
  const entries = new Map();
  plot.regions.forEach((region, part) => {
    const [fill, stroke] = fills[region.fill];
    const corners = region.x.map((x, i) => ({ part, x, y: region.y[i], fill, stroke, defined: true }));
    tables.regions.push(...corners);
    if (region.fill === "cavity" || region.fill === "inclusion") tables.defects.push(...corners);
    entries.set(region.name, { fill, stroke, shape: "square", size: 130, strokeDash: [1, 0], strokeWidth: 1 });
  });
  const groups = [...new Set(plot.series.filter((series) => series.style !== "guide").map((series) => series.group))];
  const scattered = new Set(plot.series.filter((series) => series.style === "points").map((series) => series.group));
  plot.series.forEach((series, part) => {
    const look = lookOf(series, Math.max(0, groups.indexOf(series.group)), scattered.size > 1);
    addSeries(tables, series, part, look);
    const entry = entries.get(series.name) ?? { ...look, size: Math.max(look.size, 50) };
    // An entry for series of several colours shows only their shape.
    const grey = look.line ? { stroke: muted, fill: muted } : { fill: rule };
    entries.set(series.name, entry.fill !== look.fill ? { ...entry, ...grey } : entry);
  });
  entries.delete("");

  const between = { x: field("x", "x"), y: field("low", "y"), y2: field("high", "y") };
  const onRight = "scale('x', datum.x) > 0.6 * width";
  const marks = [
    paths("line", "regions", { ...position, ...fields("fill", "stroke"), strokeWidth: { value: 1 }, interpolate: { value: "linear-closed" } }),
    paths("area", "bands", { ...between, fill: field("fill"), fillOpacity: { value: 0.18 } }),
    mark("rule", "bars", { ...between, stroke: field("fill"), strokeOpacity: { value: 0.6 } }),
    paths("line", "lines", { ...position, ...fields("stroke", "strokeWidth", "strokeDash"), strokeJoin: { value: "round" } }),
    // A tight crack is all outline, which no other line may hide.
    paths("line", "defects", { ...position, stroke: field("stroke"), strokeWidth: { value: 2 }, interpolate: { value: "linear-closed" } }),
    mark("symbol", "points", { ...position, ...fields("fill", "stroke", "strokeWidth", "shape", "size", "tooltip") }),
    mark("text", "labels", { ...position, text: field("text"), dy: { value: -8 }, limit: { value: 160 },
                             dx: { signal: `${onRight} ? -6 : 6` }, align: { signal: `${onRight} ? 'right' : 'left'` } }),
  ];
  const specification = {
    ...frame(plot, plotArea(plot, boxWidth), !plot.regions.length),
    data: Object.entries(tables).map(([name, values]) => ({ name, values })),
    marks: marks.map((each) => ({ ...each, clip: each.type !== "text" })),
  };
  addLegend(specification, entries, boxWidth);
  return specification;
}

function heatMapSpecification(map, boxWidth) {
  const columns = map.columns.length, rows = map.rows.length;
  const longest = (names) => Math.max(0, ...names.map((name) => name.length));
  const labelWidth = Math.min(120, 6.5 * longest(map.rows));
  const cell = Math.min((boxWidth - labelWidth - 44) / columns, 72);
  const slanted = 6.5 * longest(map.columns) > cell;
  const known = map.values.filter((value) => value !== null);
  const low = Math.min(0, ...known), high = Math.max(low + 1e-300, ...known);
  const cells = map.values.flatMap((value, i) => (value === null ? [] : [{
    x: i % columns, y: Math.floor(i / columns), value, ink: value - low > 0.55 * (high - low) ? "white" : value ? ink : rule,
    text: cell < 20 ? "" : Number.isInteger(value) ? String(value) : value.toPrecision(3),
    tooltip: `${map.rows[Math.floor(i / columns)]}, ${map.columns[i % columns]}: ${value}`,
  }]));
  const axis = (scale, orient, title, more) => ({
    scale, orient, title, ticks: false, domain: false, labelLimit: 120, labelPadding: 6, ...more,
    encode: { labels: { update: { text: field("value", `${scale}_name`) } } },
  });
  const scales = (name, names, range) => [
    { name, type: "band", domain: [...names.keys()], range, paddingInner: 0.05 },
    { name: `${name}_name`, type: "ordinal", domain: [...names.keys()], range: names },
  ];
  return {
    width: cell * columns, height: Math.min(cell, 40) * rows, padding: 4,
    data: [{ name: "cells", values: cells }],
    scales: [...scales("x", map.columns, "width"), ...scales("y", map.rows, "height"),
             { name: "colour", type: "linear", domain: [low, high], range: ["#f2f6fa", "#0d4f8b"] }],
    axes: [axis("x", "bottom", map.column_title, slanted ? { labelAngle: -45, labelAlign: "right", labelOverlap: false } : {}),
           axis("y", "left", map.row_title, {})],
    marks: [
      mark("rect", "cells", { ...position, width: { scale: "x", band: 1 }, height: { scale: "y", band: 1 },
                              fill: field("value", "colour"), cornerRadius: { value: 2 }, tooltip: field("tooltip") }),
      mark("text", "cells", { x: { ...position.x, band: 0.5 }, y: { ...position.y, band: 0.5 }, text: field("text"),
                              fill: field("ink"), align: { value: "center" }, baseline: { value: "middle" } }),
    ],
  };
}

function imageSpecification(image, boxWidth) {
  const xs = image.x_edges, ys = image.y_edges, columns = xs.length - 1;
  const cells = image.values.flatMap((value, i) => {
    const column = i % columns, row = Math.floor(i / columns);
    return value === null ? [] : [{ x: xs[column], x2: xs[column + 1], y: ys[row], y2: ys[row + 1], value }];
  });
  const low = Math.min(0, ...cells.map((cell) => cell.value)), high = Math.max(0, ...cells.map((cell) => cell.value));
  const peak = Math.max(-low, high) || 1;
  const colour = low < 0 ? { domain: [-peak, peak], range: { scheme: "redblue" }, reverse: true }
                         : { domain: [0, peak], range: { scheme: "viridis" } };
  const area = shrunkToScale({ x: [xs[0], xs.at(-1)], y: [ys[0], ys.at(-1)], width: boxWidth - axisMargin, height: 380 });
  const specification = frame(image, area, false);
  specification.scales.push({ name: "colour", type: "linear", ...colour });
  return {
    ...specification,
    data: [{ name: "cells", values: cells }],
    legends: [{ fill: "colour", type: "gradient", orient: "bottom", direction: "horizontal", title: image.value_title,
                gradientLength: clamp(area.width, 160, 260), gradientThickness: 10, labelFontSize: 11, tickCount: 5 }],
    marks: [{ name: "raster", ...mark("rect", "cells", { ...position, x2: field("x2", "x"), y2: field("y2", "y"),
                                                         fill: field("value", "colour"), tooltip: field("value") }), aria: false }],
  };
}

const specifications = { plot: plotSpecification, heat_map: heatMapSpecification, image: imageSpecification };
