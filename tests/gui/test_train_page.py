from dataclasses import replace

import pytest

from leafwise.methods.registry import METHODS, default_methods, resolve_settings
from leafwise_gui.pages.train.page import TrainPage
from leafwise_gui.pages.train.settings import SettingsForm
from tests import samples
from tests.gui.user import choose, click, drop, retype


@pytest.fixture
def page(store, show, classification_project):
    store.set_project(replace(classification_project, test_table=None))
    return show(TrainPage(store))


def only_a_small_forest(page):
    for key, each in page.methods.rows.items():
        each.tick.setChecked(key == "random-forest")
    forest = page.methods.rows["random-forest"]
    click(forest.fold)
    retype(forest.form.editors["trees"].control, "10")


@pytest.mark.parametrize("key", METHODS)
def test_an_untouched_form_gives_the_declared_defaults(key):
    method = METHODS[key]
    for task in method.tasks:
        form = SettingsForm(each for each in method.parameters if task in each.tasks)
        assert resolve_settings(method, task, form.values()) == resolve_settings(method, task, {})


def test_a_good_set_is_ticked_and_only_methods_for_the_task_are_offered(page):
    assert tuple(page.methods.chosen()) == default_methods("classification")
    assert set(page.methods.rows) == {key for key, each in METHODS.items() if "classification" in each.tasks}
    for each in page.methods.rows.values():
        each.tick.setChecked(False)
    assert not page.train.isEnabled()


def test_what_is_set_is_what_is_trained_and_can_be_run_again(page, store, settle):
    only_a_small_forest(page)
    retype(page.cost.control, "2.5")
    retype(page.validation.folds, "3")
    retype(page.shared.editors["seed"].control, "7")
    assert page.validation.words.text().startswith("3-fold cross-validation, with identical compounds")
    click(page.train)
    settle()
    run = store.run
    assert (run.settings["trees"], run.settings["miss_cost"], run.plan.folds, run.seed) == (10, 2.5, 3, 7)

    store.run_again(store.runs[0].id)
    settle()
    assert list(page.methods.chosen()) == ["dt-rf"]
    assert page.methods.chosen()["dt-rf"]["trees"] == 12
    assert (page.cost.value(), page.validation.plan().folds) == (1, 5)


def test_the_first_model_is_shown_before_its_validation_ends(page, store, settle):
    states = []
    store.result_ready.connect(lambda: states.append((store.run.pending, store.training is not None)))
    only_a_small_forest(page)
    click(page.train)
    assert page.status.isVisible()
    settle()
    assert states == [(True, True)]
    assert not store.run.pending


def test_a_refusal_is_shown_before_starting(store, show, monkeypatch, regression_project):
    monkeypatch.setitem(METHODS, "dt-rf", replace(METHODS["dt-rf"], refusal=lambda _: "Too many compounds."))
    store.set_project(regression_project)
    page = show(TrainPage(store))
    assert page.methods.rows["dt-rf"].refusal.text() == "Too many compounds."
    assert "dt-rf" not in page.methods.chosen()


def test_one_projects_plain_folds_do_not_carry_over(page, store, settle, regression_project):
    choose(page.validation.grouping, "none")
    store.set_project(regression_project)
    settle()
    assert page.validation.plan().grouping == "compound"


def test_a_test_file_without_the_endpoint_is_refused_before_training(page, settle, answers, tmp_path):
    answers.path = samples.write_csv(tmp_path / "new.csv", {"SMILES": ["CCO", "CCN", "CCCCO"]})
    choose(page.test_set.source, ("file", ""))
    settle()
    assert "lacks the endpoint" in page.test_set.words.text()
    assert not page.train.isEnabled()
    page.test_set.source.setCurrentIndex(0)
    settle()
    assert page.train.isEnabled()


def test_a_marker_column_is_offered_as_the_split(window, store, settle, tmp_path):
    made = samples.some(samples.compounds(), slice(40)) | {"Set": ["Train"] * 30 + ["Test"] * 10}
    drop(window, samples.write_csv(tmp_path / "marked.csv", made))
    settle()
    window.show_page("train")
    settle()
    page = window.page("train")
    click(page.test_set.use_marker)
    only_a_small_forest(page)
    click(page.train)
    settle()
    assert (len(store.run.dataset), len(store.run.test)) == (30, 10)
    assert window.current == "compare"
