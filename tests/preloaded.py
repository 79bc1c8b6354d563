"""The slow imports and first uses, done once in the process from which commands and servers are forked.

Nothing here may read a setting that a test changes. The hub's client reads its own on import, so it stays out.
"""

import gc

import altair
import pandas
import streamlit.web.bootstrap
import streamlit.web.cli  # noqa: F401

import grounding.cli
from grounding.files.samples import sample_path

grounding.check_many(sample_path("batch.jsonl"))
altair.Chart(pandas.DataFrame({"x": [0]})).mark_bar().encode(x="x").to_dict()
gc.freeze()
