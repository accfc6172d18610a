import docx

from tests import samples
from tests.gui.user import click


def test_a_validated_model_takes_five_actions_and_a_saved_report_eight(
    window, store, settle, answers, tmp_path
):
    table = samples.write_csv(tmp_path / "my compounds.csv", samples.some(samples.compounds(), slice(40)))
    report = tmp_path / "report.docx"
    actions = []

    def act(control, file=None):
        answers.path = file
        click(control)
        actions.extend([control, file] if file else [control])
        settle()

    act(window.start.open_button, table)
    assert window.page("data").endpoint.endpoint.currentText() == "logS"
    act(window.page("data").next)
    act(window.page("train").train)
    assert len(actions) <= 5
    assert window.current == "tree"
    assert store.run.model.leaf_importances()
    assert all(len(run.validation) == 40 and not run.pending for run in store.runs)

    act(window.sidebar.buttons["report"])
    act(window.page("report").save, report)
    assert len(actions) <= 8
    assert docx.Document(report).paragraphs[0].text == "Model of logS"
    assert not store.errors
