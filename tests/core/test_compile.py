"""`negolog compile` picks one part of a spec, and leaves nothing out in silence."""

import pytest

from tests.plain import in_process

EVIDENCE = "declare evidence: lame(H) : 0.5~0 :- horse(H). "
HORSE = "declare pr: horse(bella). "
ARGUMENTS = "declare arguments: assumption(a). "


@pytest.fixture
def compiled(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "spec.lp").write_text(text)
        return cli("compile", tmp_path / "spec.lp", *options)

    return run


def test_evidence_takes_in_the_facts_that_give_it_values(compiled):
    assert in_process(compiled(HORSE + EVIDENCE).stdout) == [{'value(lame(bella),"1/2","0")'}]


def test_what_is_left_out_is_named_in_the_module_and_in_a_warning(compiled):
    done = compiled(HORSE + EVIDENCE + ARGUMENTS + "declare has: r.", "--section", "arguments")
    assert in_process(done.stdout) == [{"in(a)"}]
    note = "These sections are not in this module: pr, evidence, has."
    assert note in done.stderr and done.stdout.startswith(f"% {note}")


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        ("declare has: r. declare needs: s.", "", "nothing here compiles to a module"),
        (HORSE + ARGUMENTS, "", "Give --section pr or arguments"),
        (HORSE + EVIDENCE + "declare goal: g.", "--to asp", "Give --section pr or evidence"),
        (ARGUMENTS, "--section evidence", "has no `evidence`. Choose from arguments"),
        ("assumption(a).", "--section evidence", "this is a framework"),
        (HORSE, "--to prolog", "`pr` does not compile to prolog"),
        (HORSE, "--semantics stable", "--semantics is for a framework"),
        (ARGUMENTS, "--to prolog --semantics stable", "--semantics is for a framework"),
        (HORSE, "--goal g --to prolog", "compiles only to ASP"),
    ],
)
def test_a_request_that_has_no_module_is_an_error(compiled, text, options, problem):
    done = compiled(text, *options.split())
    assert (done.exit_code, done.stdout) == (2, "") and problem in done.stderr
