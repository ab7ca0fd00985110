from installs import check


def test_a_wheel_built_from_the_sdist_runs_in_a_clean_environment(tmp_path):
    check("wheel", tmp_path)
