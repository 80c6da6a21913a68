import pytest

# Tests in every folder import it, so this has to come before any of them.
pytest.register_assert_rewrite("sw_host.tests.vectors")
