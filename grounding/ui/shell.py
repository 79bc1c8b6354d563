"""The frame around the pages."""

import streamlit as st

from grounding.ui.components.sharing import keep_in_address
from grounding.ui.components.widgets import show_text, showing_errors, widgets
from grounding.ui.pages.causes import causes_page
from grounding.ui.pages.compare import compare_page
from grounding.ui.pages.inspect import inspect_page
from grounding.ui.pages.review import review_page
from grounding.ui.pages.threshold import threshold_page
from grounding.ui.state.session import session
from grounding.views.html.macros import asset


def show_app() -> None:
    st.set_page_config(page_title="grounding", page_icon=asset("ui/icon.svg"), layout="wide")
    st.html(widgets.style())
    pages = [
        st.Page(inspect_page, title="Inspect", default=True),
        st.Page(review_page, title="Review", url_path="review"),
        st.Page(causes_page, title="Causes", url_path="causes"),
        st.Page(threshold_page, title="Threshold", url_path="threshold"),
        st.Page(compare_page, title="Compare", url_path="compare"),
    ]
    page = st.navigation(pages, position="top")
    with showing_errors():
        now = session()
        if (wanted := next((one for one in pages if one.title == now.next_page), page)).title != page.title:
            keep_in_address(wanted.url_path, is_leaving=True)
            return
        now.next_page, now.drawn_page = "", now.drawn_page * (now.drawn_page == page.title)
        with st.container(key="link-notice"):
            if now.notice:
                show_text(now.notice, "notice")
        with showing_errors():
            page.run()
        if page.title != "Inspect":  # where an answer of a file may be looked at while the rest are scored
            now.file_jobs.rest()
        now.drawn_page, now.notice = page.title, ""
        keep_in_address(page.url_path, is_leaving=False)  # last, so that the results are on their way first
