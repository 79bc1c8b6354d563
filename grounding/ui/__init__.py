"""The Streamlit pages. User text goes only into escaped HTML and plain widgets, never into a Markdown slot."""
