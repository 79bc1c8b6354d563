const report = document.querySelector(".g-report");
const chart = report.querySelector(".g-chart");
let shownAt;

listen(report, CHART_STATE, () => {
  const { threshold, place, says, lit, pointed, picked } = chartState();
  showBars(report, chartState(), shownAt !== threshold && showThreshold(report, (shownAt = threshold)));
  if (!chart) return;
  chart.style.setProperty("--place", place);
  chart.querySelector(".g-rule span").textContent = `Threshold ${says}`;
  for (const bar of chart.querySelectorAll(".g-bar")) {
    const number = Number(bar.dataset.column);
    bar.classList.toggle("g-lit", number === (pointed ?? lit));
    bar.classList.toggle("g-faded", number !== (picked ?? number));
  }
});
for (const view of report.querySelectorAll(".g-view")) linkView(view, lightBar);
for (const button of report.querySelectorAll(".g-all")) button.onclick = () => setChartState({ picked: null });
for (const slider of report.querySelectorAll(".g-slider")) linkSlider(slider);
linkBars(report);
