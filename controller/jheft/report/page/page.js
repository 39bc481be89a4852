// Brings each JVM's section to life when it is first opened.

const MARKS = { hold: ["●", "c0"], grow: ["▲", "c1"], shrink: ["▼", "c2"], release: ["◆", "c3"] };
const MARK_PIXELS = 10;

function drawFeatures(card, features, shared) {
  const lines = features.bands.map((band) => ({ ...band, values: band.live, alpha: "b0", width: 1 }));
  const plot = new Plot(card, lines, { ...shared, time: features.time, stacked: true });
  const buttons = card.querySelectorAll("[data-measure]");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const { measure } = button.dataset;
      buttons.forEach((each) => each.setAttribute("aria-pressed", each === button));
      lines.forEach((line) => (line.values = line[measure]));
      plot.unit = measure === "rate" ? "/s" : "";
      plot.refresh();
    });
  }
}

function drawHeap(card, heap, shared) {
  const lines = [
    { label: "RSS", colour: "c4", values: heap.rss, width: 2 },
    { label: "Heap committed", colour: "c0", values: heap.committed, alpha: "1c", stepped: true },
    { label: "Used", colour: "rest", values: heap.used, width: 1 },
    { label: "Live", colour: "c2", values: heap.live, alpha: "55", stepped: true },
    { label: "Target", colour: "c1", values: heap.target, dash: [5, 4], stepped: true },
  ].filter((line) => line.values.some((value) => value !== null));
  new Plot(card, lines, {
    ...shared,
    time: heap.time,
    onDraw: (chart) => markDecisions(chart, heap.decisions),
    onCursor: (time) => describeDecision(card.querySelector(".in-force"), heap.decisions, time),
  });
}

/** A row of marks above the plot. Where they would overlap, zooming in reveals the rest; a release always shows. */
function markDecisions({ ctx, bbox, scales, valToPos }, decisions) {
  const size = MARK_PIXELS * devicePixelRatio;
  let free = -Infinity;
  ctx.save();
  Object.assign(ctx, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "bottom" });
  for (const { time, action } of decisions) {
    const x = valToPos(time, "x", true);
    if (time >= scales.x.min && time <= scales.x.max && (x >= free || action === "release")) {
      const [mark, hue] = MARKS[action];
      ctx.fillStyle = `${colour(hue)}2a`;
      ctx.fillRect(Math.round(x), bbox.top, devicePixelRatio, bbox.height);
      ctx.fillStyle = colour(hue);
      ctx.fillText(mark, x, bbox.top);
      free = x + size;
    }
  }
  ctx.restore();
}

function describeDecision(caption, decisions, time) {
  if (caption) {
    const decision = decisions.findLast((each) => each.time <= time);
    caption.className = `in-force ${decision?.action ?? ""}`;
    caption.textContent = decision ? `At ${formatTime(decision.time)}, ${decision.text}` : "No decision yet";
  }
}

function drawCharts(section, group) {
  const { features, heap, span } = JSON.parse(section.querySelector("script").textContent);
  if (features) {
    drawFeatures(section.querySelector('[data-chart="features"]'), features, { span, group });
  }
  if (heap) {
    drawHeap(section.querySelector('[data-chart="heap"]'), heap, { span, group });
  }
}

document.querySelectorAll(".jvm").forEach((section, index) => {
  const draw = () => drawCharts(section, `jvm-${index}`);
  if (section.open) {
    draw();
  } else {
    section.addEventListener("toggle", draw, { once: true });
  }
});

for (const button of document.querySelectorAll("[aria-expanded]")) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-expanded", button.closest("tbody").classList.toggle("expanded"));
  });
}
