import shutil
import sys

import pytest

from jobnorm import JobnormError
from jobnorm.columns import ADDED

pyspark = pytest.importorskip("pyspark")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java.")

TITLES = ["Sr. Software Eng", "Nurse, Registered", "Café Barista", None, "", "x" * 600, "welder 2", "NA"]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executors, each a process of its own, on loopback."""
    scratch = tmp_path_factory.mktemp("spark")
    home = scratch / "home"  # A local cluster writes its logs under SPARK_HOME.
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(f"{pyspark.__path__[0]}/{name}")
    (home / "RELEASE").touch()
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(scratch),
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    settings = {
        "spark.ui.enabled": "false",
        "spark.executor.memory": "512m",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "50",
        "spark.sql.warehouse.dir": str(scratch),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        with (
            pyspark.sql.SparkSession.builder.master("local-cluster[2,1,512]")
            .config(map=settings)
            .getOrCreate() as session
        ):
            yield session


def test_two_executors_give_the_library_s_answers(spark, normalizer):
    from jobnorm.spark import add_occupations

    titles = TITLES * 50
    rows = [(number, title, "own") for number, title in enumerate(titles)]
    frame = spark.createDataFrame(rows, "id int, `job.title` string, seniority string")
    coded = add_occupations(frame, "job.title", min_confidence=0.9)
    assert coded.columns == [*frame.columns, *list(ADDED)[:-1], "seniority_2"]
    results = normalizer.normalize_many(titles, min_confidence=0.9)
    answers = [tuple(getattr(result, field) for field in ADDED.values()) for result in results]
    assert list(map(tuple, coded.collect())) == [
        row + answer for row, answer in zip(rows, answers, strict=True)
    ]
    assert len(spark.sparkContext.statusTracker().getExecutorInfos()) == 3  # The driver is listed too.


def test_a_worker_loads_the_model_once(spark):
    from jobnorm.spark import add_occupations

    @pyspark.sql.functions.arrow_udf("array<int>")
    def reuses_and_loads(numbers):
        import pyarrow

        from jobnorm.spark import _load

        return pyarrow.array([_load.cache_info()[:2]] * len(numbers), pyarrow.list_(pyarrow.int32()))

    numbers = spark.range(600, numPartitions=4)
    coded = add_occupations(numbers.selectExpr("'nurse ' || id as title"), "title")
    assert len(coded.collect()) == 600
    counts = [row[0] for row in numbers.select(reuses_and_loads("id")).collect()]
    assert all(reuses > 0 and loads == 1 for reuses, loads in counts)


def test_the_six_columns_take_one_call(spark, capsys):
    from jobnorm.spark import add_occupations

    add_occupations(spark.range(1), "id").explain()
    assert capsys.readouterr().out.count("code(") == 1


def test_a_wrong_column_is_refused_on_the_driver(spark):
    from jobnorm.spark import add_occupations

    with pytest.raises(JobnormError, match="The columns are 'id'"):
        add_occupations(spark.range(1), "title")
