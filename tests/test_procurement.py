"""The procurement example, with each step's result worked out from its specs."""

import runpy
import sys


def test_the_procurement_ends_as_its_specs_require(examples, tmp_path, monkeypatch, recwarn):
    monkeypatch.setattr(sys, "argv", ["procure.py", str(tmp_path)])
    run = runpy.run_path(str(examples / "procurement/procure.py"))
    assert run["first"].agreed is False  # Acme's inspector denies the certificate.
    assert run["second"].outcome.deal.goals == {"prepaid"}  # The town has no credit rating.
    deal = run["terms"].outcome.deal
    assert 75 <= deal["price"] <= 90  # Delta's limit, and the town's rule on paying ahead.
    assert 30 <= deal["delivery"] <= 45  # No rush order at that price, and the same rule.
    assert run["crane"].outcome.holdings["town"] == {"crane"}
    assert run["consortium"].outcome.groups == ({"town", "eastbury", "westford"},)
    findings = run["negolog"].audit(run["second"], run["delta"])
    assert [(finding.literal, finding.kind) for finding in findings] == [("spares_in_stock", "bs")]
    assert len(list(tmp_path.glob("*.html"))) == 5
    assert not recwarn.list
