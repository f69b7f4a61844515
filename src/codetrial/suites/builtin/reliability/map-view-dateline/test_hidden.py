import pytest
from solution import fit_longitudes


@pytest.mark.parametrize(
    ("longitudes", "expected"),
    [
        ([5], (5, 0, 5)),
        ([180], (-180, 0, -180)),
        ([180, -180, 540], (-180, 0, -180)),
        ([170, -170], (170, 20, -180)),
        ([179, -170], (179, 11, -175.5)),
        ([190, -530, -160], (-170, 10, -165)),
        ([10, 10, 20, 20], (10, 10, 15)),
        ([-170, -10, 10, 100, 170], (-10, 200, 90)),
        ([-170, -90, -10, 10, 170], (170, 200, -90)),
        ([90, -90], (-90, 180, 0)),
        ([0, 180], (-180, 180, -90)),
        ([0, 120, -120], (-120, 240, 0)),
        ([-170, -30, 110], (-30, 220, 80)),
        ([-90.5, 90], (90, 179.5, 179.75)),
    ],
)
def test_band(longitudes, expected):
    assert fit_longitudes(longitudes) == pytest.approx(expected)


def test_no_markers():
    with pytest.raises(ValueError):
        fit_longitudes([])
