"""The app, for `streamlit run app.py`."""

from grounding.ui.shell import show_app

show_app()
