{# The cases are written in place of the comment, since a long run is not held in memory. #}
{% macro suite(counts, skipped, about) %}
  <?xml version="1.0" encoding="utf-8"?>{{ "\n" }}
  <testsuites{{ counts|xmlattr }}>{{ "\n" }}
    <testsuite name="grounding"{{ counts|xmlattr }} skipped="{{ skipped }}">{{ "\n" }}
      {{ properties(about) }}{{ "\n" }}<!--cases-->
    </testsuite>{{ "\n" }}
  </testsuites>{{ "\n" }}
{% endmacro %}

{% macro properties(values) %}
  <properties>{% for name, value in values.items() %}<property name="{{ name }}" value="{{ value }}"/>{% endfor %}</properties>
{% endmacro %}

{# `noted` are the doubtful or judged claims that are not `flagged`. #}
{% macro case(name, tally, error, flagged, noted, fails, gate) %}
  <testcase classname="grounding" name="{{ name }}">
    {% if error %}<error message="{{ error }}"/>{% else %}{{ properties({"outcome": tally.outcome}) }}{% endif %}
    {% if fails %}
      {% set count = "%d of %d claims flagged" % (flagged|length, tally.checked + tally.skipped) %}
      <failure message="{{ count if flagged else gate }}">{{ (flagged or noted)|join("\n") }}</failure>
    {% elif tally.status == "unchecked" %}
      <skipped message="{{ tally.unverified|counted('unverified claim') if tally.unverified else 'no claim to check' }}"/>
    {% endif %}
    {% set output = (flagged and noted) if fails else flagged + noted %}
    {% if output %}<system-out>{{ output|join("\n") }}</system-out>{% endif %}
  </testcase>{{ "\n" }}
{% endmacro %}
