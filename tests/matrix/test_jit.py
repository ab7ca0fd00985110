def test_damaged_compiled_code_is_compiled_again(run_gops, tmp_path):
    def dry_run():
        return run_gops("solve", "--cards", 3, "--dry-run", env={"NUMBA_CACHE_DIR": str(tmp_path)}).stderr

    assert "Compiling" in dry_run()
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:50])
    assert "Compiling" in dry_run()
    assert "Compiling" not in dry_run()
