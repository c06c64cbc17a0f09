// Charts, drawn by Chart.js on a canvas, where a name can only be text. Each has a table beside it.
//
// A series is {label, tone, points, line}, and `line` is "step", "straight" or absent. A point is
// {x, y, low, high, lines, href}: its bar, its tooltip and where a click leads. A guide is
// {label, tone, y}, and a mark is an upright one, {label, tone, x, text}.
// An axis is {title, format, isLog, least, most}.

import { element, fill, warning } from "./dom.js";
import { unpack } from "./embedded.js";
import { count, visible } from "./format.js";

const SHAPES = ["circle", "rect", "triangle", "rectRot"];
const colour = (tone) => getComputedStyle(document.body).getPropertyValue(`--${tone}`).trim();
const undrawn = [];
const drawn = [];

export async function loadChartLibrary() {
  try {
    const textContent = await unpack("chart-library");
    document.head.append(Object.assign(document.createElement("script"), { textContent }));
  } catch {
    // Each chart says so.
  }
}

export function chart(options) {
  const ariaLabel = `${options.description}. Its figures follow as a table.`;
  const canvas = element("canvas", { role: "img", ariaLabel });
  const key = ({ label, tone, x, y, isDashed }) => {
    const made = element("span", { className: x ? "upright" : y || isDashed ? "dashed" : "" }, label);
    made.style.setProperty("--key", `var(--${tone})`);
    return made;
  };
  const series = options.series.filter((each) => each.points.length > 0);
  const marks = new Map(options.marks?.map((mark) => [mark.label, mark])).values();
  const keys = [...series, ...(options.guides ?? []), ...marks].filter((each) => each.label).map(key);
  const legend = element("figcaption", { className: "legend" }, keys);
  const figure = element("figure", {}, element("div", { className: "chart" }, canvas), legend);
  undrawn.push({ figure, canvas, options: { ...options, series } });
  return figure;
}

// An axis of names, evenly spaced, of which every `step`th is shown.
export const namedAxis = (title, names, step = 1) => ({
  title,
  format: (i) => names[i] ?? "",
  ticks: names.map((_, i) => i).filter((i) => i % step === 0),
  least: -0.5,
  most: names.length - 0.5,
});

// Ratios side by side, around a line at 1. Each point's `side` is one of those in `tones`.
export const ratioChart = (points, { description, subject, tones, guides = [], x, y }) =>
  chart({
    description,
    series: Object.entries(tones).map(([side, tone]) => ({
      label: `${subject} is ${side}`,
      tone,
      points: points.flatMap((point, i) => (point.side === side ? { ...point, x: i + 1 } : [])),
    })),
    guides: [{ tone: "muted", y: 1 }, ...guides],
    x: { title: x, format: count, least: 0, most: points.length + 1 },
    y: { title: y, format: (ratio) => `${ratio}×` },
  });

// Once they are on the page, since a chart takes its size from there.
export function drawCharts() {
  for (const old of drawn.splice(0)) old.destroy();
  for (const { figure, canvas, options } of undrawn.splice(0)) {
    try {
      if (!globalThis.Chart) throw new Error("the chart library did not load");
      drawn.push(new globalThis.Chart(canvas, configuration(options)));
    } catch (error) {
      const said = `This chart could not be drawn: ${error.message}. The table has its figures.`;
      fill(figure, warning(said));
    }
  }
}

function roundLogTicks({ min, max }) {
  const steps = max / min > 1000 ? [1] : [1, 2, 5];
  const powers = Array.from({ length: 24 }, (_, i) => 10 ** (i - 8));
  const values = powers.flatMap((power) => steps.map((step) => step * power));
  return values.filter((value) => value >= min && value <= max).map((value) => ({ value }));
}

function scale({ title, format, isLog, least, most, ticks, hasGrid }, values) {
  const [low, high] = values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [Infinity, 0]);
  const room = Math.max((high / low) ** 0.06, 1.03);
  // Over a narrow range a logarithmic axis has too few round numbers.
  const isWide = isLog && low > 0 && high / low > (ticks ? 1 : 12);
  const color = colour("muted");
  return {
    type: isWide ? "logarithmic" : "linear",
    min: least ?? low / room,
    max: most ?? high * room,
    title: { display: Boolean(title), text: visible(title ?? ""), color },
    border: { display: false },
    grid: { display: hasGrid, color: colour("line"), drawTicks: false },
    ticks: {
      color,
      padding: 8,
      maxTicksLimit: ticks || isWide ? undefined : 7,
      autoSkipPadding: 14,
      maxRotation: 0,
      includeBounds: false,
      precision: isLog ? undefined : 0,
      callback: (value) => visible(format(Number(value.toPrecision(10)))),
    },
    afterBuildTicks(axis) {
      if (ticks) axis.ticks = ticks.map((value) => ({ value }));
      else if (isWide) axis.ticks = roundLogTicks(axis);
    },
  };
}

function dataset({ tone, points, line, isDashed }, place, crowd) {
  const size = crowd > 300 ? 1.2 : crowd > 60 ? 2.5 : 4;
  // Chart.js is far slower with a radius for each point.
  const radius = (r) => (points.every((p) => p.lines) ? r : points.map((p) => (p.lines ? r : 0)));
  return {
    data: points,
    clip: false,
    showLine: Boolean(line),
    stepped: line === "step" && "before",
    borderColor: colour(tone),
    backgroundColor: colour(tone),
    borderWidth: line ? (crowd > 300 ? 0.7 : 2) : 0,
    borderDash: isDashed ? [3, 4] : [],
    pointStyle: line === "straight" ? SHAPES[place % SHAPES.length] : "circle",
    pointRadius: radius(size),
    pointHoverRadius: radius(size * 1.6),
    pointHitRadius: 6,
  };
}

// What lies under the points: the shade over what is known only in part, the guides, marks and bars.
const backdrop = ({ series, guides = [], marks = [], shadedUntil }) => ({
  id: "backdrop",
  beforeDatasetsDraw({ ctx, chartArea: { left, right, top, height }, scales }) {
    const [x, y] = [scales.x, scales.y].map((axis) => (value) => axis.getPixelForValue(value));
    const stroke = (tone, dash, from, to) => {
      ctx.strokeStyle = tone;
      ctx.setLineDash(dash);
      ctx.stroke(new Path2D(`M ${from} L ${to}`));
    };
    ctx.save();
    ctx.lineWidth = 1.5;
    ctx.fillStyle = colour("shade");
    if (shadedUntil)
      ctx.fillRect(left, top, Math.min(Math.max(x(shadedUntil), left), right) - left, height);
    for (const guide of guides)
      stroke(colour(guide.tone), [5, 4], [left, y(guide.y)], [right, y(guide.y)]);
    let writtenUntil = 0;
    for (const mark of marks.toSorted((a, b) => a.x - b.x)) {
      const [at, text] = [x(mark.x), visible(mark.text)];
      stroke(colour(mark.tone), [5, 4], [at, top], [at, top + height]);
      const { width } = ctx.measureText(text);
      const start = Math.min(at - width / 2, right - width);
      if (start < writtenUntil) continue;
      ctx.fillStyle = colour(mark.tone);
      ctx.fillText(text, start, top - 4);
      writtenUntil = start + width + 4;
    }
    for (const { tone, points } of series) {
      const ink = colour(tone);
      for (const bar of points.filter((point) => point.low > 0 && point.high > 0))
        stroke(ink, [], [x(bar.x), y(bar.low)], [x(bar.x), y(bar.high)]);
    }
    ctx.restore();
  },
});

function configuration(options) {
  const { series, guides = [] } = options;
  const points = series.flatMap((each) => each.points);
  const places = points.map((point) => point.x);
  const heights = [...points, ...guides].flatMap(({ y, low, high }) => [y, low, high]);
  const pointOf = ([active]) => active && series[active.datasetIndex].points[active.index];
  return {
    type: "scatter",
    data: { datasets: series.map((each, i) => dataset(each, i, points.length)) },
    plugins: [backdrop(options)],
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: options.marks ? 16 : 0 } },
      interaction: { mode: "nearest", intersect: true },
      scales: {
        x: scale({ ...options.x, hasGrid: false }, places),
        y: scale({ isLog: true, hasGrid: true, ...options.y }, heights.filter((y) => y > 0)),
      },
      onHover(_, active, { canvas }) {
        canvas.style.cursor = pointOf(active)?.href ? "pointer" : "";
      },
      // A finger's tap is for the tooltip. The chart must finish with the event before it is destroyed.
      onClick({ native }, active) {
        const href = native.pointerType !== "touch" && pointOf(active)?.href;
        if (href) setTimeout(() => location.assign(href));
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          filter: ({ raw }) => raw.lines,
          callbacks: { label: ({ raw }) => raw.lines.filter(Boolean).map(visible) },
        },
      },
    },
  };
}
