import os
import shutil

import pytest

from tests.product import in_window


@pytest.mark.skipif("XVFB_SCREEN" not in os.environ, reason="needs Xvfb, which tools/run.py starts")
def test_clicking_through_the_five_buttons_and_the_dropdown(bay_file, tmp_path):
    result = in_window("tests.window.click_through", shutil.copy(bay_file, tmp_path), profile=tmp_path)
    assert result.code == 0, result.err
    assert "Traceback" not in result.out + result.err
