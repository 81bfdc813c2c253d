import subprocess
import sys


def test_the_examples_are_answered(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path in ("/normalize", "/normalize/batch"):
        examples = paths[path]["post"]["requestBody"]["content"]["application/json"]["examples"].values()
        assert {client.post(path, json=example["value"]).status_code for example in examples} == {200}


def test_schemathesis_finds_no_500_and_nothing_undocumented(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = (
        f"--checks {checks} --phases examples,coverage,fuzzing --max-examples 15 --generation-deterministic"
    )
    api = "--include-path-regex ^/(normalize|normalize/batch|neighbors|occupations/.+|health|model)$"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server}/openapi.json"]
    run = subprocess.run(
        [*command, *options.split(), *api.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 6" in run.stdout
