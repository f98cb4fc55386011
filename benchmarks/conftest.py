from tests.conftest import lacking, real_data

__all__ = ["lacking", "real_data"]
