"""Turn any job title, however it is typed, into its O*NET-SOC occupation."""

from jobnorm.errors import JobnormError, ModelError
from jobnorm.normalizer import Normalizer
from jobnorm.results import Alternative, Neighbor, Result

__all__ = ["Alternative", "JobnormError", "ModelError", "Neighbor", "Normalizer", "Result"]
