// The two charts. Bokeh reads `$$…$$` in a label as TeX and a tooltip string as HTML, so no label
// holds upstream text, and tooltips are built as elements.

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const VERDICT_TONES = { faster: "good", slower: "warn", "within noise": "neutral" };
const charts = new Map();

// Drawing takes turns, since Bokeh builds a view in several steps.
let drawing = Promise.resolve();

function showChart(host, description, build) {
  const chart = charts.get(host) ?? charts.set(host, {}).get(host);
  chart.build = build;
  host.hidden = !build;
  host.ariaLabel = description;
  host.ariaBusy = "true";
  drawing = drawing.then(async () => {
    if (chart.build !== build) return;
    chart.sheet?.clear();
    if (build) {
      chart.sheet = new Bokeh.Document({ roots: [build()] });
      // Its tray of notifications would outlast the chart.
      chart.sheet.config.notifications = null;
      await Bokeh.Plotting.show(chart.sheet, host);
    }
    if (chart.build === build) host.ariaBusy = "false";
  });
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const [host, { build }] of charts) showChart(host, host.ariaLabel, build);
});

// A logarithmic axis that holds `values`, with round ticks.
function logFigure(values, format, options) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const room = Math.max((most / least) ** 0.08, 1.05);
  const [start, end] = [least / room, most * room];
  const plot = Bokeh.Plotting.figure({
    sizing_mode: "stretch_both",
    tools: [],
    toolbar_location: null,
    context_menu: null,
    y_axis_type: "log",
    y_range: [start, end],
    background_fill_color: null,
    border_fill_color: null,
    outline_line_color: null,
    ...options,
  });
  if (end / start > 8) {
    const steps = end / start > 500 ? [1] : [1, 2, 5];
    const powers = Array.from({ length: 19 }, (_, i) => 10 ** (i - 6));
    const ticks = powers.flatMap((power) => steps.map((step) => step * power));
    plot.yaxis.ticker = new Bokeh.FixedTicker({ ticks });
  } else {
    plot.yaxis.ticker = new Bokeh.BasicTicker({ desired_num_ticks: 5 });
  }
  plot.ygrid.ticker = plot.yaxes[0].ticker;
  plot.yaxis.formatter = new Bokeh.PrintfTickFormatter({ format });
  for (const axis of [...plot.xaxes, ...plot.yaxes]) {
    axis.setv({
      axis_line_color: null,
      major_tick_line_color: null,
      minor_tick_line_color: null,
      major_label_text_color: colour("muted"),
      axis_label_text_color: colour("muted"),
      axis_label_text_font_style: "normal",
    });
  }
  plot.xgrid.grid_line_color = null;
  plot.ygrid.grid_line_color = colour("line");
  return plot;
}

function addGuide(plot, location, tone) {
  const look = { line_color: colour(tone), line_dash: "dashed", line_width: 1.5 };
  plot.add_layout(new Bokeh.Span({ location, dimension: "width", ...look }));
}

function addTooltips(plot, points, lines, mode) {
  const style = "max-width: 14rem; color: #151a24; font-size: 13px; overflow-wrap: anywhere";
  const tooltips = (_source, { index }) => {
    const [first, ...rest] = lines(index);
    const details = rest.map((line) => element("div", {}, line));
    return element("div", { style }, element("strong", {}, first), details);
  };
  plot.add_tools(new Bokeh.HoverTool({ renderers: [points], tooltips, mode, limit: 1 }));
}

function recordChart(kernel, records, until) {
  const [unit, size] = unitFor(kernel.record_ns);
  const x = records.map((record) => Date.parse(record.observed_at));
  const y = records.map((record) => record.latency_ns / size);
  const guides = [[kernel.baseline_ns / size, "warn"], [kernel.bound_ns / size, "good"]];
  const known = guides.filter(([level]) => level > 0);
  const end = Math.max(until, x.at(-1));
  const room = Math.max((end - x[0]) / 25, 3 * DAY_MS);
  const plot = logFigure([...y, ...known.map(([level]) => level)], `%.6g ${unit}`, {
    x_axis_type: "datetime",
    x_range: [x[0] - room, end + room],
  });
  plot.xaxis.formatter = new Bokeh.DatetimeTickFormatter({ days: "%d %b", months: "%Y-%m" });
  plot.xaxes[0].ticker.desired_num_ticks = 4;
  for (const [level, tone] of known) addGuide(plot, level, tone);
  const color = colour("accent");
  plot.step({ x: [...x, end], y: [...y, y.at(-1)], mode: "after", line_color: color, line_width: 2 });
  const points = plot.scatter({ x, y, size: 10, fill_color: color, line_color: colour("card") });
  const lines = (i) => [records[i].holder, duration(records[i].latency_ns), minute(x[i])];
  addTooltips(plot, points, lines, "mouse");
  return plot;
}

const span = (low, high) => (low == null ? "no interval" : `${duration(low)} – ${duration(high)}`);

function speedupChart(problems) {
  const x = problems.map((_, i) => i + 1);
  const y = problems.map((problem) => problem.speedup);
  const ratio = (over, under, i) => (over > 0 && under > 0 ? over / under : y[i]);
  const low = problems.map((p, i) => ratio(p.eager_low_ns, p.compiled_high_ns, i));
  const high = problems.map((p, i) => ratio(p.eager_high_ns, p.compiled_low_ns, i));
  const tones = Object.entries(VERDICT_TONES).map(([verdict, tone]) => [verdict, colour(tone)]);
  const colours = new Map(tones);
  const color = problems.map((problem) => colours.get(problem.verdict));
  const plot = logFigure([1, ...low, ...high], "%.6g×", {
    x_range: [0.5 - x.length / 100, 0.5 + x.length * 1.01],
    x_axis_label: "Problems, by speedup",
    y_axis_label: "Speedup over eager",
  });
  plot.xaxes[0].ticker.min_interval = 1;
  addGuide(plot, 1, "muted");
  plot.segment({ x0: x, x1: x, y0: low, y1: high, line_color: color, line_width: 1.5 });
  const size = x.length > 50 ? 5 : 9;
  const points = plot.scatter({ x, y, size, fill_color: color, line_color: null });
  const lines = (p) => [
    p.operation,
    `${times(p.speedup)}, ${p.verdict}`,
    `Eager ${duration(p.eager_ns)}`,
    `Compiled ${duration(p.compiled_ns)}`,
  ];
  addTooltips(plot, points, (i) => lines(problems[i]), "vline");
  return plot;
}
