"""The fixed list of what a project file may hold. The names and the parts' field names are the format."""

from leafwise.data.dataset import Dataset, Descriptor, Endpoint
from leafwise.data.endpoint import EndpointRule
from leafwise.data.recipe import OwnColumn, Recipe, StructureColumn
from leafwise.data.setup import RowFilter, Setup
from leafwise.data.table import Column, Finding, ReadOptions, Table
from leafwise.models.base import Importances, Member
from leafwise.models.blend import Blend, LinearBlend, StackedBlend
from leafwise.models.boosted import SummedTrees, WeightedTrees
from leafwise.models.c50 import C50Model, C50Tree
from leafwise.models.costs import CostSensitive
from leafwise.models.discriminant import Cloud, Discriminant
from leafwise.models.encoding import Encoder
from leafwise.models.forest import Forest, SingleTree
from leafwise.models.kernel import KernelSum
from leafwise.models.leaves import LeafModels, SharingLeaves
from leafwise.models.linear import Linear
from leafwise.models.neighbours import NearestNeighbours
from leafwise.models.packed import PackedTrees
from leafwise.models.scaling import Scaler
from leafwise.models.tree import Condition, Tree
from leafwise.models.trend import Terms, Trend, Trended
from leafwise.project.state import Project
from leafwise.validation.calibration import Intervals, Probabilities
from leafwise.validation.domain import Domain
from leafwise.validation.plan import Plan
from leafwise.validation.run import HeldOutImportance, Predictions, Run, Scrambling, TopSplit
from leafwise.validation.trust import Trust

PARTS: dict[str, type] = {
    "project": Project,
    # Data
    "table": Table,
    "column": Column,
    "finding": Finding,
    "read-options": ReadOptions,
    "setup": Setup,
    "row-filter": RowFilter,
    "dataset": Dataset,
    "descriptor": Descriptor,
    "endpoint": Endpoint,
    "recipe": Recipe,
    "endpoint-rule": EndpointRule,
    "own-column": OwnColumn,
    "structure-column": StructureColumn,
    # Runs
    "run": Run,
    "plan": Plan,
    "predictions": Predictions,
    "top-split": TopSplit,
    "held-out-importance": HeldOutImportance,
    "scrambling": Scrambling,
    "trust": Trust,
    "domain": Domain,
    "intervals": Intervals,
    "probabilities": Probabilities,
    # Models
    "tree": Tree,
    "condition": Condition,
    "importances": Importances,
    "member": Member,
    "c50-model": C50Model,
    "c50-tree": C50Tree,
    "encoder": Encoder,
    "packed-trees": PackedTrees,
    "forest": Forest,
    "leaf-models": LeafModels,
    "sharing-leaves": SharingLeaves,
    "terms": Terms,
    "trend": Trend,
    "trended": Trended,
    "cost-sensitive": CostSensitive,
    "single-tree": SingleTree,
    "scaler": Scaler,
    "linear": Linear,
    "nearest-neighbours": NearestNeighbours,
    "kernel-sum": KernelSum,
    "cloud": Cloud,
    "discriminant": Discriminant,
    "summed-trees": SummedTrees,
    "weighted-trees": WeightedTrees,
    "blend": Blend,
    "linear-blend": LinearBlend,
    "stacked-blend": StackedBlend,
}
