"""The threshold slider of every page and of the HTML report. `chart_state.js` moves it."""

from grounding.judging.scorers.registry import Scale


def slider_html(scale: Scale, threshold: float) -> str:
    """The input counts the steps in hundredths, so on an even scale its value is the threshold itself."""
    steps, place = " ".join(map(repr, scale.steps)), scale.place(threshold)
    return (
        f'<div class="g-slider" data-steps="{steps}" data-threshold="{threshold!r}" data-place="{place}">'
        f'<span aria-hidden="true">Threshold <b>{threshold:g}</b></span><input type="range" aria-label="Threshold" '
        f'autocomplete="off" min="0" max="{(len(scale.steps) - 1) / 100}" step="0.01" '
        f'value="{round(place * (len(scale.steps) - 1)) / 100}"></div>'
    )
