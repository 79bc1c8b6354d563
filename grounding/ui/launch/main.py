"""The script that the `grounding` command gives to Streamlit."""

from grounding.ui.shell import show_app

show_app()
