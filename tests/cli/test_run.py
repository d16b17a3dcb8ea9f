import pytest

from oddsmith.cli.run import snakemake_arguments


@pytest.mark.parametrize(
    ("given", "defaults"),
    [
        ("mailing", "--cores all --quiet rules host"),
        ("-n --config dataset=charity", "--cores all"),
        ("--workflow-profile=slurm", "--quiet rules host"),
    ],
)
def test_a_default_gives_way_to_the_flags_that_it_would_spoil(given, defaults):
    ours, _, rest = " ".join(snakemake_arguments(given.split())).partition(" --snakefile ")
    assert ours == defaults
    assert rest.endswith(f"workflow/Snakefile {given}")
