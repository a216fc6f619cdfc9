import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import njit
from sklearn import metrics as scikit

from dq import DqError
from dq.learners import gis, naive_bayes, neighbours
from dq.learners.gis import crossover, evolution, mutation, search

tournament, crossover, mutation = map(
    njit, (evolution.tournament, crossover.crossover, mutation.mutation)
)


@pytest.fixture
def random():
    return np.zeros(1, np.uint64)


@pytest.fixture(scope="module")
def task():
    """A pool, its noisy labels and a target, in continuous metrics."""
    random = np.random.default_rng(0)
    table = random.normal(size=(900, 3))
    return table[:800], table[:800, 0] + random.normal(size=800) > 0.5, table[800:]


def genes(*pairs):
    return np.array([2 * vector + label for vector, label in pairs], np.uint32)


def test_a_tournament_of_two_picks_each_rank_as_often_as_the_better_of_two_draws(random):
    wins = np.bincount([tournament(4, 2, random) for _ in range(16_000)])
    assert wins == pytest.approx([7000, 5000, 3000, 1000], rel=0.07)


def test_crossover_deals_out_the_parents_genes_as_a_shuffle_and_a_cut_would(random):
    swapped, moved = Counter(), Counter()
    for _ in range(6000):
        one, other = np.arange(0, 12, 2, np.uint32), np.arange(12, 24, 2, np.uint32)
        crossover(one, other, np.zeros(12, np.int32), random)
        assert sorted([*one, *other]) == list(range(0, 24, 2))
        count = int((one >= 12).sum())
        swapped[min(count, 6 - count)] += 1
        moved.update(other[other < 12])
    assert swapped == pytest.approx({0: 1000, 1: 2000, 2: 2000, 3: 1000}, rel=0.1)
    assert moved == pytest.approx(dict.fromkeys(range(0, 12, 2), moved.total() / 6), rel=0.1)


def test_after_crossover_equal_rows_take_their_majority_label_and_a_tie_is_defective(random):
    found, votes = set(), np.zeros(1, np.int32)
    for _ in range(100):
        one, other = genes(*[(0, 0)] * 4), genes(*[(0, 1)] * 4)
        crossover(one, other, votes, random)
        found.add(tuple(sorted([one.sum(), other.sum()])))
    assert found == {(0, 4), (4, 4)}


@pytest.mark.parametrize(("count", "flipped"), [(0, 0), (1, 1), (2, 2), (9, 3)])
def test_mutation_flips_distinct_rows_with_all_their_repeats(random, count, flipped):
    for _ in range(20):
        chromosome = genes((0, 0), (1, 0), (2, 0), (0, 0), (1, 0), (0, 0))
        mutation(chromosome, 1.0, count, random)
        assert sorted(chromosome >> 1) == [0, 0, 0, 1, 1, 2]
        assert len(set(chromosome)) == 3
        assert sum(gene & 1 for gene in set(chromosome)) == flipped


def test_mutation_happens_with_its_probability(random):
    chromosomes = np.zeros((10_000, 1), np.uint32)
    for chromosome in chromosomes:
        mutation(chromosome, 0.05, 1, random)
    assert chromosomes.mean() == pytest.approx(0.05, abs=0.007)


def f1_gmean(labels, flags):
    precision, recall, f1, _ = scikit.precision_recall_fscore_support(labels, flags)
    return f1[1] * np.sqrt(precision[1] * recall[1])


@pytest.mark.parametrize(
    ("fitness", "measure"),
    [
        ("f1_gmean", lambda labels, p: f1_gmean(labels, p >= 0.5)),
        ("mcc", lambda labels, p: scikit.matthews_corrcoef(labels, p >= 0.5)),
        ("precision", lambda labels, p: scikit.precision_score(labels, p >= 0.5)),
        ("auc", scikit.roc_auc_score),
    ],
)
def test_generations_only_raise_the_chosen_measure_on_the_validation_set(task, fitness, measure):
    pool, labels, target = task
    kept = [neighbours.nn_filter(pool, target, 5, distance) for distance in neighbours.DISTANCES]
    rows, scores = np.unique(np.concatenate(kept)), []
    for generations in range(15):
        settings = gis.GisSettings(parts=1, generations=generations, fitness=fitness)
        (best,) = gis.select(gis.prepare(*task, settings), seed=0)
        model = naive_bayes.fit(pool[best.pool_rows], best.defective)
        scores.append(measure(labels[rows], naive_bayes.probability(model, pool[rows])))
    assert np.diff(scores).min() >= -1e-12
    assert scores[-1] > scores[0]


def test_the_parts_cover_the_target_and_each_gets_its_share_of_the_pool(task):
    settings = gis.GisSettings(parts=3, chromosome_share=0.29, mutation_probability=0)
    parts = list(gis.select(gis.prepare(*task, settings), seed=0))
    assert sorted(len(part.target_rows) for part in parts) == [33, 33, 34]
    assert sorted(np.concatenate([part.target_rows for part in parts])) == list(range(100))
    for part in parts:
        assert len(part.pool_rows) == 232
        assert part.defective.tolist() == task[1][part.pool_rows].tolist()


def test_a_search_stops_once_its_mean_fitness_settles(task):
    def predict(**settings):
        return gis.predict(gis.prepare(*task, gis.GisSettings(**settings)), seed=0).tolist()

    assert predict(tolerance=1) == predict(generations=1) != predict()


def test_the_result_depends_on_the_seed_alone(task):
    prepared = gis.prepare(*task, gis.GisSettings())
    alone = [gis.predict(prepared, seed).tolist() for seed in range(8)]
    shared = pickle.loads(pickle.dumps(prepared))
    with ThreadPoolExecutor(4) as threads:
        together = threads.map(lambda seed: gis.predict(shared, seed).tolist(), range(8))
    assert list(together) == alone
    assert len({tuple(repeat) for repeat in alone}) == 8


@pytest.mark.parametrize("pool_rows", [1, 3, 70])
@pytest.mark.parametrize("target_rows", [0, 1, 4])
@pytest.mark.parametrize("defective", [False, True])
@pytest.mark.parametrize("changes", [{}, {"population": 2, "elites": 1}, {"elites": 0}])
def test_a_tiny_pool_of_one_class_predicts_that_class(pool_rows, target_rows, defective, changes):
    settings = gis.GisSettings(mutation_probability=0, **changes)
    pool, labels = np.full((pool_rows, 2), 5.0), np.full(pool_rows, defective)
    found = gis.predict(gis.prepare(pool, labels, np.full((target_rows, 2), 5.0), settings), 0)
    assert found == pytest.approx([float(defective)] * target_rows)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"parts": 0}, "parts is 0. Give a whole number from 1"),
        ({"population": 2.5}, "population is 2.5. Give a whole number"),
        ({"elites": 30}, "elites is 30. Give a whole number from 0 to 29"),
        ({"chromosome_share": 5}, "chromosome_share is 5. Give a number"),
        ({"tolerance": float("nan")}, "tolerance is nan"),
        ({"generations": "20"}, "generations is '20'"),
        ({"fitness": "aux"}, "Did you mean auc"),
        ({"distances": "euclidean"}, "Give a list"),
        ({"distances": ("cosine",)}, "no distance named 'cosine'"),
    ],
)
def test_a_bad_setting_is_refused_with_what_would_do(settings, message):
    with pytest.raises(DqError, match=message):
        gis.GisSettings(**settings)


@pytest.mark.parametrize(
    ("limit", "message"), [("MOST_PAIRS", "fewer neighbours"), ("MOST_GENES", "smaller population")]
)
def test_a_search_that_would_exhaust_memory_is_refused(task, monkeypatch, limit, message):
    monkeypatch.setattr(search, limit, 1000)
    with pytest.raises(DqError, match=message):
        gis.prepare(*task, gis.GisSettings())
