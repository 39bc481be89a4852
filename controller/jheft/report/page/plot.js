// A uPlot chart of amounts over time, in the page's colours, with a legend that follows the cursor.

const DARK = matchMedia("(prefers-color-scheme: dark)");
const AXIS_FONT = "12px system-ui, sans-serif";
const BYTE_STEPS = Array.from({ length: 60 }, (_, power) => 2 ** power);
const TIME_STEPS = [0.001, 0.01, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30]
  .concat([1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60))
  .concat([1, 2, 3, 6, 12, 24, 48, 168, 720, 8760].map((hours) => hours * 3600));

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function formatSize(bytes, digits) {
  const units = ["B", "kB", "MB", "GB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const value = bytes / 1024 ** power;
  return `${Number(value.toFixed(digits ?? (value < 9.95 ? 1 : 0)))} ${units[power]}`;
}

function formatTime(seconds) {
  const parts = [
    [Math.floor(seconds / 3600), "h"],
    [Math.floor((seconds % 3600) / 60), "min"],
    [Number((seconds % 60).toFixed(seconds < 60 ? 2 : 0)), "s"],
  ];
  return parts.filter(([amount]) => amount).flat().join(" ") || "0 s";
}

/** Two digits of the part above 1, where a small leak lives. */
function formatVso(vso) {
  return vso <= 1 ? "1" : vso.toFixed(Math.min(12, Math.max(2, 1 - Math.floor(Math.log10(vso - 1)))));
}

// What a y axis measures: its steps and range, and how a tick and a value read.
const SCALES = {
  bytes: {
    steps: BYTE_STEPS, range: (high) => [0, Math.max(high * 1.1, 1024)],
    tick: (bytes) => formatSize(bytes, 2), value: formatSize,
  },
  count: {
    steps: decimalSteps(0), range: (high) => [0, Math.max(high * 1.1, 4)],
    tick: (count) => count.toLocaleString("en"), value: (count) => count.toLocaleString("en"),
  },
  vso: {
    steps: decimalSteps(-7), range: (high) => [1, high > 1 ? 1 + Math.max((high - 1) * 1.1, 1e-6) : 1.1],
    tick: (vso) => `${Number(vso.toFixed(7))}`, value: formatVso,
  },
};

function decimalSteps(least) {
  return Array.from({ length: 19 }, (_, power) => [1, 2, 5].map((digit) => Number(`${digit}e${least + power}`))).flat();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * `lines` are {label, colour, values, alpha, width, dash, stepped}. `options` holds `time`, `span` and `group`
 * (charts of one group share cursor and zoom), and may hold `scale`, `height`, `stacked`, `onDraw` and `onCursor`.
 */
class Plot {
  constructor(card, lines, options) {
    Object.assign(this, { lines, options, unit: "", scale: SCALES[options.scale ?? "bytes"] });
    const holder = card.querySelector(".plot");
    const size = () => ({ width: holder.clientWidth, height: options.height ?? (holder.clientWidth < 600 ? 220 : 290) });
    this.buildLegend(card.querySelector(".legend"));
    this.chart = new uPlot({ ...size(), ...this.settings() }, this.columns(), holder);
    this.showValues(null);
    new ResizeObserver(() => {
      if (holder.clientWidth && holder.clientWidth !== this.chart.width) {
        requestAnimationFrame(() => this.chart.setSize(size()));
      }
    }).observe(holder);
    DARK.addEventListener("change", () => this.chart.redraw(false, true));
  }

  refresh() {
    this.chart.setData(this.columns(), false);
    this.chart.redraw();
    this.showValues(null);
  }

  columns() {
    const { time, stacked } = this.options;
    let below = time.map(() => 0);
    const columns = this.lines.map((line) => {
      if (line.hidden) {
        return stacked ? below : time.map(() => null);
      }
      below = stacked ? line.values.map((value, index) => value + below[index]) : line.values;
      return below;
    });
    return [time, ...columns];
  }

  settings() {
    const { time, span, group, stacked, onDraw } = this.options;
    const axis = { font: AXIS_FONT, stroke: () => colour("muted"), ticks: { show: false } };
    const whole = [span[0], Math.max(span[1], span[0] + 0.1)];
    const isWhole = (from, to) => time.length === 1 || (from === time[0] && to === time.at(-1));
    return {
      padding: [14, 16, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, sync: { key: group } },
      scales: {
        x: { time: false, range: (_, from, to) => (isWhole(from, to) ? whole : [from, to]) },
        y: { range: (_, low, high) => this.scale.range(high) },
      },
      axes: [
        {
          ...axis, size: 32, space: 85, incrs: TIME_STEPS, grid: { show: false },
          values: (_, ticks) => ticks.map(formatTime),
        },
        {
          ...axis, size: 80, space: 36, incrs: this.scale.steps, grid: { stroke: () => colour("line"), width: 1 },
          values: (_, ticks) => ticks.map((tick) => (tick ? this.scale.tick(tick) + this.unit : "0")),
        },
      ],
      series: [{}, ...this.lines.map((line) => this.series(line))],
      bands: stacked ? this.lines.slice(1).map((_, index) => ({ series: [index + 2, index + 1] })) : [],
      hooks: { draw: onDraw ? [onDraw] : [], setCursor: [(chart) => this.showValues(chart.cursor.idx)] },
    };
  }

  series(line) {
    const stroke = () => (line.hidden ? "transparent" : colour(line.colour));
    return {
      stroke,
      fill: line.alpha && (() => colour(line.colour) + line.alpha),
      width: line.width ?? 1.5,
      dash: line.dash?.map((length) => length * devicePixelRatio),
      points: { show: this.options.time.length < 4, size: 7, fill: stroke },
      ...(line.stepped && { paths: uPlot.paths.stepped({ align: 1 }) }),
    };
  }

  buildLegend(legend) {
    this.clock = element("span");
    legend.append(this.clock);
    for (const line of this.lines) {
      line.readout = element("b");
      const button = element("button", { className: line.colour }, element("i"), line.label, line.readout);
      button.setAttribute("aria-pressed", true);
      button.addEventListener("click", () => {
        line.hidden = !line.hidden;
        button.setAttribute("aria-pressed", !line.hidden);
        this.refresh();
      });
      legend.append(button);
    }
  }

  /** Away from the chart, the legend shows the last sample. */
  showValues(cursor) {
    const { time, onCursor } = this.options;
    const index = cursor ?? time.length - 1;
    this.clock.textContent = `at ${formatTime(time[index])}`;
    for (const { readout, values } of this.lines) {
      readout.textContent = values[index] === null ? "–" : this.scale.value(values[index]) + this.unit;
    }
    onCursor?.(index === time.length - 1 ? Infinity : time[index]);
  }
}
