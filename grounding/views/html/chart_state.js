// The chart state is what the slider, the view and the chart share: the threshold, its place along the axis, and
// the bar that is pointed at, lit by a claim, or picked. It lies on the body, where a Vega parameter can be bound to it.
const CHART_STATE = "g-chart-state";
const BARS = 20;
const chartState = () => document.body.value ?? {};

function setChartState(changes) {
  if (Object.entries(changes).every(([name, value]) => chartState()[name] === value)) return;
  document.body.value = { ...chartState(), ...changes };
  document.body.dispatchEvent(new Event(CHART_STATE));
}

// One listener for each owner and event, which a later call replaces and which ends when the owner leaves the page.
function listen(owner, type, handler) {
  owner.handlers ??= {};
  if (!owner.handlers[type]) {
    addEventListener(type, function hear(event) {
      if (owner.isConnected) owner.handlers[type](event);
      else removeEventListener(type, hear, true);
    }, true);
  }
  owner.handlers[type] = handler;
}

// Where the pointer is along a chart's axis, from 0 to 1. Vega names a mark's group after its layer.
function placeIn(chart, { clientX }) {
  const { left, width } = chart.querySelector(".plot_marks").getBoundingClientRect();
  return Math.min(1, Math.max(0, (clientX - left) / width));
}

const chartOf = (mark) => mark?.closest(".g-chart, svg");

// Links a slider to the chart state and to the rule of every chart. `tell` hears each move, and whether it is the last.
function linkSlider(slider, tell = () => {}) {
  const input = slider.querySelector("input");
  const steps = slider.dataset.steps.split(" ").map(Number);
  let chart = null;

  function show(threshold, place) {
    const says = threshold.toFixed(Math.max(2, String(threshold).split(".")[1]?.length ?? 0));
    input.value = Math.round(place * (steps.length - 1)) / 100;
    input.setAttribute("aria-valuetext", says);
    slider.querySelector("b").textContent = says;
    slider.style.setProperty("--place", place);
    setChartState({ threshold, place, says });
  }

  function move(step, isLast) {
    slider.isHeld = !isLast;
    show(steps[step], step / (steps.length - 1));
    tell(steps[step], isLast);
  }

  const drag = (event, isLast) => move(Math.round(placeIn(chart, event) * (steps.length - 1)), isLast);
  const release = () => slider.isHeld && move(Math.round(input.value * 100), true);
  input.oninput = () => move(Math.round(input.value * 100), false);
  input.onchange = release;
  listen(slider, "pointerdown", (event) => {
    chart = event.button === 0 && chartOf(event.target.closest(".handle_marks"));
    if (chart) event.preventDefault();
  });
  listen(slider, "pointermove", (event) => chart && drag(event, false));
  for (const type of ["pointerup", "pointercancel"]) listen(slider, type, () => ((chart = null), release()));
  show(Number(slider.dataset.threshold), Number(slider.dataset.place));
  return show;
}

// Pointing at a bar lights its claims, and a click picks them out or shows all again.
function linkBars(owner) {
  function barAt(event) {
    const chart = chartOf(event.target.closest?.(".columns_marks"));
    return chart ? Math.min(BARS - 1, Math.floor(placeIn(chart, event) * BARS)) : null;
  }
  listen(owner, "pointerover", (event) => setChartState({ pointed: barAt(event) }));
  listen(owner, "click", (event) => {
    const bar = barAt(event);
    if (bar !== null) setChartState({ picked: bar === chartState().picked || event.detail > 1 ? null : bar });
  });
}

const lightBar = (claim) => setChartState({ lit: claim?.dataset.bar ? Number(claim.dataset.bar) : null });
