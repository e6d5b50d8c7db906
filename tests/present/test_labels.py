"""Labels that keep what differs."""

from hypothesis import given
from hypothesis import strategies as st

from voicecheck.present.labels import columns, short_labels

GRID = [
    f"chatterbox/exaggeration={e},cfg_weight={c}"
    for e in ("0.3", "0.5", "0.7", "1.0")
    for c in ("0.0", "0.3", "0.5")
]


def test_names_that_fit_stay_whole():
    names = ["f5/nfe=16,seed=1", "f5/nfe=32,seed=1", "xtts"]
    assert short_labels(names, 20) == {name: name for name in names}


def test_a_grid_keeps_every_value_and_the_start_of_each_key():
    labels = short_labels(GRID, 26)
    assert labels[GRID[0]] == "chat…/exag…=0.3,cfg_…=0.0"
    assert labels[GRID[-1]] == "chat…/exag…=1.0,cfg_…=0.5"
    assert short_labels(GRID, 10)[GRID[5]] == "0.5,0.5"


def test_settings_that_all_siblings_share_go_first():
    names = [f"f5/vocoder=vocos,nfe={nfe},sway=-1" for nfe in (16, 32)]
    assert list(short_labels(names, 20).values()) == ["f5/nfe=16", "f5/nfe=32"]


def test_a_difference_deep_in_a_long_name_shows():
    names = [
        f"日本語話者向け音声クローン実験その{n}番目の静かな部屋での録音"
        for n in ("一", "二", "十二")
    ]
    labels = short_labels(names, 22)
    assert [label.partition("…")[2] for label in labels.values()] == [
        "の一番…",
        "の二番…",
        "の十二…",
    ]
    assert all(label.startswith("日本語") and columns(label) <= 22 for label in labels.values())
    runs = [f"my_finetuned_model_checkpoint_{step}_final_export" for step in (12000, 12500)]
    assert list(short_labels(runs, 20).values()) == ["my_finetuned_…12000…", "my_finetuned_…12500…"]


def test_the_width_can_be_measured_in_pixels():
    assert short_labels(GRID, 26 * 7, lambda text: 7 * len(text)) == short_labels(GRID, 26)


@given(st.sets(st.text("ab0.=,/_音声", min_size=1, max_size=50), max_size=14), st.integers(8, 40))
def test_any_names_get_different_labels_that_fit(names, room):
    labels = short_labels(sorted(names), room)
    assert labels.keys() == names
    assert len(set(labels.values())) == len(names)
    assert all(0 < columns(label) <= room for label in labels.values())
