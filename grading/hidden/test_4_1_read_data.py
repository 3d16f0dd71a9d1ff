from hypothesis import strategies as st

from tests.test_4_1_read_data import *

fragments = st.sampled_from(["Tea", "jam, please", '"so"', "a\tb", "up\ndown", "é🍵", "#1", "\\o/", "&amp;"])
texts = st.lists(fragments, min_size=1, max_size=4).map(" ".join)
mixed_rows = st.lists(st.tuples(st.sampled_from(["Jo_Li", "ann", "Zoë"]), texts), min_size=3, max_size=6)


@pytest.mark.depends_on("reads_file")
@settings(max_examples=8)
@given(rows=mixed_rows)
def test_values(student, rows):
    """the rows are right for other files"""
    call = call_on_file(student, format_rows(rows))
    hint = "Your rows differ from the file's. Return each row after the header as it was written."
    assert read_rows(call) == [(name, normalize_texts(text)) for name, text in rows], hint
