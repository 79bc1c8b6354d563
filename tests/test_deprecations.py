"""A deprecation that our own code causes fails a test, in any process. One within a library does not."""

import warnings
from functools import partial

import pytest
from commands import DEPRECATED
from driving import serving

CATEGORIES = [DeprecationWarning, PendingDeprecationWarning, FutureWarning, type("Own", (DeprecationWarning,), {})]


def call_deprecated(category, module="grounding.files.workbook"):
    """What a library's deprecated function does, when code in `module` calls it."""

    def deprecated():
        warnings.warn("Use the new one.", category, stacklevel=2)

    exec("deprecated()", {"__name__": module, "deprecated": deprecated})


def call_deprecated_in_streamlit():
    from streamlit.deprecation_util import show_deprecation_warning

    show_deprecation_warning("Use the new one.", show_in_browser=False)


@pytest.mark.parametrize("category", CATEGORIES)
def test_in_the_tests_own_process(category):
    with pytest.raises(category):
        call_deprecated(category)
    call_deprecated(category, "grounding_plugin")


@pytest.mark.parametrize("category", CATEGORIES[:3])
def test_in_the_command(grounding, category):
    with pytest.raises(AssertionError, match=DEPRECATED):
        grounding("--version", before=partial(call_deprecated, category))
    assert grounding("--version", before=partial(call_deprecated, category, "openpyxl")).returncode == 0


@pytest.mark.parametrize("before", [partial(call_deprecated, DeprecationWarning), call_deprecated_in_streamlit])
def test_in_the_apps_server(before):
    with pytest.raises(AssertionError, match=DEPRECATED), serving(before=before):
        pass
