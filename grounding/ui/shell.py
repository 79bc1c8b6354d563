"""The frame around the pages."""

import streamlit as st

from grounding.ui.components.sharing import keep_in_address
from grounding.ui.components.widgets import drawing, show_text, showing_errors, widgets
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
        if now.awaits_browser:
            keep_in_address(page.title)
            return
        if now.next_page not in (None, page.title):  # it stays set, since a message from the browser can undo a switch
            st.switch_page(next(one for one in pages if one.title == now.next_page))
        now.next_page = None
        with st.container(key="link-notice"):
            if now.says:
                st.toast(now.says)
                now.says = ""
            if unusable := now.unusable:
                show_text(f"The address has settings that cannot be used here: {', '.join(unusable)}.", "notice")
        with showing_errors(), drawing(page.title):
            page.run()
        keep_in_address(page.title)  # last, so that the results are on their way first
        now.unusable = []
