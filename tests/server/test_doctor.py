from harness.server import free_port


def findings(done):
    return [line.split()[:2] for line in done.stdout.splitlines()]


def test_a_working_installation_has_no_fault(tellmark, home, server):
    tellmark("extension", env=home)
    done = tellmark("doctor", "--port", server.port, env=home)
    subjects = ["providers", "cache", "bundle", "classifier", "compiler", "port", "extension"]
    assert findings(done) == [["ok", subject] for subject in subjects]
    assert "is ready" in done.stdout


def test_each_fault_comes_with_its_fix(tellmark, home, site, tmp_path):
    next(tmp_path.glob("home/cache/bundles/gpt2/*/scorer.weights")).write_bytes(b"")
    done = tellmark("doctor", "--port", site.port, env=home, status=1)
    faults = [subject for state, subject in findings(done) if state == "FAULT"]
    assert faults == ["bundle", "port", "extension"]
    for fix in ("tellmark export gpt2", "--port", "tellmark extension"):
        assert fix in done.stdout
    assert "is free" in tellmark("doctor", "--port", free_port(), env=home, status=1).stdout
