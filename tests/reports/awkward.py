"""A project whose names would be read as formulas or markup by a careless writer."""

from dataclasses import replace

from leafwise.project.state import Project
from tests.explain.made import trained, two_regimes

LONG = "Octanol_water_partition_coefficient_calculated_at_pH_7_and_25"
NAMES = {
    "switch": "=1+1",
    "down": "<b>x</b> & #y",
    "up": LONG,
    "flag": "溶解度 $a^2$",
    "noise": "bell\x07here",
}


def project_of(*runs):
    dataset = runs[0].dataset
    return Project(dataset.table, dataset.setup, dataset, runs=runs)


def awkward_project():
    columns = {
        NAMES.get(name, name): values for name, values in two_regimes(90).items() if name != "up cubed"
    }
    run = trained(columns, settings={"trees": 5, "max_depth": 1})
    return project_of(replace(run, name='#set page(width: 1pt) "*run*" \\ @ref\x07\x00'))
