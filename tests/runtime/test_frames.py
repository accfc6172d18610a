import pandas as pd

import leafwise as lw


def test_a_frame_keeps_its_values_and_gaps():
    frame = pd.DataFrame(
        {"x": pd.array([1, None, 3], "Int64"), "kind": ["acid", "base", None], 7: [0.5, 1, 2]}
    )
    back = lw.to_frame(lw.from_frame(frame))
    assert list(back) == ["x", "kind", "7"]
    assert back.isna().to_numpy().tolist() == frame.isna().to_numpy().tolist()
    assert (back["x"].sum(), back["7"].sum(), back["kind"][1]) == (4, 3.5, "base")


def test_predictions_become_a_frame_with_a_row_for_each_input(regression_project):
    predicted = lw.predict_table(regression_project.runs[0], lw.table_of({"SMILES": ["CCCO", "C(", "CCCN"]}))
    frame = lw.to_frame(predicted)
    assert frame["prediction"].isna().tolist() == [False, True, False]
    assert frame["prediction"][0] == predicted.value[0]
