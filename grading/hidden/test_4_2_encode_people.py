from tests.test_4_2_encode_people import *


@few_examples
@given(corpus=corpora)
def test_values(student, corpus):
    """the values are right for other texts"""
    call = call_with_text_ids(student, corpus)
    people = sorted(set(corpus.names))
    means = [corpus.counts[np.array(corpus.names) == name].mean(axis=0) for name in people]
    tea, jam = np.vstack([means, corpus.counts]).T
    if not features.has_column(read_vectors(call, people + TEXT_IDS), jam):
        features.expect_column(call, dict(zip(people + TEXT_IDS, tea.tolist(), strict=True)), MEAN_HINT)
